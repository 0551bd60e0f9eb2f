"""The text lines of a page, in coordinates in which the text runs from left to right."""

from typing import NamedTuple

import numpy as np

from tf_textdet.layout.gutters import split_lines_at_gutters
from tf_textdet.layout.text_lines import WordEndpoints, compute_word_endpoints, group_text_lines

HORIZONTAL_MIN_DX_TO_DY = 0.6  # Steeper words do not contribute to the skew estimate.
MIN_SKEW_COHERENCE = 0.9  # The length of the words' vector sum, relative to their total length.
VERTICAL_MIN_DY_TO_DX = 3  # Of the sums over all words, for a page of vertical lines.

# A vertical page reads upward if many more adjacent lines are aligned at the bottom than the top.
MAX_MISALIGNMENT = 0.3  # In text heights.
UPWARD_MIN_ALIGNED_COUNT = 3
UPWARD_MIN_ALIGNED_RATIO = 1.5


class PageLines(NamedTuple):
    """Text lines, with their measurements in deskewed page coordinates.

    Attributes:
        word_indices: Each line's words, in reading direction.
        heads, tails: (lines,) ends of the center lines, as x + iy.
        left, right, center_y, text_height, word_count: (lines,).
    """

    word_indices: list[list[int]]
    heads: np.ndarray
    tails: np.ndarray
    left: np.ndarray
    right: np.ndarray
    center_y: np.ndarray
    text_height: np.ndarray
    word_count: np.ndarray


def _estimate_skew(words: WordEndpoints) -> complex:
    """Return the common direction of the horizontal words as a unit complex number, or 1."""
    vectors = (words.points[:, 1] - words.points[:, 0]) @ (1, 1j)
    horizontal = vectors[np.abs(vectors.real) > HORIZONTAL_MIN_DX_TO_DY * np.abs(vectors.imag)]
    vector_sum = (horizontal * np.sign(horizontal.real)).sum()
    is_coherent = abs(vector_sum) > MIN_SKEW_COHERENCE * np.abs(horizontal).sum()
    return vector_sum / abs(vector_sum) if is_coherent else 1


def _measure_lines(words: WordEndpoints, lines: list[list[int]]) -> PageLines:
    points = (words.points @ (1, 1j)).tolist()
    text_heights = words.text_heights.tolist()
    ends = []
    measurements = []
    for line in lines:
        xs = [point.real for word in line for point in points[word]]
        ys = sorted(point.imag for word in line for point in points[word])
        median_y = (ys[len(line) - 1] + ys[len(line)]) / 2  # There are two endpoints per word.
        text_height = max(1, *(text_heights[word] for word in line))
        measurements.append((min(xs), max(xs), median_y, text_height, len(line)))
        pairs = [(head, tail) for head in points[line[0]] for tail in points[line[-1]]]
        head, tail = max(pairs, key=lambda pair: abs(pair[1] - pair[0]))
        ends.append((head, tail) if head.real <= tail.real else (tail, head))
    return PageLines(lines, *np.array(ends).T, *np.array(measurements).T)


def _find_horizontal_lines(words: WordEndpoints) -> PageLines:
    lines = group_text_lines(words)
    skew = _estimate_skew(words)
    rotation = np.array([[skew.real, -skew.imag], [skew.imag, skew.real]])
    words = WordEndpoints(words.points @ rotation, words.directions @ rotation, words.text_heights)
    return _measure_lines(words, split_lines_at_gutters(words, lines))


def _is_flush_right(lines: PageLines) -> bool:
    """Return whether the lines have aligned right ends and ragged left ends."""
    order = np.argsort(lines.center_y)
    tolerances = MAX_MISALIGNMENT * lines.text_height[order[1:]]
    left_count = (np.abs(np.diff(lines.left[order])) < tolerances).sum()
    right_count = (np.abs(np.diff(lines.right[order])) < tolerances).sum()
    return bool(right_count >= max(UPWARD_MIN_ALIGNED_COUNT, UPWARD_MIN_ALIGNED_RATIO * left_count))


def find_page_lines(polygons: list[np.ndarray]) -> PageLines:
    """Group one or more (n, 2) float32 word polygons into unordered text lines.

    A page of vertical lines is rotated by a quarter turn. A horizontal page is never rotated by a
    half turn: upside-down text has the same geometry as a right-to-left script.
    """
    words = compute_word_endpoints(polygons)
    total_dx, total_dy = np.abs(words.points[:, 1] - words.points[:, 0]).sum(0)
    if total_dy <= VERTICAL_MIN_DY_TO_DX * total_dx:
        return _find_horizontal_lines(words)
    rotation = np.array([[0, -1], [1, 0]], np.float32)  # Downward text then runs to the right.
    lines = _find_horizontal_lines(compute_word_endpoints([p @ rotation for p in polygons]))
    if _is_flush_right(lines):
        return _find_horizontal_lines(compute_word_endpoints([p @ -rotation for p in polygons]))
    return lines
