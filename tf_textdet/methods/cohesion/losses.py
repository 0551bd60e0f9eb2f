"""TextCohesion's losses (section 3.5).

`y_true` is (batch, height, width, 7) from `build_targets`; `y_pred` is (batch, height, width, 5)
logits. Pixel sums are divided by the map's area, so that the weights suit any crop size.
"""

from typing import Any

import keras
from keras import ops

from tf_textdet.layers.base import Tensor, register_serializable
from tf_textdet.methods.cohesion.channels import (
    INSTANCE,
    MAP_COUNT,
    MAX_INSTANCE_ID,
    SKELETON,
    UP,
    WEIGHT,
)
from tf_textdet.methods.losses import compute_cross_entropy, compute_smooth_l1

DICE_ENTROPY_WEIGHT = 4.0
DICE_SMOOTHING = 100.0
DICE_GROUPS = ((slice(SKELETON, UP), 1.0), (slice(UP, MAP_COUNT), 0.5))
"""The channels of each Dice term, and the factor on their cross-entropy."""

_FALSE_POSITIVE_THRESHOLD = 0.5
_SPATIAL_AXES = (1, 2)


@register_serializable
class SelfAdjustedCrossEntropy(keras.losses.Loss):
    """Equation 10: cross-entropy on the skeleton, each pixel with its word's weight."""

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        entropies = compute_cross_entropy(y_true[..., SKELETON], y_pred[..., SKELETON])
        return ops.mean(y_true[..., WEIGHT] * entropies, axis=_SPATIAL_AXES)


@register_serializable
class DirectionalSmoothL1(keras.losses.Loss):
    """Equation 11, first line: smooth L1 on the probabilities of the four directional regions."""

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        errors = compute_smooth_l1(ops.sigmoid(y_pred[..., UP:]) - y_true[..., UP:MAP_COUNT])
        is_counted = ops.sign(y_true[..., WEIGHT])
        return ops.mean(ops.sum(errors, axis=-1) * is_counted, axis=_SPATIAL_AXES)


@register_serializable
class ConfidenceScoringLoss(keras.losses.Loss):
    """Equation 11, second line: cross-entropy on each instance's mean skeleton probability.

    The labeled skeletons are the positive instances. The negative ones are the pixels outside all
    text whose probability is above 0.5. The loss is the mean over an image's instances.

    Args:
        grid: The negative pixels form one instance per cell of a `grid` x `grid` partition.
    """

    def __init__(self, grid: int = 4, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.grid = grid

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        probabilities = ops.sigmoid(y_pred[..., SKELETON])
        instance_ids = self._assign_instance_ids(y_true, probabilities)
        areas = self._sum_per_instance(ops.ones_like(probabilities), instance_ids)
        sums = self._sum_per_instance(probabilities, instance_ids)
        scores = sums / ops.maximum(areas, 1.0)  # Equation 8
        is_positive = ops.arange(MAX_INSTANCE_ID + self.grid**2) < MAX_INSTANCE_ID
        likelihoods = ops.where(is_positive, scores, 1 - scores)
        is_present = ops.sign(areas)
        entropies = -ops.log(ops.maximum(likelihoods, 1e-6)) * is_present
        return ops.sum(entropies, axis=1) / ops.maximum(ops.sum(is_present, axis=1), 1.0)

    def _assign_instance_ids(self, y_true: Tensor, probabilities: Tensor) -> Tensor:
        """Return (batch, height, width) IDs: 0 for none, then the positives, then the negatives."""
        _, height, width = ops.shape(probabilities)
        word_ids = ops.cast(y_true[..., INSTANCE], "int32")
        is_background = (word_ids == 0) & (y_true[..., WEIGHT] > 0)
        is_false_positive = is_background & (probabilities > _FALSE_POSITIVE_THRESHOLD)
        rows = ops.arange(height, dtype="int32") * self.grid // height
        columns = ops.arange(width, dtype="int32") * self.grid // width
        cell_ids = MAX_INSTANCE_ID + 1 + rows[:, None] * self.grid + columns
        return ops.where(is_false_positive, cell_ids, ops.maximum(word_ids, 0))

    def _sum_per_instance(self, values: Tensor, instance_ids: Tensor) -> Tensor:
        """Return the (batch, instances) sums of `values`, without that of ID 0."""
        batch_size = ops.shape(values)[0]
        id_count = MAX_INSTANCE_ID + 1 + self.grid**2
        image_offsets = ops.arange(batch_size, dtype="int32")[:, None, None] * id_count
        segment_ids = ops.reshape(instance_ids + image_offsets, (-1,))
        sums = ops.segment_sum(ops.reshape(values, (-1,)), segment_ids, batch_size * id_count)
        return ops.reshape(sums, (-1, id_count))[:, 1:]

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "grid": self.grid}


@register_serializable
class DiceCrossEntropy(keras.losses.Loss):
    """Weighted Dice plus cross-entropy on all five maps, which the mobile network trains on.

    Dice is computed once over the skeleton and once over the four directions together.

    Args:
        entropy_weight: The weight of the cross-entropy relative to Dice.
        smooth: Added to Dice's numerator and denominator.
    """

    def __init__(
        self,
        entropy_weight: float = DICE_ENTROPY_WEIGHT,
        smooth: float = DICE_SMOOTHING,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.entropy_weight = entropy_weight
        self.smooth = smooth

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        batch_size = ops.shape(y_pred)[0]
        targets = ops.reshape(y_true[..., :MAP_COUNT], (batch_size, -1, MAP_COUNT))
        logits = ops.reshape(y_pred, (batch_size, -1, MAP_COUNT))
        weights = ops.reshape(y_true[..., WEIGHT], (batch_size, 1, -1))
        pixel_count = ops.cast(ops.shape(logits)[1], "float32")
        probabilities = ops.sigmoid(logits)
        # A matrix product sums over the pixels far faster than a broadcast and a reduction.
        intersections = ops.matmul(weights, probabilities * targets)[:, 0]
        totals = ops.matmul(weights, probabilities + targets)[:, 0]
        entropies = ops.matmul(weights, compute_cross_entropy(targets, logits))[:, 0]
        loss = 0
        for channels, entropy_factor in DICE_GROUPS:
            numerator = 2 * ops.sum(intersections[:, channels], axis=1) + self.smooth
            dice_loss = 1 - numerator / (ops.sum(totals[:, channels], axis=1) + self.smooth)
            mean_entropy = ops.sum(entropies[:, channels], axis=1) / pixel_count
            loss += dice_loss + entropy_factor * self.entropy_weight * mean_entropy
        return loss

    def get_config(self) -> dict[str, Any]:
        config = super().get_config()
        return {**config, "entropy_weight": self.entropy_weight, "smooth": self.smooth}
