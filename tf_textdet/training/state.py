"""The progress of a training run."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class TrainingState:
    """The progress of a run. The field names are keys in checkpoints.

    Attributes:
        data: A fingerprint of the training images and the teachers.
        done: The completed fraction of the schedule, from 0 to 1.
        step: The number of optimizer steps.
        seconds: The elapsed training time.
        before: The validation F-measure of the initial checkpoint, if it was loaded unchanged.
        scores: For each validation, its "step" and the fields of its `ValidationScore`.
    """

    data: int = 0
    done: float = 0
    step: int = 0
    seconds: float = 0
    before: float | None = None
    scores: list[dict[str, Any]] = field(default_factory=list)

    @property
    def best_score(self) -> dict[str, Any]:
        """The entry of `scores` with the highest F-measure; the latest one in a tie."""
        return max(reversed(self.scores), key=lambda score: score["f"])
