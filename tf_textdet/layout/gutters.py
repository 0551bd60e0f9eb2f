"""Finding the gutters between text columns, which can be narrower than a wide word space."""

import numpy as np
import shapely

from tf_textdet.geometry.polylines import compute_norms
from tf_textdet.layout.text_lines import WordEndpoints

MIN_WORD_COUNT = 5  # Of the longest line, for a page to have columns.
MIN_LINE_COUNT = 5  # The aligned line starts that make a column edge.
MIN_WIDTH_TO_MEDIAN_SPACE = 1.5
# A space of `WIDE_FACTOR` times the minimum width needs fewer, and may end at an indented line.
WIDE_FACTOR = 2.5
WIDE_MIN_LINE_COUNT = 3
# In text heights:
MIN_WIDTH = 0.4
MIN_COLUMN_WIDTH = 5  # On both sides, so that a list marker stays with its item.
MAX_MISALIGNMENT = 0.35  # Between the starts of two lines.
EDGE_SEARCH_RADIUS = 7


def split_lines_at_gutters(words: WordEndpoints, lines: list[list[int]]) -> list[list[int]]:
    """Split the lines at each wide space that ends at the left edge of a column.

    Args:
        words: The words of a page whose text is roughly horizontal.
        lines: Each line's word indices, from left to right.
    """
    if len(lines) < WIDE_MIN_LINE_COUNT or max(map(len, lines)) < MIN_WORD_COUNT:
        return lines
    order = np.concatenate(lines)
    word_counts = np.array([len(line) for line in lines])
    line_starts = np.cumsum(word_counts) - word_counts
    is_first = np.zeros(len(order), bool)
    is_first[line_starts] = True
    points = words.points[order]
    is_reversed = (points[:, 0, 0] > points[:, 1, 0])[:, None]
    heads = np.where(is_reversed, points[:, 1], points[:, 0])
    tails = np.where(is_reversed, points[:, 0], points[:, 1])
    heights = np.maximum(words.text_heights[order], 1)

    spaces = (heads - np.roll(tails, 1, axis=0))[:, 0] / heights
    min_width = max(MIN_WIDTH, MIN_WIDTH_TO_MEDIAN_SPACE * float(np.median(spaces[~is_first])))
    is_wide = ~is_first & (spaces > min_width)
    lengths_before = compute_norms(heads - np.repeat(heads[line_starts], word_counts, axis=0))
    line_tails = tails[line_starts + word_counts - 1]
    lengths_after = compute_norms(np.repeat(line_tails, word_counts, axis=0) - heads)
    has_text_after = lengths_after > MIN_COLUMN_WIDTH * heights
    candidates = np.flatnonzero(is_wide & (lengths_before > MIN_COLUMN_WIDTH * heights))
    edge_words = np.flatnonzero((is_first | is_wide) & has_text_after)

    radii = EDGE_SEARCH_RADIUS * heights[candidates]
    tree = shapely.STRtree(shapely.points(heads[edge_words]))
    first, second = tree.query(shapely.points(heads[candidates]), "dwithin", radii)
    first = candidates[first]
    is_very_wide = spaces > WIDE_FACTOR * min_width
    indents = (heads[first, 0] - heads[edge_words[second], 0]) / heights[first]
    max_indents = np.where(is_very_wide, spaces - min_width, MAX_MISALIGNMENT)
    is_aligned = (indents > -MAX_MISALIGNMENT) & (indents < max_indents[first])
    min_counts = np.where(is_very_wide, WIDE_MIN_LINE_COUNT, MIN_LINE_COUNT)
    is_gutter = np.bincount(first, is_aligned, len(order)) >= min_counts
    return [line.tolist() for line in np.split(order, np.flatnonzero(is_first | is_gutter)[1:])]
