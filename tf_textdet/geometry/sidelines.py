"""Head, tail and sidelines of a word (TextCohesion, section 3.2).

A word's sidelines are a (2, n, 2) array: two polylines of n evenly spaced points, both running
from head to tail. The first is on the left of that direction, so it is the top of horizontal text.
"""

import cv2
import numpy as np

from tf_textdet.geometry.polygons import estimate_text_height, orient_clockwise
from tf_textdet.geometry.polylines import (
    close_ring,
    compute_arc_lengths,
    compute_norms,
    compute_polyline_length,
    interpolate_polyline,
    normalize_vectors,
    resample_polyline,
)

MAX_VERTEX_COUNT = 128  # The search for head and tail is quadratic in the vertex count.
COLLINEAR_TOLERANCE = 0.02  # In text heights.
DIRECTION_WINDOW = 0.7  # The contour length over which a direction is measured, in text heights.
END_LENGTH_WEIGHT = 4
SIDELINE_IMBALANCE_WEIGHT = 2

# A clipped word remains usable if it exceeds either limit.
MIN_VISIBLE_FRACTION = 0.6
MIN_VISIBLE_ASPECT_RATIO = 0.8
VISIBILITY_SAMPLE_COUNT = 41


def find_head_and_tail(polygon: np.ndarray) -> tuple[int, int]:
    """Find the two edges that end a word.

    The contour reverses direction at an end, so the cosine between the directions before and
    after the edge is near -1. That holds for all edges of a rectangle, so the cost also prefers
    short ends and sidelines of similar length.

    Args:
        polygon: (n, 2) vertices, n >= 4. Edge i runs from vertex i to vertex i + 1.

    Returns:
        The indices of two non-adjacent edges, in ascending order.
    """
    ring = close_ring(polygon)
    arc_lengths = compute_arc_lengths(ring)
    perimeter = arc_lengths[-1] + 1e-9
    window = DIRECTION_WINDOW * estimate_text_height(polygon)
    points_before = interpolate_polyline(ring, arc_lengths, (arc_lengths[:-1] - window) % perimeter)
    points_after = interpolate_polyline(ring, arc_lengths, (arc_lengths[1:] + window) % perimeter)
    directions_before = normalize_vectors(ring[:-1] - points_before)
    directions_after = normalize_vectors(points_after - ring[1:])
    edge_fractions = np.diff(arc_lengths) / perimeter
    edge_costs = (directions_before * directions_after).sum(-1) + END_LENGTH_WEIGHT * edge_fractions

    heads, tails = np.triu_indices(len(polygon), 2)
    top_fractions = (arc_lengths[tails] - arc_lengths[heads + 1]) / perimeter
    bottom_fractions = 1 - top_fractions - edge_fractions[heads] - edge_fractions[tails]
    imbalances = np.abs(top_fractions - bottom_fractions)
    pair_costs = edge_costs[heads] + edge_costs[tails] + SIDELINE_IMBALANCE_WEIGHT * imbalances
    pair_costs[tails - heads == len(polygon) - 1] = np.inf  # The first and last edges are adjacent.
    best_pair = pair_costs.argmin()
    return int(heads[best_pair]), int(tails[best_pair])


def to_sidelines(polygon: np.ndarray, point_count: int) -> np.ndarray:
    """Convert any simple (n, 2) polygon to (2, point_count, 2) sidelines."""
    points: np.ndarray = np.asarray(polygon, np.float32)
    if len(points) > MAX_VERTEX_COUNT:
        points = resample_polyline(close_ring(points), MAX_VERTEX_COUNT)[:-1].astype(np.float32)
    if len(points) > 4:  # A collinear vertex within the head would split it into two edges.
        tolerance = COLLINEAR_TOLERANCE * estimate_text_height(points)
        points = cv2.approxPolyDP(points, tolerance, closed=True)[:, 0]
    if len(points) < 4:
        points = cv2.boxPoints(cv2.minAreaRect(np.asarray(polygon, np.float32)))
    points = orient_clockwise(points)
    head, tail = find_head_and_tail(points)
    top = points[head + 1 : tail + 1]
    bottom = np.concatenate([points[tail + 1 :], points[: head + 1]])[::-1]
    return np.stack([resample_polyline(top, point_count), resample_polyline(bottom, point_count)])


def sidelines_to_polygons(sidelines: np.ndarray) -> np.ndarray:
    """Convert (..., 2, n, 2) sidelines to (..., 2n, 2) clockwise polygons."""
    return np.concatenate([sidelines[..., 0, :, :], sidelines[..., 1, ::-1, :]], axis=-2)


def compute_center_line(sidelines: np.ndarray) -> np.ndarray:
    """Return the (..., n, 2) means of (..., 2, n, 2) sidelines (TextCohesion, equation 2)."""
    return (sidelines[..., 0, :, :] + sidelines[..., 1, :, :]) / 2


def compute_text_heights(sidelines: np.ndarray) -> np.ndarray:
    """Return the mean distance between the two sidelines of each (..., 2, n, 2) word."""
    return compute_norms(sidelines[..., 0, :, :] - sidelines[..., 1, :, :]).mean(-1)


def compute_text_lengths(sidelines: np.ndarray) -> np.ndarray:
    """Return the center line length of each (..., 2, n, 2) word."""
    return compute_polyline_length(compute_center_line(sidelines))


def resample_sidelines(sidelines: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    """Interpolate sidelines at other positions.

    Args:
        sidelines: (words, 2, n, 2).
        fractions: (words, m) or (1, m) positions, from 0 at the head to 1 at the tail.

    Returns:
        (words, 2, m, 2) sidelines.
    """
    segment_count = sidelines.shape[2] - 1
    positions = (fractions * segment_count)[:, None, :, None]
    segment_indices = np.minimum(positions.astype(int), segment_count - 1)
    starts = np.take_along_axis(sidelines, segment_indices, axis=2)
    stops = np.take_along_axis(sidelines, segment_indices + 1, axis=2)
    return starts + (stops - starts) * (positions - segment_indices)


def clip_sidelines(
    sidelines: np.ndarray, size_wh: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """Shorten each word to the part whose center line is inside an image.

    Args:
        sidelines: (words, 2, n, 2).
        size_wh: The image size.

    Returns:
        The (words, 2, n, 2) clipped sidelines, and the (words,) mask of those usable as words.
    """
    fractions = np.linspace(0, 1, VISIBILITY_SAMPLE_COUNT)
    centers = compute_center_line(resample_sidelines(sidelines, fractions[None]))
    is_inside = np.asarray(((centers >= 0) & (centers <= size_wh)).all(-1))
    starts = fractions[is_inside.argmax(1)]
    stops = fractions[::-1][is_inside[:, ::-1].argmax(1)]
    clipped = resample_sidelines(sidelines, np.linspace(starts, stops, sidelines.shape[2], axis=1))
    is_mostly_visible = stops - starts > MIN_VISIBLE_FRACTION
    min_lengths = MIN_VISIBLE_ASPECT_RATIO * compute_text_heights(clipped)
    is_long_enough = compute_text_lengths(clipped) > min_lengths
    return clipped, is_inside.any(1) & (is_mostly_visible | is_long_enough)
