"""The training schedule: its completed fraction, and the learning rate as a function of that."""

from time import monotonic

from tf_textdet.training.config_sections import TrainSection
from tf_textdet.training.state import TrainingState

_INITIAL_WARMUP_FACTOR = 0.05
_MIN_LINEAR_FACTOR = 0.005
_ROUNDING_TOLERANCE = 1e-12  # So that the fractions of `step_limit` steps add up to at least 1.


def compute_learning_rate(options: TrainSection, done_fraction: float) -> float:
    """Return the rate after a linear warm-up and linear, tenfold stepwise or no decay."""
    decay_factor = {
        "linear": max(1 - done_fraction, _MIN_LINEAR_FACTOR),
        "steps": 0.1 ** int(min(done_fraction, 0.999) / options.decay_every),
        "constant": 1,
    }[options.schedule]
    warmup_factor = 1.0
    if options.warmup:
        warmup_factor = min(_INITIAL_WARMUP_FACTOR + done_fraction / options.warmup, 1)
    return options.learning_rate * decay_factor * warmup_factor


class ScheduleClock:
    """Measures the completed fraction of the schedule, in steps or in wall-clock time.

    Args:
        progress: The state that `update_progress` writes to.
        step_limit: The length of the whole schedule, if there is no time limit.
        remaining_seconds: The time limit for the rest of the schedule, or None.

    Attributes:
        reserved_seconds: The part of the time limit that is kept for the last validation.
    """

    def __init__(
        self, progress: TrainingState, step_limit: int, remaining_seconds: float | None = None
    ) -> None:
        self.reserved_seconds = 0.0
        self._progress = progress
        self._step_limit = step_limit
        self._update_time = monotonic()
        self._deadline = None if remaining_seconds is None else monotonic() + remaining_seconds
        self._steps_since_update = 0
        self._is_compiling = False

    @property
    def has_time_limit(self) -> bool:
        return self._deadline is not None

    def expect_compilation(self) -> None:
        """Count the time until the end of the next step against the limit, but not as progress.

        Compilation can take minutes. Counted as progress, it would skip the warm-up.
        """
        self._is_compiling = True

    def count_step(self) -> None:
        """Record that an optimizer step has ended."""
        self._steps_since_update += 1
        if self._is_compiling and self.has_time_limit:
            self._update_time = monotonic()
        self._is_compiling = False

    def compute_done_fraction(self) -> float:
        """Return the fraction of the schedule that is complete now."""
        done_fraction = self._progress.done
        if self._deadline is None:
            increment = self._steps_since_update / self._step_limit
            return min(done_fraction + increment + _ROUNDING_TOLERANCE, 1)
        available_seconds = self._deadline - self.reserved_seconds - self._update_time
        if available_seconds <= 0:
            return 1
        elapsed_seconds = monotonic() - self._update_time
        return min(done_fraction + (1 - done_fraction) * elapsed_seconds / available_seconds, 1)

    def update_progress(self, done_fraction: float) -> None:
        """Store `done_fraction`, and add the steps and the time since the last update."""
        now = monotonic()
        self._progress.done = done_fraction
        self._progress.step += self._steps_since_update
        self._progress.seconds += now - self._update_time
        self._update_time = now
        self._steps_since_update = 0
