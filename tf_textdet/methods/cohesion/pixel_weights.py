"""The loss weight of each map pixel."""

import numpy as np

from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.geometry.polylines import normalize_vectors
from tf_textdet.geometry.raster import fill_polygon, to_fixed_point
from tf_textdet.geometry.sidelines import (
    compute_center_line,
    compute_text_heights,
    compute_text_lengths,
    sidelines_to_polygons,
)

_UNIT_WEIGHT_AREA = 2400.0  # A word of this many square pixels has weight 1.
_WORD_WEIGHT_RANGE = (0.2, 3)
_MAX_SELF_ADJUSTED_WEIGHT = 1e4  # The targets are float16.
_GAP_HALF_LENGTH = 0.25  # In text heights.
_GAP_EXTRA_HEIGHT = 0.2  # Beyond the skeleton's height, in text heights.


def compute_word_weights(
    sample: TrainingSample, map_shape_hw: tuple[int, int], stride: int, self_adjust: bool
) -> np.ndarray:
    """Return float32 weights of `map_shape_hw`: higher on small words, and 0 in ignore regions."""
    sidelines = sample.sidelines
    areas = np.maximum(compute_text_heights(sidelines) * compute_text_lengths(sidelines), 1)
    if self_adjust:
        word_weights = areas.sum() / max(len(areas), 1) / areas  # Equation 10: B / S_i
    else:
        word_weights = np.clip(np.sqrt(_UNIT_WEIGHT_AREA / areas), *_WORD_WEIGHT_RANGE)
    weights = np.ones(map_shape_hw, np.float32)
    for polygon in sample.ignore_regions:
        fill_polygon(weights, to_fixed_point(polygon, stride), 0)
    polygons = to_fixed_point(sidelines_to_polygons(sidelines), stride)
    for index in np.argsort(-areas):
        fill_polygon(weights, polygons[index], min(word_weights[index], _MAX_SELF_ADJUSTED_WEIGHT))
    if sample.loss_weight is None:
        return weights
    return weights * sample.loss_weight[::stride, ::stride]


def rasterize_end_gaps(
    sidelines: np.ndarray, map_shape_hw: tuple[int, int], stride: int, beta: float
) -> np.ndarray:
    """Return a uint8 mask of the areas across each head and tail, where neighbors would merge."""
    ends = np.concatenate([sidelines[:, :, :2], sidelines[:, :, :-3:-1]])
    centers = compute_center_line(ends)
    text_heights = np.tile(compute_text_heights(sidelines), 2)[:, None]
    along = normalize_vectors(centers[:, 0] - centers[:, 1]) * _GAP_HALF_LENGTH * text_heights
    across = (ends[:, 0, 0] - centers[:, 0]) * (beta + _GAP_EXTRA_HEIGHT)
    corner_offsets = [along + across, along - across, -along - across, -along + across]
    mask = np.zeros(map_shape_hw, np.uint8)
    for quadrangle in to_fixed_point(centers[:, :1] + np.stack(corner_offsets, axis=1), stride):
        fill_polygon(mask, quadrangle, 1)
    return mask
