"""Saving the checkpoint that a run resumes from."""

import time
from typing import Any

import keras

from tf_textdet.training.interrupts import InterruptFlag
from tf_textdet.training.run import TrainingRun

SAVE_INTERVAL_SECONDS = 60


class CheckpointCallback(keras.callbacks.Callback):
    """Saves periodically, after each validation, after an interrupt and at the end."""

    def __init__(self, run: TrainingRun, interrupt: InterruptFlag) -> None:
        super().__init__()
        self._run = run
        self._interrupt = interrupt
        self._last_save_time = time.monotonic()
        self._saved_score_count = len(run.progress.scores)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        progress = self._run.progress
        has_new_score = len(progress.scores) > self._saved_score_count
        is_stopping = self._interrupt.is_set or progress.done >= 1
        is_due = time.monotonic() - self._last_save_time > SAVE_INTERVAL_SECONDS
        if has_new_score or is_stopping or is_due:
            self._run.save_latest()
            self._last_save_time = time.monotonic()
            self._saved_score_count = len(progress.scores)
