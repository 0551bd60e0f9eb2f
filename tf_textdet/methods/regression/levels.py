"""The levels of the two networks: their map shapes, and the words that are assigned to each."""

import math
from typing import Literal

import numpy as np

NetworkName = Literal["mobile", "paper"]

# Lower and upper text level (area over perimeter). Table 1, and its first three with open ends.
TEXT_LEVEL_BOUNDS: dict[NetworkName, tuple[tuple[float, float], ...]] = {
    "paper": (
        (1.2, 10.0),
        (7.2, 20.0),
        (14.4, 35.2),
        (28.8, 49.0),
        (38.9, 85.4),
        (57.6, 140.8),
        (115.2, 268.8),
    ),
    "mobile": ((0.0, 10.0), (7.2, 20.0), (14.4, math.inf)),
}


def compute_map_sizes(network: NetworkName, input_side: int) -> list[int]:
    """Return each level's cell count along an input side of `input_side` pixels."""
    sizes = [input_side // 8, input_side // 16, input_side // 32]
    if network == "paper":  # Each of the last three levels loses 2 cells to a "valid" convolution.
        sizes += [math.ceil(input_side / 64) - lost_cells for lost_cells in (0, 2, 4, 6)]
    return sizes


def compute_map_shapes(network: NetworkName, shape_hw: tuple[int, int]) -> list[tuple[int, int]]:
    """Return each level's (rows, columns) for an input of `shape_hw`."""
    row_counts, column_counts = (compute_map_sizes(network, side) for side in shape_hw)
    return list(zip(row_counts, column_counts, strict=True))


def compute_cell_centers(
    shape_hw: tuple[int, int], row_count: int, column_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return a level's (cells, 2) centers in row-major order, and a cell's (width, height)."""
    cell_size_wh = np.array([shape_hw[1] / column_count, shape_hw[0] / row_count])
    y, x = np.divmod(np.arange(row_count * column_count), column_count)
    return (np.column_stack([x, y]) + 0.5) * cell_size_wh, cell_size_wh


def split_levels(
    cells: np.ndarray, network: NetworkName, shape_hw: tuple[int, int]
) -> list[np.ndarray]:
    """Split (cells, channels) values into one (rows, columns, channels) map per level."""
    map_shapes = compute_map_shapes(network, shape_hw)
    levels = np.split(cells, np.cumsum([rows * columns for rows, columns in map_shapes])[:-1])
    return [level.reshape(*shape, -1) for level, shape in zip(levels, map_shapes, strict=True)]
