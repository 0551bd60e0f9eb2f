"""The distillation loss between a student's five TextCohesion maps and its teachers'."""

from typing import Any

import keras
from keras import ops

from tf_textdet.layers.base import Tensor
from tf_textdet.methods.cohesion.channels import MAP_COUNT, WEIGHT
from tf_textdet.methods.cohesion.losses import DICE_ENTROPY_WEIGHT, DICE_GROUPS, DICE_SMOOTHING
from tf_textdet.methods.losses import compute_cross_entropy

UNLABELED_WEIGHT = 0.5
"""The weight of a pixel that has no label, relative to labeled background."""
LOW_CONFIDENCE_RANGE = (0.2, 0.6)
"""An unlabeled pixel is ignored if the teachers' peak probability around it is in this range."""
PEAK_WINDOW = 7
"""The side, in map pixels, of the window in which that peak is taken."""


def compute_pixel_weights(label_weights: Tensor, teacher_maps: Tensor) -> Tensor:
    """Return (batch, height, width, 1) weights: the labels' own, or else by teacher confidence.

    Args:
        label_weights: (batch, height, width, 1); 0 in unlabeled images and ignore regions.
        teacher_maps: (batch, height, width, 5) probabilities.
    """
    peaks = ops.max_pool(ops.max(teacher_maps, axis=-1, keepdims=True), PEAK_WINDOW, 1, "same")
    is_confident = (peaks < LOW_CONFIDENCE_RANGE[0]) | (peaks > LOW_CONFIDENCE_RANGE[1])
    unlabeled_weights = UNLABELED_WEIGHT * ops.cast(is_confident, label_weights.dtype)
    return ops.where(label_weights > 0, label_weights, unlabeled_weights)


class DistillationLoss(keras.losses.Loss):
    """`label_loss` plus `teacher_weight` times Dice and cross-entropy against the teachers' maps.

    `y_pred` is (batch, height, width, 10): the student's logits, then the teachers' probabilities.
    Dice has squares in its denominator, so that its minimum is at the teachers' soft values.
    """

    def __init__(self, label_loss: keras.losses.Loss, teacher_weight: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.label_loss = label_loss
        self.teacher_weight = teacher_weight

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        logits, teacher_maps = y_pred[..., :MAP_COUNT], y_pred[..., MAP_COUNT:]
        weights = compute_pixel_weights(y_true[..., WEIGHT : WEIGHT + 1], teacher_maps)
        student_maps = ops.sigmoid(logits)
        errors = ops.sum(weights * ops.square(student_maps - teacher_maps), axis=(1, 2))
        squares = ops.square(student_maps) + ops.square(teacher_maps)
        totals = ops.sum(weights * squares, axis=(1, 2))
        entropies = ops.mean(weights * compute_cross_entropy(teacher_maps, logits), axis=(1, 2))
        teacher_loss = 0
        for channels, entropy_factor in DICE_GROUPS:
            total = ops.sum(totals[:, channels], axis=1) + DICE_SMOOTHING
            teacher_loss += ops.sum(errors[:, channels], axis=1) / total
            entropy = ops.sum(entropies[:, channels], axis=1)
            teacher_loss += entropy_factor * DICE_ENTROPY_WEIGHT * entropy
        return self.label_loss.call(y_true, logits) + self.teacher_weight * teacher_loss
