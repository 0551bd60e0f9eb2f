"""From the five maps to polygons: grow each skeleton along the directions, then trace it."""

import cv2
import numpy as np

from tf_textdet.detections import Detections
from tf_textdet.geometry.simplify import smooth_contour
from tf_textdet.methods.cohesion import defaults
from tf_textdet.methods.cohesion.channels import DOWN, LEFT, MAPS_OUTPUT, RIGHT, UP
from tf_textdet.methods.cohesion.text_pixels import TextPixels, extract_text_pixels

GROWTH_ROUND_COUNT = 2
"""Each round propagates labels along the rows and then along the columns."""
CLOSING_RADIUS_RATIO = 0.4
"""The radius of the morphological closing, in text heights."""


def _propagate_labels(labels: np.ndarray, may_inherit: np.ndarray) -> np.ndarray:
    """Copy each label along the run of unlabeled pixels that may inherit from their predecessor."""
    source_indices = np.arange(len(labels), dtype=np.int32) * ~(may_inherit & (labels == 0))
    return labels.take(np.maximum.accumulate(source_indices))


def grow_skeletons(pixels: TextPixels) -> np.ndarray:
    """Algorithm 1: return each pixel's skeleton label after growth along the directions."""
    y, x, is_active, labels, _ = pixels
    row_order = np.arange(len(x))
    column_order = np.argsort(x.astype(np.uint16), kind="stable")  # uint16 selects a radix sort.
    scans = []
    for order, along, across, forward_channel, backward_channel in (
        (row_order, x, y, RIGHT, LEFT),
        (column_order, y[column_order], x[column_order], DOWN, UP),
    ):
        is_adjacent = (np.diff(along) == 1) & (np.diff(across) == 0)
        is_adjacent = np.concatenate([[False], is_adjacent, [False]])
        inherits_forward = is_adjacent[:-1] & is_active[order, forward_channel]
        inherits_backward = is_adjacent[1:] & is_active[order, backward_channel]
        scans.append((order, inherits_forward, inherits_backward[::-1]))
    labels = labels.copy()
    for order, inherits_forward, inherits_backward in scans * GROWTH_ROUND_COUNT:
        propagated = _propagate_labels(labels.take(order), inherits_forward)
        labels[order] = _propagate_labels(propagated[::-1], inherits_backward)[::-1]
    return labels


def _trace_polygon(points: np.ndarray) -> np.ndarray:
    """Return the smoothed contour of one word's (pixels, 2) integer (x, y) coordinates."""
    left, top, width, height = cv2.boundingRect(points)
    # Closing over most of the text height fills the notches where a direction map dropped out.
    # The area over the bounding box's diagonal estimates that height.
    radius = int(CLOSING_RADIUS_RATIO * len(points) / np.hypot(width, height))
    margin = radius + 1
    left -= margin
    top -= margin
    mask = np.zeros((height + 2 * margin, width + 2 * margin), np.uint8)
    mask[points[:, 1] - top, points[:, 0] - left] = 1
    closed = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((2 * radius + 1,) * 2, np.uint8))
    contours, _ = cv2.findContours(
        closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE, offset=(left, top)
    )
    return smooth_contour(max(contours, key=len)[:, 0])


def decode_outputs(
    outputs: dict[str, np.ndarray],
    shape_hw: tuple[int, int],
    min_score: float,
    skeleton_threshold: float = defaults.SKELETON_THRESHOLD,
    direction_threshold: float = defaults.DIRECTION_THRESHOLD,
    faint_threshold: float | None = None,
) -> Detections:
    """Decode one image's maps. Model files store the three thresholds under these names.

    Args:
        outputs: Holds "maps", the (height, width, 5) probabilities.
        shape_hw: The shape of the network's input.
        min_score: The paper's gamma. A skeleton's mean probability must exceed it.
        skeleton_threshold: The probability above which a pixel belongs to a skeleton.
        direction_threshold: The probability above which a pixel is in a directional region.
        faint_threshold: The low (hysteresis) threshold of the skeleton map, or None for none.

    Returns:
        The detections, in the pixels of the network's input.
    """
    height, width = shape_hw
    maps = outputs[MAPS_OUTPUT]
    pixels = extract_text_pixels(maps, skeleton_threshold, direction_threshold, faint_threshold)
    if not pixels.skeleton_labels.any():
        return Detections.from_unchecked([], np.zeros(0, np.float32), width, height)
    labels = grow_skeletons(pixels)
    order = np.argsort(labels.astype(np.min_scalar_type(labels.max())), kind="stable")
    points = np.column_stack([pixels.x[order], pixels.y[order]])
    offsets = np.cumsum(np.bincount(labels, minlength=len(pixels.scores) + 1))
    kept_indices = np.flatnonzero((pixels.scores > min_score) & (np.diff(offsets) > 0))
    stride = height / maps.shape[0]
    polygons = [
        (_trace_polygon(points[offsets[index] : offsets[index + 1]]) + 0.5) * stride
        for index in kept_indices
    ]
    scores = pixels.scores[kept_indices].astype(np.float32)
    return Detections.from_unchecked(polygons, scores, width, height)
