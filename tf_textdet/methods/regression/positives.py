"""Selecting the positive cells of a batch, and matching their vertices to the targets'."""

from typing import Any, NamedTuple

import keras
import numpy as np
from keras import ops

from tf_textdet.layers.base import Tensor
from tf_textdet.methods.losses import compute_smooth_l1
from tf_textdet.methods.regression import defaults
from tf_textdet.methods.regression.targets import OFFSETS, POSITIVE, WEIGHT


def gather_rows(values: Tensor, indices: Tensor) -> Tensor:
    """Return values[b, indices[b, k]] for (batch, rows, channels) values."""
    batch_size, row_count = ops.shape(values)[:2]
    image_offsets = ops.arange(batch_size, dtype="int32")[:, None] * row_count
    return ops.take(ops.reshape(values, (-1, values.shape[-1])), indices + image_offsets, axis=0)


def _compute_cross_product(first: Tensor, second: Tensor) -> Tensor:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _shift_to_best_start(targets: Tensor, predictions: Tensor) -> Tensor:
    """Equation 4: cyclically shift (batch, k, 2n) targets to minimize the smooth L1 loss."""
    coordinate_count = predictions.shape[-1]
    starts = np.arange(0, coordinate_count, 2)[:, None]
    shifts = (np.arange(coordinate_count) + starts) % coordinate_count
    errors = ops.stop_gradient(predictions)[:, :, None] - ops.take(targets, shifts, axis=2)
    costs = ops.sum(compute_smooth_l1(errors), axis=3)
    best_shifts = ops.take(shifts.astype("int32"), ops.argmin(costs, axis=2), axis=0)
    return ops.take_along_axis(targets, best_shifts, axis=2)


class Positives(NamedTuple):
    """The k positive cells of each image that have the highest weights."""

    cell_indices: Tensor  # (batch, k)
    weights: Tensor  # (batch, k): 0 where the image has fewer than k positives.
    targets: Tensor  # (batch, k, n, 2)
    predictions: Tensor  # (batch, k, n, 2)

    def estimate_iou(self) -> Tensor:
        """Estimate the (batch, k) IoU from the area that each edge sweeps to reach its target."""
        next_vertices = ops.roll(self.targets, -1, axis=2)
        edges = next_vertices - self.targets
        errors = self.predictions - self.targets
        start_areas = ops.abs(_compute_cross_product(errors, edges))
        end_areas = ops.abs(_compute_cross_product(ops.roll(errors, -1, axis=2), edges))
        # Like the swept areas above, this is twice the area.
        target_areas = ops.abs(ops.sum(_compute_cross_product(self.targets, next_vertices), axis=2))
        return ops.exp(-ops.sum(start_areas + end_areas, axis=2) / (target_areas + 1e-3))


class PositiveCellLoss(keras.losses.Loss):
    """The base class of the losses on the polygons of positive cells.

    Args:
        limit: The maximum number of positive cells per image.
        cyclic: Match vertices by the best cyclic shift. If False, they are matched in the targets'
            order, which is the paper's baseline.
    """

    def __init__(
        self, limit: int = defaults.MAX_POSITIVES, cyclic: bool = defaults.CYCLIC, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.limit = limit
        self.cyclic = cyclic

    def select_positives(self, y_true: Tensor, y_pred: Tensor) -> Positives:
        """Return up to `limit` cells per image, with their matched polygons."""
        if static_cell_count := y_true.shape[1]:
            count = min(self.limit, static_cell_count)
        else:
            count = ops.minimum(self.limit, ops.shape(y_true)[1])
        weights, cell_indices = ops.top_k(y_true[..., POSITIVE] * y_true[..., WEIGHT], count)
        targets = gather_rows(y_true, cell_indices)[..., OFFSETS:]
        predictions = gather_rows(y_pred, cell_indices)[..., 1:]
        if self.cyclic:
            targets = _shift_to_best_start(targets, predictions)
        vertex_count = (y_pred.shape[-1] - 1) // 2
        shape = (ops.shape(y_pred)[0], -1, vertex_count, 2)
        return Positives(
            cell_indices, weights, ops.reshape(targets, shape), ops.reshape(predictions, shape)
        )

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "limit": self.limit, "cyclic": self.cyclic}
