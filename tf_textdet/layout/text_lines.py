"""Grouping words into text lines.

Each word has two endpoints, with the indices 2 * word and 2 * word + 1. So `endpoint // 2` is an
endpoint's word, and `endpoint ^ 1` is the other endpoint of that word.
"""

import cmath
import math
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from tf_textdet.geometry.polylines import compute_norms, normalize_vectors
from tf_textdet.geometry.reading_direction import is_against_reading_direction, is_letter_like
from tf_textdet.geometry.sidelines import compute_center_line, compute_text_heights, to_sidelines

CURVED_MAX_FILL_RATIO = 0.7  # A polygon that fills less of its rectangle is a curved word.
CURVED_POINT_COUNT = 6  # Per sideline.

# The limits for two consecutive words of a line. The first four are the radii of an ellipsoid, so
# a pair that is near one limit must be well within the others.
MAX_GAP = 1.9  # In the mean text height.
MAX_LATERAL_OFFSET = 0.5  # In the mean text height.
MAX_HEIGHT_RATIO = 2.2
MAX_ANGLE_DEGREES = 80
MAX_OVERLAP = 0.6  # In text heights of the smaller word.
LATERAL_OFFSET_WEIGHT = 2  # In the cost of a link, relative to the gap.


class WordEndpoints(NamedTuple):
    """The ends of the words' center lines.

    Attributes:
        points: (words, 2, 2) head and tail coordinates.
        directions: (words, 2, 2) outward unit tangents at the head and tail.
        text_heights: (words,).
    """

    points: np.ndarray
    directions: np.ndarray
    text_heights: np.ndarray


def _measure_word(polygon: np.ndarray) -> list[complex]:
    """Return a word's two endpoints and their outward tangents as x + iy, then its text height."""
    center, (width, height), degrees = cv2.minAreaRect(polygon)
    if len(polygon) > 4 and cv2.contourArea(polygon) < CURVED_MAX_FILL_RATIO * width * height:
        sidelines = to_sidelines(polygon, CURVED_POINT_COUNT)
        head, second, *_, penultimate, tail = (compute_center_line(sidelines) @ (1, 1j)).tolist()
        return [
            head,
            tail,
            head - second,
            tail - penultimate,
            float(compute_text_heights(sidelines)),
        ]

    direction = cmath.rect(1, math.radians(degrees))
    short_axis, long_axis = sorted([width * direction, height * direction * 1j], key=abs)
    reading_axis, text_height = long_axis, abs(short_axis)
    # The first test is implied by the second, and much faster.
    if abs(long_axis.imag) > abs(long_axis.real) and is_letter_like(
        np.array([short_axis.real, short_axis.imag]), np.array([long_axis.real, long_axis.imag])
    ):
        reading_axis, text_height = short_axis, abs(long_axis)
    offset = reading_axis / 2
    return [complex(*center) - offset, complex(*center) + offset, -offset, offset, text_height]


def compute_word_endpoints(polygons: list[np.ndarray]) -> WordEndpoints:
    """Compute the endpoints of one or more (n, 2) float32 polygons."""
    values = np.array([_measure_word(polygon) for polygon in polygons], complex)
    vectors = np.stack([values.real, values.imag], -1)
    return WordEndpoints(vectors[:, :2], normalize_vectors(vectors[:, 2:4]), values[:, 4].real)


def _find_candidate_links(words: WordEndpoints) -> list[tuple[int, int]]:
    """Return the endpoint pairs that may be consecutive in a line, in ascending order of cost."""
    points = words.points.reshape(-1, 2)
    directions = words.directions.reshape(-1, 2)
    heights = np.repeat(np.maximum(words.text_heights, 1), 2)
    geometries = shapely.points(points)
    first, second = shapely.STRtree(geometries).query(geometries, "dwithin", MAX_GAP * heights)

    gaps = points[second] - points[first]
    line_directions = normalize_vectors(directions[first] - directions[second])
    lateral_offsets = np.abs(
        gaps[:, 0] * line_directions[:, 1] - gaps[:, 1] * line_directions[:, 0]
    )
    max_heights = np.maximum(heights[first], heights[second])
    min_heights = np.minimum(heights[first], heights[second])
    mean_heights = (min_heights + max_heights) / 2
    gap_lengths = (gaps * line_directions).sum(1)
    cosines = -(directions[first] * directions[second]).sum(1)
    deviations = [
        np.maximum(gap_lengths, 0) / (MAX_GAP * mean_heights),
        lateral_offsets / (MAX_LATERAL_OFFSET * mean_heights),
        np.log(max_heights / min_heights) / np.log(MAX_HEIGHT_RATIO),
        np.degrees(np.arccos(cosines.clip(-1, 1))) / MAX_ANGLE_DEGREES,
    ]
    is_candidate = (
        (first // 2 != second // 2)
        & (np.square(deviations).sum(0) < 1)
        & (gap_lengths > -MAX_OVERLAP * min_heights)
    )
    costs = compute_norms(gaps) + LATERAL_OFFSET_WEIGHT * lateral_offsets
    order = np.flatnonzero(is_candidate)[np.argsort(costs[is_candidate], kind="stable")]
    return list(zip(first[order].tolist(), second[order].tolist(), strict=True))


def group_text_lines(words: WordEndpoints) -> list[list[int]]:
    """Link words greedily into text lines.

    Returns:
        Each line's word indices in reading direction. The lines are unordered.
    """
    links: dict[int, int] = {}
    # For each unlinked endpoint, the endpoint at the opposite end of its line.
    opposite_ends = [endpoint ^ 1 for endpoint in range(2 * len(words.text_heights))]
    for first, second in _find_candidate_links(words):
        closes_cycle = opposite_ends[first] == second
        if first in links or second in links or closes_cycle:
            continue
        links[first] = second
        links[second] = first
        start, stop = opposite_ends[first], opposite_ends[second]
        opposite_ends[start] = stop
        opposite_ends[stop] = start

    points = words.points.reshape(-1, 2)
    lines = []
    for start, stop in enumerate(opposite_ends):
        if start in links or start > stop:
            continue
        endpoint = stop if is_against_reading_direction(points[stop] - points[start]) else start
        line = [endpoint // 2]
        while endpoint ^ 1 in links:
            endpoint = links[endpoint ^ 1]
            line.append(endpoint // 2)
        lines.append(line)
    return lines
