"""The losses of polygon regression (sections 3.3 to 3.5).

`y_true` is (batch, cells, 2 + 2n) from `build_targets`. `y_pred` is (batch, cells, 1 + 2n): a
logit, then the offsets. Sums over cells are divided by the total weight of the image's positives.
"""

from typing import Any

import keras
from keras import ops

# A .keras file with the auxiliary output refers to TextCohesion's losses: this registers them.
import tf_textdet.methods.cohesion.losses  # noqa: F401
from tf_textdet.layers.base import Tensor, register_serializable
from tf_textdet.methods.losses import compute_cross_entropy, compute_smooth_l1
from tf_textdet.methods.regression.positives import PositiveCellLoss, Positives, gather_rows
from tf_textdet.methods.regression.render import render_polygons
from tf_textdet.methods.regression.targets import POSITIVE, WEIGHT

MIN_NORMALIZER = 48.0
"""The minimum divisor of an image's sums, so that an image with little text does not dominate."""

_MIN_CANDIDATE_IOU = 0.5
_MASK_FILL_FRACTION = 0.7  # The target's extent in its rendered mask,
_MASK_MARGIN_FRACTION = 0.15  # and the margin on each side.


def _compute_normalizer(y_true: Tensor) -> Tensor:
    return ops.maximum(ops.sum(y_true[..., POSITIVE] * y_true[..., WEIGHT], axis=1), MIN_NORMALIZER)


def _compute_quality_focal_terms(targets: Tensor, logits: Tensor) -> Tensor:
    return ops.square(targets - ops.sigmoid(logits)) * compute_cross_entropy(targets, logits)


@register_serializable
class FocalLoss(keras.losses.Loss):
    """Equation 7.

    Args:
        alpha: The weight of the positives. The negatives have 1 - `alpha`.
        gamma: The exponent of the modulating factor.
    """

    def __init__(self, alpha: float = 0.25, gamma: float = 2.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.alpha = alpha
        self.gamma = gamma

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        is_positive = y_true[..., POSITIVE]
        logits = y_pred[..., 0]
        class_weights = is_positive * self.alpha + (1 - is_positive) * (1 - self.alpha)
        modulation = ops.power(ops.sigmoid((1 - 2 * is_positive) * logits), self.gamma)
        entropies = compute_cross_entropy(is_positive, logits)
        terms = y_true[..., WEIGHT] * class_weights * modulation * entropies
        return ops.sum(terms, axis=1) / _compute_normalizer(y_true)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "alpha": self.alpha, "gamma": self.gamma}


@register_serializable
class QualityFocalLoss(PositiveCellLoss):
    """A focal loss whose target is the cell's estimated IoU, so that scores rank polygons."""

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        positives = self.select_positives(y_true, y_pred)
        ious = ops.stop_gradient(positives.estimate_iou())
        logits = gather_rows(y_pred, positives.cell_indices)[..., 0]
        positive_terms = positives.weights * _compute_quality_focal_terms(ious, logits)
        negative_weights = y_true[..., WEIGHT] * (1 - y_true[..., POSITIVE])
        negative_terms = negative_weights * _compute_quality_focal_terms(0.0, y_pred[..., 0])
        total = ops.sum(negative_terms, axis=1) + ops.sum(positive_terms, axis=1)
        return total / _compute_normalizer(y_true)


@register_serializable
class CyclicSmoothL1(PositiveCellLoss):
    """Equations 3 and 4: smooth L1 over the vertices, from the best starting vertex."""

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        positives = self.select_positives(y_true, y_pred)
        terms = ops.sum(compute_smooth_l1(positives.predictions - positives.targets), axis=(2, 3))
        return ops.sum(positives.weights * terms, axis=1) / _compute_normalizer(y_true)


@register_serializable
class SweptAreaLoss(PositiveCellLoss):
    """One minus the estimated IoU: a substitute for the accuracy loss that is cheap on a CPU."""

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        positives = self.select_positives(y_true, y_pred)
        terms = 1 - positives.estimate_iou()
        return ops.sum(positives.weights * terms, axis=1) / _compute_normalizer(y_true)


@register_serializable
class InstanceAccuracyLoss(PositiveCellLoss):
    """Equation 5: L1 between rendered masks, for sampled candidates whose IoU is above 0.5.

    The loss is the mean over the pixels and candidates.

    Args:
        candidates: Sampled cells per image. 16 make the paper's 256 in a batch of 16.
        size: The side of the mask, in pixels, that each pair of polygons is scaled to.
    """

    def __init__(self, candidates: int = 16, size: int = 64, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.candidates = candidates
        self.size = size

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        pairs, is_positive = self._sample_candidates(self.select_positives(y_true, y_pred))
        target_masks, predicted_masks = self._render_pairs(pairs)
        intersections = ops.sum(ops.minimum(target_masks, predicted_masks), axis=(2, 3))
        unions = ops.sum(ops.maximum(target_masks, predicted_masks), axis=(2, 3))
        is_used = ops.cast((intersections > _MIN_CANDIDATE_IOU * unions) & is_positive, pairs.dtype)
        terms = ops.mean(ops.abs(predicted_masks - ops.stop_gradient(target_masks)), axis=(2, 3))
        return ops.sum(is_used * terms, axis=1) / ops.maximum(ops.sum(is_used, axis=1), 1.0)

    def _sample_candidates(self, positives: Positives) -> tuple[Tensor, Tensor]:
        """Sample cells at random, preferring those with a high estimated IoU.

        Returns:
            (batch, candidates, 2n, 2) vertices, the target's and then the prediction's, and a
            (batch, candidates) mask that is False where the image has too few positives.
        """
        # Augmentation randomizes the targets' low digits, so they serve as stateless random values.
        random_values = ops.mod(ops.max(positives.targets, axis=(2, 3)) * 1000, 1.0)
        has_high_iou = ops.stop_gradient(positives.estimate_iou()) > _MIN_CANDIDATE_IOU
        priorities = 1 + ops.cast(has_high_iou, random_values.dtype) + random_values
        count = min(self.candidates, positives.weights.shape[1] or self.candidates)
        priorities, indices = ops.top_k(ops.sign(positives.weights) * priorities, count)
        pairs = ops.concatenate([positives.targets, positives.predictions], axis=2)
        rows = ops.reshape(pairs, (ops.shape(pairs)[0], -1, 2 * pairs.shape[2]))
        pairs = ops.reshape(gather_rows(rows, indices), (-1, count, pairs.shape[2], 2))
        return pairs, priorities > 0

    def _render_pairs(self, pairs: Tensor) -> list[Tensor]:
        """Return the target and the predicted masks, each (batch, candidates, size, size)."""
        # The frame depends on the target alone, so that a prediction cannot gain by moving it.
        targets = pairs[:, :, : pairs.shape[2] // 2]
        low = ops.min(targets, axis=2, keepdims=True)
        high = ops.max(targets, axis=2, keepdims=True)
        normalized = (pairs - low) / (high - low + 1e-3)
        pairs = (normalized * _MASK_FILL_FRACTION + _MASK_MARGIN_FRACTION) * self.size
        return [render_polygons(polygons, self.size) for polygons in ops.split(pairs, 2, axis=2)]

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "candidates": self.candidates, "size": self.size}
