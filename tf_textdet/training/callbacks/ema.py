"""The exponential moving average (EMA) of the weights.

Keras's own EMA skips the BatchNorm statistics, and its time constant is a fixed number of steps.
"""

from typing import Any

import keras
import numpy as np

from tf_textdet.training.model import get_weights
from tf_textdet.training.run import TrainingRun

_MAX_SPAN_PER_DONE_FRACTION = 0.25  # So that the initial weights decay early in a run.


class EmaCallback(keras.callbacks.Callback):
    """Updates `run.ema_weights`, with a time constant of `train.average` of the schedule."""

    def __init__(self, run: TrainingRun) -> None:
        super().__init__()
        self._run = run
        self._previous_fraction = run.progress.done

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        done_fraction = self._run.progress.done
        span = min(self._run.config.train.average, _MAX_SPAN_PER_DONE_FRACTION * done_fraction)
        increment = done_fraction - self._previous_fraction
        self._previous_fraction = done_fraction
        update_rate = np.float32(1 - np.exp(-increment / span) if span else 1)
        averages = self._run.ema_weights
        with np.errstate(invalid="ignore", over="ignore"):  # `DivergenceCallback` reports these.
            for name, value in get_weights(self._run.model).items():
                averages[name] = averages[name] + update_rate * (value - averages[name])
