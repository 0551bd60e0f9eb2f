"""Reporting the losses and the throughput."""

import time
from typing import Any

import keras

from tf_textdet.training.metrics_logger import MetricsLogger
from tf_textdet.training.run import TrainingRun


class MetricsCallback(keras.callbacks.Callback):
    """Sends each epoch's logs and throughput to `metrics_logger`."""

    def __init__(self, run: TrainingRun, metrics_logger: MetricsLogger) -> None:
        super().__init__()
        self._run = run
        self._metrics_logger = metrics_logger

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._start_time = time.monotonic()
        self._start_step = self._run.progress.step

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        progress = self._run.progress
        crop_count = (progress.step - self._start_step) * self._run.config.crops_per_step
        throughput = crop_count / (time.monotonic() - self._start_time)
        self._metrics_logger.write_scalars(progress.step, {**logs, "crops/s": throughput})
        status = f"step {progress.step}  loss {logs['loss']:.3f}  {throughput:.0f} crops/s"
        self._metrics_logger.update_progress(progress.done, status)
