"""A run's progress bar and TensorBoard scalars."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from tf_textdet.utils.imports import import_optional
from tf_textdet.utils.logging import logger
from tf_textdet.utils.progress import get_console

_LOG_INTERVAL_SECONDS = 60


class MetricsLogger:
    """A context manager that shows progress, and writes TensorBoard events to `directory`."""

    def __init__(self, directory: Path) -> None:
        self._writer = import_optional("tensorboard.summary", "train").Writer(str(directory))
        self._progress_bar = Progress(
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            TextColumn("{task.description}"),
            console=get_console(),
            disable=not get_console().is_terminal,
        )
        self._task = self._progress_bar.add_task("starting", total=1)
        self._last_log_time = time.monotonic()

    def __enter__(self) -> Self:
        self._progress_bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._progress_bar.stop()
        self._writer.close()

    def update_progress(self, done_fraction: float, status: str) -> None:
        """Update the progress bar. Without a terminal, log one line per minute instead."""
        self._progress_bar.update(self._task, completed=done_fraction, description=status)
        is_due = time.monotonic() - self._last_log_time > _LOG_INTERVAL_SECONDS
        if is_due and not get_console().is_terminal:
            self._last_log_time = time.monotonic()
            logger.info(f"{done_fraction:4.0%} {status}")

    def write_scalars(self, step: int, values: Mapping[str, float]) -> None:
        """Write one TensorBoard scalar per tag in `values`."""
        for tag, value in values.items():
            self._writer.add_scalar(tag, value, step)
        self._writer.flush()
