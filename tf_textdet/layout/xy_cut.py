"""Sorting text lines into reading order, by a recursive XY cut.

Columns of running text are read one after another. All other text is read row by row, as tables
and signs are.
"""

from itertools import pairwise

import numpy as np

from tf_textdet.layout.page import PageLines

MIN_MULTICOLUMN_LINE_COUNT = 4
MAX_CUT_DEPTH = 8

# A block is running text if it has enough lines, and its median line has enough words or length.
RUNNING_MIN_LINE_COUNT = 3
RUNNING_MIN_WORD_COUNT = 3
RUNNING_MIN_LENGTH = 12  # In text heights, for scripts without spaces.

MIN_COLUMN_GAP = 0.3  # In median text heights.
MIN_SECTION_GAP = 3  # In median text heights.
MIN_TABLE_GAP = 1.3  # Above and below a table, in median text heights.
TABLE_MIN_CELLS_PER_ROW = 3
MAX_ROW_OFFSET = 0.5  # Between the centers of two lines of a row, in the smaller text height.
TABLE_MAX_ROW_OFFSET = 0.3  # Likewise, for two cells of a table row.
TABLE_MIN_ALIGNED_FRACTION = 0.6  # Of the lines of the shorter column.


def _split_at_gaps(
    indices: np.ndarray, starts: np.ndarray, stops: np.ndarray, min_gap: float
) -> list[np.ndarray]:
    """Sort `indices` by interval start, and split them at every gap larger than `min_gap`."""
    indices = indices[np.argsort(starts[indices], kind="stable")]
    gaps = starts[indices[1:]] - np.maximum.accumulate(stops[indices])[:-1]
    cuts = [0, *(np.flatnonzero(gaps > min_gap) + 1).tolist(), len(indices)]
    return [indices[start:stop] for start, stop in pairwise(cuts)]


