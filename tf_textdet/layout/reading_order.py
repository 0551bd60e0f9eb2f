"""The text lines and blocks of a page, in reading order."""

import numpy as np

from tf_textdet.layout.blocks import group_blocks, split_paragraphs
from tf_textdet.layout.page import find_page_lines
from tf_textdet.layout.xy_cut import MIN_MULTICOLUMN_LINE_COUNT, LineSorter


def compute_reading_order(polygons: list[np.ndarray]) -> list[list[int]]:
    """Group words into text lines, and sort the lines into reading order.

    Args:
        polygons: One (n, 2) float32 array per word.

    Returns:
        One list of indices into `polygons` per text line.
    """
    if len(polygons) < 2:
        return [[index] for index in range(len(polygons))]
    lines = find_page_lines(polygons)
    line_count = len(lines.left)
    blocks = group_blocks(lines) if line_count >= MIN_MULTICOLUMN_LINE_COUNT else []
    order = LineSorter(lines, blocks).sort_lines(np.arange(line_count))
    return [lines.word_indices[index] for index in order]


def compute_block_order(polygons: list[np.ndarray]) -> list[list[list[int]]]:
    """Return the paragraphs and other blocks in reading order, each as its lines' word indices."""
    if not polygons:
        return []
    lines = find_page_lines(polygons)
    blocks = group_blocks(lines)
    ranks = np.argsort(LineSorter(lines, blocks).sort_lines(np.arange(len(lines.left))))
    paragraphs = [paragraph for block in blocks for paragraph in split_paragraphs(block, lines)]
    paragraphs.sort(key=lambda paragraph: ranks[paragraph[0]])
    return [[lines.word_indices[index] for index in paragraph] for paragraph in paragraphs]
