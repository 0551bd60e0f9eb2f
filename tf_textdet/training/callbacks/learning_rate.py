"""Applying the learning rate schedule."""

from typing import Any

import keras

from tf_textdet.training.config_sections import TrainSection
from tf_textdet.training.schedule import compute_learning_rate
from tf_textdet.training.state import TrainingState


class LearningRateCallback(keras.callbacks.Callback):
    """Sets the learning rate from `progress` before each epoch, and adds it to the logs."""

    def __init__(self, options: TrainSection, progress: TrainingState) -> None:
        super().__init__()
        self._options = options
        self._progress = progress

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._learning_rate = compute_learning_rate(self._options, self._progress.done)
        self.model.optimizer.learning_rate = self._learning_rate

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        logs["rate"] = self._learning_rate
