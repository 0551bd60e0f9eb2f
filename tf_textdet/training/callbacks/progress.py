"""Advancing the schedule, and stopping `model.fit`."""

from typing import Any

import keras

from tf_textdet.training.distribution import DistributionContext
from tf_textdet.training.interrupts import InterruptFlag
from tf_textdet.training.schedule import ScheduleClock


class ProgressCallback(keras.callbacks.Callback):
    """Advances `clock`, and stops training at `stop_fraction` or after an interrupt.

    All workers take the chief's progress, and all stop if any of them is interrupted.
    """

    def __init__(
        self,
        clock: ScheduleClock,
        context: DistributionContext,
        interrupt: InterruptFlag,
        stop_fraction: float,
    ) -> None:
        super().__init__()
        self._clock = clock
        self._context = context
        self._interrupt = interrupt
        self._stop_fraction = stop_fraction

    def on_train_begin(self, logs: Any = None) -> None:
        self._clock.expect_compilation()

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self._clock.count_step()
        is_complete = self._clock.compute_done_fraction() >= self._stop_fraction
        if self._context.worker_count == 1:
            should_stop = is_complete or self._interrupt.is_set
        else:  # Workers must stop on the same step, but their clocks and signals differ.
            should_stop = is_complete and not self._clock.has_time_limit
        if should_stop:
            self.model.stop_training = True

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        contribution = self._clock.compute_done_fraction() if self._context.is_chief else 0
        done_fraction, interrupt_count = self._context.all_reduce_sum(
            [contribution, self._interrupt.is_set]
        )
        self._clock.update_progress(done_fraction)
        if interrupt_count:
            self._interrupt.is_set = True
        self.model.stop_training = bool(interrupt_count) or done_fraction >= self._stop_fraction