class LineSorter:
    """Sorts subsets of one page's lines, each given as an array of line indices."""

    def __init__(self, lines: PageLines, blocks: list[list[int]]) -> None:
        self.lines = lines
        self.tops = lines.center_y - lines.text_height / 4  # Adjacent lines may overlap.
        self.bottoms = lines.center_y + lines.text_height / 4
        self.is_in_block = np.zeros(len(lines.left), bool)
        self.is_running = np.zeros(len(lines.left), bool)
        is_long = lines.word_count >= RUNNING_MIN_WORD_COUNT
        is_long |= lines.right - lines.left > RUNNING_MIN_LENGTH * lines.text_height
        for block in blocks:
            if len(block) > 1:
                self.is_in_block[block] = True
            if len(block) >= RUNNING_MIN_LINE_COUNT:
                self.is_running[block] = is_long[block].mean() > 0.5

    def sort_lines(self, indices: np.ndarray, depth: int = 0) -> list[int]:
        if depth < MAX_CUT_DEPTH and len(indices) >= MIN_MULTICOLUMN_LINE_COUNT:
            text_height = float(np.median(self.lines.text_height[indices]))
            splitters = [self._split_sections, self._split_columns]
            if self.is_running[indices].any():
                splitters = [
                    self._split_sections,
                    self._split_tables,
                    self._split_columns,
                    self._split_regions,
                ]
            for split in splitters:
                if len(groups := split(indices, text_height)) > 1:
                    return [line for group in groups for line in self.sort_lines(group, depth + 1)]
        return self._sort_by_rows(indices)

    def _split_sections(self, indices: np.ndarray, text_height: float) -> list[np.ndarray]:
        return _split_at_gaps(indices, self.tops, self.bottoms, MIN_SECTION_GAP * text_height)

    def _split_tables(self, indices: np.ndarray, text_height: float) -> list[np.ndarray]:
        """Separate the tables that span several columns, even if they leave the gutter empty."""
        parts = _split_at_gaps(indices, self.tops, self.bottoms, MIN_TABLE_GAP * text_height)
        is_table = np.array([self._is_table(part, text_height) for part in parts])
        part_stops = np.cumsum([len(part) for part in parts[:-1]], dtype=int)
        return np.split(np.concatenate(parts), part_stops[is_table[:-1] != is_table[1:]])

    def _is_table(self, indices: np.ndarray, text_height: float) -> bool:
        row_count = len(_split_at_gaps(indices, self.tops, self.bottoms, 0))
        is_wide = len(indices) >= TABLE_MIN_CELLS_PER_ROW * row_count
        return is_wide and not self._has_gutter(indices, text_height)

    def _has_gutter(self, indices: np.ndarray, text_height: float) -> bool:
        running = indices[self.is_running[indices]]
        if not len(running) or self.lines.left[running].max() < self.lines.right[running].min():
            return False
        groups = self._split_at_gutters(indices, text_height)
        return sum(self.is_running[group].any() for group in groups) > 1

    def _split_at_gutters(self, indices: np.ndarray, text_height: float) -> list[np.ndarray]:
        min_gap = MIN_COLUMN_GAP * text_height
        return _split_at_gaps(indices, self.lines.left, self.lines.right, min_gap)

    def _split_columns(self, indices: np.ndarray, text_height: float) -> list[np.ndarray]:
        """Split between columns of running text, and between blocks that share no rows."""
        first, *others = self._split_at_gutters(indices, text_height)
        columns = [first]
        for group in others:
            is_text = self.is_running[columns[-1]].any() and self.is_running[group].any()
            if is_text or self._are_independent_blocks(columns[-1], group):
                columns.append(group)
            else:
                columns[-1] = np.concatenate([columns[-1], group])
        return columns

    def _are_independent_blocks(self, first: np.ndarray, second: np.ndarray) -> bool:
        if min(self.is_in_block[first].mean(), self.is_in_block[second].mean()) <= 0.5:
            return False
        shorter, longer = sorted([first, second], key=len)
        rows = np.concatenate([[-np.inf], np.sort(self.lines.center_y[longer]), [np.inf]])
        ys = self.lines.center_y[shorter]
        next_rows = np.searchsorted(rows, ys)
        offsets = np.minimum(rows[next_rows] - ys, ys - rows[next_rows - 1])
        is_aligned = offsets < TABLE_MAX_ROW_OFFSET * self.lines.text_height[shorter]
        is_beside = ys.min() < rows[-2] and ys.max() > rows[1]
        return bool(is_beside and is_aligned.mean() < TABLE_MIN_ALIGNED_FRACTION)

    def _split_regions(self, indices: np.ndarray, text_height: float) -> list[np.ndarray]:
        """Separate each multi-column region from the titles and captions that span its columns."""
        bands = _split_at_gaps(indices, self.tops, self.bottoms, 0)

        def has_gutter(start: int, stop: int) -> bool:
            return self._has_gutter(np.concatenate(bands[start:stop]), text_height)

        cuts = [0]
        start = 0
        while start < len(bands):
            stop = min(start + 2, len(bands))
            if not has_gutter(start, stop):
                start += 1
                continue
            step = len(bands)
            while step := step // 2:  # A binary search: adding a band never opens a gutter.
                while stop + step <= len(bands) and has_gutter(start, stop + step):
                    stop += step
            while start > cuts[-1] and has_gutter(start - 1, stop):
                start -= 1
            cuts += [start, stop]
            start = stop
        return [np.concatenate(bands[a:b]) for a, b in pairwise(sorted({*cuts, len(bands)}))]

    def _sort_by_rows(self, indices: np.ndarray) -> list[int]:
        lines = self.lines
        rows: list[list[int]] = []
        for index in sorted(indices.tolist(), key=lines.center_y.__getitem__):
            if rows:
                row_start = rows[-1][0]
                offset = lines.center_y[index] - lines.center_y[row_start]
                text_height = min(lines.text_height[index], lines.text_height[row_start])
                if offset < MAX_ROW_OFFSET * text_height:
                    rows[-1].append(index)
                    continue
            rows.append([index])
        return [index for row in rows for index in sorted(row, key=lines.left.__getitem__)]
