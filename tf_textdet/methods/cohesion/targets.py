"""From words to the skeleton and directional maps (sections 3.2 and 3.3)."""

import math

import cv2
import numpy as np

from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.geometry.polylines import normalize_vectors
from tf_textdet.geometry.raster import FIXED_POINT_BITS, fill_polygon, to_fixed_point
from tf_textdet.geometry.sidelines import (
    compute_center_line,
    compute_text_heights,
    compute_text_lengths,
    resample_sidelines,
    sidelines_to_polygons,
)
from tf_textdet.methods.cohesion import defaults
from tf_textdet.methods.cohesion.channels import (
    DOWN,
    INSTANCE,
    LEFT,
    MAP_COUNT,
    MAX_INSTANCE_ID,
    RIGHT,
    SKELETON,
    TARGET_CHANNEL_COUNT,
    UP,
    WEIGHT,
)
from tf_textdet.methods.cohesion.pixel_weights import compute_word_weights, rasterize_end_gaps

# Row n holds the bits of n. Maps are drawn as one bit mask per pixel, and unpacked by a lookup.
_UNPACKED_BITS = (np.arange(1 << MAP_COUNT)[:, None] >> np.arange(TARGET_CHANNEL_COUNT)) & 1


def _compute_direction_bits(outward: np.ndarray, alpha: float) -> np.ndarray:
    """Equations 5 to 7: the directions in which `outward` has a component above sin(alpha)."""
    x, y = outward[..., 0], outward[..., 1]
    limit = math.sin(math.radians(alpha))
    return (y < -limit) << UP | (y > limit) << DOWN | (x < -limit) << LEFT | (x > limit) << RIGHT


def _split_into_quadrangles(
    sidelines: np.ndarray, beta: float, alpha: float, shorten: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Split each word into three rows of quadrangles, with the skeleton in the middle row.

    The first and last columns are the ends by which the skeleton is shortened. Their directions
    point along the word, so that growth restores them.

    Returns:
        The (words, 3, n + 1, 4, 2) quadrangles, their (words, 3, n + 1) direction bit masks, and
        the (words, 2n, 2) skeleton polygons.
    """
    point_count = sidelines.shape[2]
    end_fractions = np.minimum(
        shorten * compute_text_heights(sidelines) / (compute_text_lengths(sidelines) + 1e-6),
        (1 - beta) / 2,
    )[:, None]
    skeleton_positions = end_fractions + (1 - 2 * end_fractions) * np.linspace(0, 1, point_count)
    positions = np.pad(skeleton_positions, ((0, 0), (1, 1)), constant_values=(0, 1))
    outer = resample_sidelines(sidelines, positions)
    center_line = compute_center_line(outer)[:, None]
    inner = center_line + (outer - center_line) * beta  # Equation 3
    grid = np.concatenate([outer[:, :1], inner, outer[:, 1:]], axis=1)
    corners = grid[:, :-1, :-1], grid[:, :-1, 1:], grid[:, 1:, 1:], grid[:, 1:, :-1]

    tangents = normalize_vectors(np.diff(center_line[:, 0], axis=1))  # Equation 4
    normals = tangents[..., ::-1] * (1, -1)
    bits = np.zeros((len(sidelines), 3, point_count + 1), int)
    bits[:, 0] = _compute_direction_bits(normals, alpha)
    bits[:, 2] = _compute_direction_bits(-normals, alpha)
    bits[:, :, 0] |= _compute_direction_bits(-tangents[:, :1], alpha)
    bits[:, :, -1] |= _compute_direction_bits(tangents[:, -1:], alpha)
    return np.stack(corners, axis=3), bits, sidelines_to_polygons(inner[:, :, 1:-1])


def _rasterize_skeletons(
    polygons: np.ndarray, map_shape_hw: tuple[int, int], stride: int
) -> np.ndarray:
    """Return a uint8 map of instance IDs, which is 0 outside the skeletons."""
    instance_ids = np.zeros(map_shape_hw, np.uint8)
    for index, polygon in enumerate(to_fixed_point(polygons, stride)):
        fill_polygon(instance_ids, polygon, index % MAX_INSTANCE_ID + 1)
    # Labels may overlap. Pixels next to a higher ID are cleared, so that skeletons never touch.
    instance_ids[cv2.dilate(instance_ids, np.ones((3, 3), np.uint8)) != instance_ids] = 0
    return instance_ids


def build_targets(
    sample: TrainingSample,
    *,
    stride: int = defaults.MOBILE_STRIDE,
    beta: float = defaults.BETA,
    alpha: float = defaults.ALPHA,
    shorten: float = defaults.SHORTEN,
    self_adjust: bool = defaults.SELF_ADJUST,
    gap_weight: float = defaults.GAP_WEIGHT,
) -> np.ndarray:
    """Build one training sample's targets.

    Args:
        sample: The image and its words.
        stride: Image pixels per map pixel.
        beta: The skeleton's fraction of the text height.
        alpha: The angle, in degrees, from which a direction applies.
        shorten: How much the skeleton is shortened at each end, in text heights.
        self_adjust: Weight words by equation 10, not by the inverse square root of their area.
        gap_weight: An additional factor on the weights around each head and tail.

    Returns:
        (height / stride, width / stride, 7) float16 targets, laid out as in `channels`.
    """
    map_shape_hw = sample.image.shape[0] // stride, sample.image.shape[1] // stride
    quadrangles, bits, skeletons = _split_into_quadrangles(sample.sidelines, beta, alpha, shorten)
    has_direction = bits > 0
    bit_masks = np.zeros(map_shape_hw, np.uint8)
    for quadrangle, bit_mask in zip(
        to_fixed_point(quadrangles[has_direction], stride),
        bits[has_direction].tolist(),
        strict=True,
    ):
        cv2.fillConvexPoly(bit_masks, quadrangle, bit_mask, cv2.LINE_8, FIXED_POINT_BITS)
    instance_ids = _rasterize_skeletons(skeletons, map_shape_hw, stride)
    bit_masks[instance_ids > 0] = 1 << SKELETON

    weights = compute_word_weights(sample, map_shape_hw, stride, self_adjust)
    if gap_weight != 1:
        gap_mask = rasterize_end_gaps(sample.sidelines, map_shape_hw, stride, beta)
        weights[(gap_mask > 0) & (instance_ids == 0)] *= gap_weight

    targets = _UNPACKED_BITS.astype(np.float16).take(bit_masks, axis=0)
    targets[..., WEIGHT] = weights
    targets[..., INSTANCE] = instance_ids.astype(np.int16) - (bit_masks > 1 << SKELETON)
    return targets
