"""Loss components that both methods use.

Every loss here and in the methods returns one value per image, normalized within that image. Keras
then averages over the global batch, so the loss does not depend on how devices divide the batch.
"""

from collections.abc import Sequence
from typing import Any

import keras
from keras import ops

from tf_textdet.layers.base import Tensor, register_serializable


def compute_smooth_l1(errors: Tensor) -> Tensor:
    """Return x^2 / 2 for each error x inside (-1, 1), and |x| - 1/2 for the others."""
    magnitudes = ops.abs(errors)
    clipped = ops.minimum(magnitudes, 1.0)
    return clipped * (magnitudes - 0.5 * clipped)


def compute_cross_entropy(targets: Tensor, logits: Tensor) -> Tensor:
    """Return the elementwise binary cross-entropy, from logits."""
    return ops.softplus(logits) - targets * logits


@register_serializable
class WeightedSum(keras.losses.Loss):
    """The weighted sum of several losses on the same targets and outputs.

    Args:
        losses: The terms.
        weights: One factor per term. A term with weight 0 is not computed.
    """

    def __init__(
        self, losses: Sequence[keras.losses.Loss], weights: Sequence[float], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.losses = list(losses)
        self.weights = list(weights)

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        terms = zip(self.losses, self.weights, strict=True)
        return sum(weight * loss.call(y_true, y_pred) for loss, weight in terms if weight)

    def get_config(self) -> dict[str, Any]:
        losses = [keras.losses.serialize(loss) for loss in self.losses]
        return {**super().get_config(), "losses": losses, "weights": self.weights}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "WeightedSum":
        losses = [keras.losses.deserialize(loss) for loss in config["losses"]]
        return cls(**{**config, "losses": losses})
