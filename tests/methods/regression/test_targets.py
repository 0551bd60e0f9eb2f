import numpy as np
import pytest
from support.helpers import create_training_sample

from tf_textdet.geometry.polygons import create_box
from tf_textdet.methods.regression.levels import compute_map_sizes, split_levels
from tf_textdet.methods.regression.targets import OFFSETS, POSITIVE, build_targets


def test_map_sizes_match_table_1():
    assert compute_map_sizes("paper", 512) == [64, 32, 16, 8, 6, 4, 2]


@pytest.mark.parametrize(
    ("height", "expected_levels"), [(14, [0]), (24, [0, 1]), (44, [1, 2]), (100, [3, 4])]
)
def test_words_are_assigned_by_text_level(height, expected_levels):
    word = create_box(30, 200, 30 + 4 * height, 200 + height)  # Its text level is 0.4 * height.

    targets = build_targets(create_training_sample([word], (512, 512)), network="paper")

    level_maps = split_levels(targets, "paper", (512, 512))
    levels = [level for level, cells in enumerate(level_maps) if cells[..., POSITIVE].any()]
    assert levels == expected_levels


@pytest.fixture(scope="module")
def first_level():
    """The stride-8 targets of a box whose label starts at its bottom right corner."""
    sample = create_training_sample([create_box(17, 10, 64, 22)[[2, 3, 0, 1]]])
    targets = build_targets(sample, vertex_count=4, balance=False)
    return split_levels(targets, "mobile", (320, 320))[0]


def test_positive_cells_lie_inside_word(first_level):
    expected_cells = [[row, column] for row in (1, 2) for column in range(2, 8)]
    assert np.argwhere(first_level[..., POSITIVE]).tolist() == expected_cells


def test_offsets_are_in_cells_from_top_left_corner(first_level):
    assert first_level[1, 2, OFFSETS:] * 8 == pytest.approx([-3, -2, 44, -2, 44, 10, -3, 10])
