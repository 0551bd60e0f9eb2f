"""Validating at even fractions of the schedule."""

import time
from pathlib import Path
from typing import Any

import keras

from tf_textdet.training.metrics_logger import MetricsLogger
from tf_textdet.training.run import TrainingRun
from tf_textdet.training.schedule import ScheduleClock
from tf_textdet.training.validation import ValidationScore, Validator
from tf_textdet.utils.logging import logger

_MIN_TRAINING_TO_VALIDATION_RATIO = 4  # Under a time limit, validation takes a fifth at most.


def _format_score(score: ValidationScore) -> str:
    dataset_scores = ", ".join(
        f"{Path(*Path(path).parts[-2:])} {100 * f_score:.1f}"
        for path, f_score in score.by_set.items()
    )
    return f"F {100 * score.f:.1f} with scores above {score.min_score} ({dataset_scores})"


class ValidationCallback(keras.callbacks.Callback):
    """Validates `train.validations` times, and reserves time on `clock` for the last one."""

    def __init__(
        self,
        run: TrainingRun,
        validator: Validator,
        clock: ScheduleClock,
        metrics_logger: MetricsLogger,
    ) -> None:
        super().__init__()
        self._run = run
        self._validator = validator
        self._clock = clock
        self._metrics_logger = metrics_logger
        self._previous_fraction = run.progress.done
        self._last_validation_time = time.monotonic()

    def _is_due(self, done_fraction: float) -> bool:
        count = self._run.config.train.validations
        if int(done_fraction * count) <= int(self._previous_fraction * count):
            return False
        if not self._clock.has_time_limit or done_fraction >= 1:
            return True
        training_seconds = time.monotonic() - self._last_validation_time
        return training_seconds > _MIN_TRAINING_TO_VALIDATION_RATIO * self._clock.reserved_seconds

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        progress = self._run.progress
        if self._is_due(progress.done):
            start_time = time.monotonic()
            score = self._run.validate_weights(self._validator)
            self._last_validation_time = time.monotonic()
            self._clock.reserved_seconds = self._last_validation_time - start_time
            self._metrics_logger.write_scalars(progress.step, {"validation/f": score.f})
            logger.info(f"step {progress.step}: validation {_format_score(score)}")
        self._previous_fraction = progress.done
