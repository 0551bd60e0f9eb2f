from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from support.helpers import create_training_sample, rasterize_sidelines

from tf_textdet.data.augmentation.config import AugmentationSection
from tf_textdet.data.augmentation.geometric import sample_random_crop
from tf_textdet.data.augmentation.mosaic import build_mosaic
from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.geometry.polygons import create_box
from tf_textdet.geometry.raster import fill_polygon, to_fixed_point
from tf_textdet.geometry.sidelines import to_sidelines
from tf_textdet.methods.regression.config import RegressionConfig

DENSE_CELL_WEIGHT = (4 / 16) ** 0.75


@pytest.mark.parametrize("cells_per_side", [2, 3])
def test_labels_end_at_cell_boundaries(cells_per_side):
    rng = np.random.default_rng(0)
    image = np.zeros((300, 500, 3), np.uint8)
    image[130:170, 100:400] = 255
    source = TrainingSample(image, to_sidelines(create_box(100, 130, 400, 170), 6)[None], [])
    options = AugmentationSection(colour=0, degrade=0, near_word=0.5, any_rotation=0.5)
    sample_cell = partial(sample_random_crop, source, 1, options, rng)
    covered_fractions = []  # Below 1: a label ends where its center line meets a boundary.
    for _ in range(10):
        mosaic = build_mosaic(sample_cell, 480, cells_per_side, rng)
        text_mask = mosaic.image[..., 0] > 127
        label_mask = rasterize_sidelines(mosaic.sidelines, (480, 480))
        assert text_mask[label_mask].mean() > 0.9
        covered_mask = label_mask.astype(np.uint8)
        for polygon in mosaic.ignore_regions:
            fill_polygon(covered_mask, to_fixed_point(polygon, 1), 1)
        covered_fractions.append(covered_mask[text_mask].mean())
    assert np.mean(covered_fractions) > 0.9


@pytest.fixture
def mosaic():
    """A mosaic with 16 words in its top left cell, 4 in the cell below, and no others."""
    words = [create_box(2, y, 50, y + 3) for y in range(0, 64, 4)]
    cell_words = iter([words, words[:4], [], []])

    def sample_cell(size_wh):
        return create_training_sample(next(cell_words), size_wh[::-1])

    return build_mosaic(sample_cell, 256, 2, np.random.default_rng(0))


def test_dense_cell_has_lower_loss_weight(mosaic):
    assert mosaic.loss_weight[0, 0] == pytest.approx(DENSE_CELL_WEIGHT)
    assert mosaic.loss_weight[-1, 0] == 1


@pytest.mark.parametrize(("output_name", "weight_channel"), [("cells", 1), ("maps", 5)])
def test_loss_weight_scales_targets(mosaic, output_name, weight_channel):
    method = RegressionConfig(skeleton_weight=1)
    weighted = method.build_targets(mosaic)[output_name]
    unweighted = method.build_targets(replace(mosaic, loss_weight=None))[output_name]
    ratios = (weighted[..., weight_channel] / unweighted[..., weight_channel]).ravel()
    assert ratios[[0, -1]] == pytest.approx([DENSE_CELL_WEIGHT, 1], 0.01)
