"""Grouping text lines into blocks: stacks of parallel, closely spaced lines of similar height."""

import numpy as np
import shapely

from tf_textdet.layout.page import PageLines

# The limits for two consecutive lines of a block.
MIN_LINE_PITCH = 0.4  # Between the center lines, in the mean text height.
MAX_LINE_PITCH = 1.9
MAX_HEIGHT_RATIO = 1.6
MAX_ANGLE = np.radians(15)
MIN_OVERLAP = 0.5  # Along the lines, as a fraction of the shorter one.

# A paragraph starts at an indented line after a short line. Both are in text heights.
MIN_INDENT = 0.6
MAX_FLUSH_OFFSET = 0.4


def _find_stacked_pairs(lines: PageLines) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices of the upper and the lower line of each adjacent, parallel pair."""
    ends = np.stack([lines.heads, lines.tails], 1)
    segments = shapely.linestrings(np.stack([ends.real, ends.imag], -1))
    radii = MAX_LINE_PITCH * MAX_HEIGHT_RATIO * lines.text_height
    upper, lower = shapely.STRtree(segments).query(segments, "dwithin", radii)
    lengths = np.abs(lines.tails - lines.heads)
    # In the upper line's coordinates, it runs from 0 along the real axis.
    rotations = np.exp(-1j * np.angle(lines.tails - lines.heads))[upper]
    heads, tails = (ends[lower].T - lines.heads[upper]) * rotations
    overlaps = np.minimum(tails.real, lengths[upper]) - np.maximum(heads.real, 0)
    mean_heights = (lines.text_height[upper] + lines.text_height[lower]) / 2
    pitches = (heads + tails).imag / 2 / mean_heights
    is_stacked = (
        (pitches > MIN_LINE_PITCH)
        & (pitches < MAX_LINE_PITCH)
        & (np.abs(np.angle(tails - heads)) < MAX_ANGLE)
        & (overlaps > MIN_OVERLAP * np.minimum(lengths[upper], lengths[lower]))
    )
    upper, lower, pitches = upper[is_stacked], lower[is_stacked], pitches[is_stacked]
    # In tightly spaced text, the second next line is within `MAX_LINE_PITCH` too.
    min_pitches = np.full(len(lengths), np.inf)
    np.minimum.at(min_pitches, upper, pitches)
    is_adjacent = pitches < min_pitches[upper] + MIN_LINE_PITCH
    return upper[is_adjacent], lower[is_adjacent]


def group_blocks(lines: PageLines) -> list[list[int]]:
    """Return each block's line indices from top to bottom. The blocks are unordered.

    A line with several neighbors on one side, such as a title over columns, is linked to none.
    """
    line_count = len(lines.left)
    upper, lower = _find_stacked_pairs(lines)
    height_ratios = lines.text_height[upper] / lines.text_height[lower]
    is_linked = (
        (np.bincount(upper, minlength=line_count)[upper] == 1)
        & (np.bincount(lower, minlength=line_count)[lower] == 1)
        & (np.maximum(height_ratios, 1 / height_ratios) < MAX_HEIGHT_RATIO)
        & (lines.center_y[upper] < lines.center_y[lower])  # Excludes cycles.
    )
    next_lines = dict(zip(upper[is_linked].tolist(), lower[is_linked].tolist(), strict=True))
    blocks = [[index] for index in sorted(set(range(line_count)) - set(next_lines.values()))]
    for block in blocks:
        while block[-1] in next_lines:
            block.append(next_lines[block[-1]])
    return blocks


def split_paragraphs(block: list[int], lines: PageLines) -> list[list[int]]:
    """Split a flush-left block before each indented line that follows a short line."""
    left = lines.left[block] / np.median(lines.text_height[block])
    right = lines.right[block] / np.median(lines.text_height[block])
    is_first_line = (
        (left[1:-1] - left[:-2] > MIN_INDENT)
        & (np.abs(left[2:] - left[:-2]) < MAX_FLUSH_OFFSET)
        & (right[1:-1] - right[:-2] > MIN_INDENT)
    )
    return [part.tolist() for part in np.split(np.array(block), np.flatnonzero(is_first_line) + 1)]
