"""Training images made of several crops.

The network's receptive field is several hundred pixels wide, so in a small crop every output
depends on the zero padding, as few do in a photo. A mosaic has a photo's size and the variety of a
batch of crops.
"""

from collections.abc import Callable
from itertools import pairwise, product

import numpy as np

from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.geometry.sidelines import clip_sidelines, sidelines_to_polygons

_MAX_BOUNDARY_SHIFT = 0.4  # In cell sides. The larger cells hold large words uncut.
# A cell with more words has a lower loss weight, or synthetic pages would outweigh the photos.
_MAX_FULL_WEIGHT_WORDS = 4
_WEIGHT_EXPONENT = 0.75


def _sample_cell_boundaries(side: int, cells_per_side: int, rng: np.random.Generator) -> list[int]:
    shifts = rng.uniform(-_MAX_BOUNDARY_SHIFT, _MAX_BOUNDARY_SHIFT, cells_per_side - 1)
    positions = np.arange(1, cells_per_side) + shifts
    return [0, *(positions * side / cells_per_side).astype(int).tolist(), side]


def build_mosaic(
    sample_cell: Callable[[tuple[int, int]], TrainingSample],
    side: int,
    cells_per_side: int,
    rng: np.random.Generator,
) -> TrainingSample:
    """Return a square grid of crops.

    A word that a cell boundary cuts is labeled as far as it is visible, or becomes an ignore
    region if little of it is.

    Args:
        sample_cell: Returns a crop of the given (width, height).
        side: The mosaic's side, in pixels.
        cells_per_side: The number of rows and of columns. With 1, the result is a single crop.
        rng: Chooses the cell boundaries.
    """
    if cells_per_side == 1:
        return sample_cell((side, side))
    image = np.empty((side, side, 3), np.uint8)
    loss_weight = np.empty((side, side), np.float32)
    sidelines = []
    ignore_regions = []
    columns = pairwise(_sample_cell_boundaries(side, cells_per_side, rng))
    rows = pairwise(_sample_cell_boundaries(side, cells_per_side, rng))
    for (left, right), (top, bottom) in product(columns, rows):
        size_wh = (right - left, bottom - top)
        origin = (left, top)
        cell = sample_cell(size_wh)
        image[top:bottom, left:right] = cell.image
        clipped_sidelines, is_labeled = clip_sidelines(cell.sidelines, size_wh)
        sidelines.append(clipped_sidelines[is_labeled].clip(0, size_wh) + origin)
        word_ratio = _MAX_FULL_WEIGHT_WORDS / max(is_labeled.sum(), _MAX_FULL_WEIGHT_WORDS)
        loss_weight[top:bottom, left:right] = word_ratio**_WEIGHT_EXPONENT
        for polygon in (*cell.ignore_regions, *sidelines_to_polygons(cell.sidelines[~is_labeled])):
            clipped_polygon = polygon.clip(0, size_wh)
            if np.ptp(clipped_polygon, axis=0).all():
                ignore_regions.append(clipped_polygon + origin)
    return TrainingSample(image, np.concatenate(sidelines), ignore_regions, loss_weight)
