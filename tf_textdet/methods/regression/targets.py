"""From words to a class and vertex offsets for every cell of every level (section 3.2)."""

from typing import Literal

import numpy as np

from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.geometry.polygons import compute_signed_area
from tf_textdet.geometry.polylines import close_ring, compute_polyline_length, resample_polyline
from tf_textdet.geometry.raster import fill_polygon, to_fixed_point
from tf_textdet.geometry.sidelines import (
    clip_sidelines,
    compute_center_line,
    resample_sidelines,
    sidelines_to_polygons,
)
from tf_textdet.methods.regression import defaults
from tf_textdet.methods.regression.levels import (
    TEXT_LEVEL_BOUNDS,
    NetworkName,
    compute_cell_centers,
    compute_map_shapes,
)

# The channels of the targets. The network predicts a logit, then the offsets.
POSITIVE, WEIGHT, OFFSETS = range(3)
Sampling = Literal["sidelines", "perimeter"]

_UNIT_WEIGHT_CELL_COUNT = 16  # With `balance`, a word with this many cells has weight 1.


def sample_vertices(sidelines: np.ndarray, vertex_count: int, sampling: Sampling) -> np.ndarray:
    """Equation 1: (words, vertex_count, 2) clockwise vertices, from the top left-most corner.

    Four vertices are always the word's corners.
    """
    if sampling == "sidelines" or vertex_count == 4:
        positions = np.linspace(0, 1, vertex_count // 2)[None]
        polygons = sidelines_to_polygons(resample_sidelines(sidelines, positions))
    else:
        rings = close_ring(sidelines_to_polygons(sidelines))
        resampled = [resample_polyline(ring, vertex_count + 1)[:-1] for ring in rings]
        polygons = np.reshape(resampled, (-1, vertex_count, 2))
    corner_indices = np.arange(4) if vertex_count == 4 else np.array([0, vertex_count // 2])
    start_indices = corner_indices[polygons[:, corner_indices].sum(-1).argmin(1)]
    indices = (start_indices[:, None] + np.arange(vertex_count)) % vertex_count
    return np.take_along_axis(polygons, indices[..., None], 1)


def compute_text_levels(polygons: np.ndarray) -> np.ndarray:
    """Return the area over the perimeter of each of (words, n, 2) polygons."""
    perimeters = compute_polyline_length(close_ring(polygons))
    return np.abs(compute_signed_area(polygons)) / (perimeters + 1e-9)


class _CellAssigner:
    """Assigns the cells of a level to the words whose text level is within its bounds."""

    def __init__(self, sidelines: np.ndarray, shape_hw: tuple[int, int]) -> None:
        polygons = sidelines_to_polygons(sidelines)
        self._shape_hw = shape_hw
        self._text_levels = compute_text_levels(polygons)
        self._fixed_point_polygons = to_fixed_point(polygons, 1)
        self._midpoints = compute_center_line(resample_sidelines(sidelines, np.array([[0.5]])))[
            :, 0
        ]

    def assign_cells(self, bounds: tuple[float, float], map_shape: tuple[int, int]) -> np.ndarray:
        """Return each cell's word index, or -1. Where words overlap, the smallest has the cell."""
        row_count, column_count = map_shape
        centers, cell_size_wh = compute_cell_centers(self._shape_hw, row_count, column_count)
        x, y = centers.astype(int).T
        words = np.flatnonzero((self._text_levels >= bounds[0]) & (self._text_levels <= bounds[1]))
        label_map = np.zeros(self._shape_hw, np.uint16)
        for word in words[np.argsort(-self._text_levels[words])].tolist():
            fill_polygon(label_map, self._fixed_point_polygons[word], word + 1)
        word_indices = label_map[y, x].astype(int) - 1
        # A thin word can contain no cell center. It gets the cell that contains its midpoint.
        unassigned = np.setdiff1d(words, word_indices)
        cells = self._midpoints[unassigned] // cell_size_wh
        columns, rows = np.clip(cells, 0, (column_count - 1, row_count - 1)).astype(int).T
        word_indices[rows * column_count + columns] = unassigned
        return word_indices


def build_targets(
    sample: TrainingSample,
    *,
    network: NetworkName = defaults.NETWORK,
    vertex_count: int = defaults.VERTEX_COUNT,
    sampling: Sampling = defaults.SAMPLING,
    balance: bool = defaults.BALANCE,
) -> np.ndarray:
    """Build one training sample's targets.

    Args:
        sample: The image and its words.
        network: Selects the levels.
        vertex_count: Vertices per polygon.
        sampling: Whether the vertices are evenly spaced on the sidelines or on the perimeter.
        balance: Weight a word's cells by the inverse square root of their count.

    Returns:
        (cells, 2 + 2 * vertex_count) float32 targets, level by level and in row-major order.
    """
    shape_hw = sample.image.shape[0], sample.image.shape[1]
    sidelines, is_visible = clip_sidelines(sample.sidelines, shape_hw[::-1])
    ignore_mask = np.zeros(shape_hw, np.uint8)
    for polygon in [*sample.ignore_regions, *sidelines_to_polygons(sample.sidelines[~is_visible])]:
        fill_polygon(ignore_mask, to_fixed_point(polygon, 1), 1)
    polygons = sample_vertices(sidelines[is_visible], vertex_count, sampling)
    assigner = _CellAssigner(sidelines[is_visible], shape_hw)

    level_targets = []
    map_shapes = compute_map_shapes(network, shape_hw)
    for bounds, map_shape in zip(TEXT_LEVEL_BOUNDS[network], map_shapes, strict=True):
        centers, cell_size_wh = compute_cell_centers(shape_hw, *map_shape)
        x, y = centers.astype(int).T
        word_indices = assigner.assign_cells(bounds, map_shape)
        positives = np.flatnonzero(word_indices >= 0)
        words = word_indices[positives]

        targets = np.zeros((len(centers), OFFSETS + 2 * vertex_count), np.float32)
        targets[positives, POSITIVE] = 1
        targets[:, WEIGHT] = 1 - ignore_mask[y, x]
        cell_counts = np.bincount(words)[words]
        targets[positives, WEIGHT] = (
            np.sqrt(_UNIT_WEIGHT_CELL_COUNT / cell_counts) if balance else 1
        )
        if sample.loss_weight is not None:
            targets[:, WEIGHT] *= sample.loss_weight[y, x]
        offsets = (polygons[words] - centers[positives, None]) / cell_size_wh  # Equation 2
        targets[positives, OFFSETS:] = offsets.reshape(-1, 2 * vertex_count)
        level_targets.append(targets)
    return np.concatenate(level_targets)
