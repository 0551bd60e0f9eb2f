"""Stopping a run that has diverged, before its weights are saved."""

import math
from typing import Any

import keras
import numpy as np

from tf_textdet.errors import TextdetError
from tf_textdet.training.checkpoint import LATEST_FILENAME
from tf_textdet.training.run import TrainingRun


class DivergenceCallback(keras.callbacks.Callback):
    """Raises `TextdetError` if the loss or a weight is NaN or infinite.

    It checks the EMA weights, to which any such weight propagates and which are on the host.
    """

    def __init__(self, run: TrainingRun) -> None:
        super().__init__()
        self._run = run

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        run = self._run
        are_weights_finite = all(np.isfinite(value).all() for value in run.ema_weights.values())
        if not (math.isfinite(logs["loss"]) and are_weights_finite):
            raise TextdetError(
                f"the loss or a weight became NaN or infinite by step {run.progress.step}; "
                f"{run.directory / LATEST_FILENAME} is the last valid checkpoint. Train with "
                f"`initial_checkpoint` {run.directory}, a new `output_directory`, and a lower "
                "train.learning_rate or train.precision=float32"
            )
