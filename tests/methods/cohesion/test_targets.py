import math

import numpy as np
import pytest
from support.helpers import create_training_sample

from tf_textdet.geometry.polygons import create_box, rotate_points
from tf_textdet.methods.cohesion.channels import MAP_COUNT, WEIGHT
from tf_textdet.methods.cohesion.targets import build_targets


@pytest.mark.parametrize(
    ("degrees", "expected_directions"),
    [(0, [1, 0, 0, 0]), (25, [1, 0, 0, 0]), (45, [1, 0, 0, 1]), (70, [0, 0, 0, 1])],
)
def test_directions_above_skeleton_follow_rotation(degrees, expected_directions):
    angle = math.radians(degrees)
    sample = create_training_sample([rotate_points(create_box(60, 130, 260, 190), angle)])
    x, y = rotate_points(np.array([[160, 138]]), angle, np.array([160, 160]))[0].astype(int)

    targets = build_targets(sample, stride=1)

    assert targets[y, x, :MAP_COUNT].tolist() == [0, *expected_directions]


def test_self_adjusted_weights_follow_equation_10():
    sample = create_training_sample([create_box(0, 0, 100, 20), create_box(0, 100, 150, 140)])

    weights = build_targets(sample, stride=1, self_adjust=True)[..., WEIGHT]

    assert weights[[10, 120, 300], 50] == pytest.approx([2, 2 / 3, 1], 1e-3)


def test_ignore_region_has_zero_weight():
    sample = create_training_sample([], ignore_regions=[create_box(200, 200, 260, 260)])

    weights = build_targets(sample, stride=1)[..., WEIGHT]

    assert weights[230, [230, 50]].tolist() == [0, 1]


def test_gap_weight_applies_only_around_word_ends():
    sample = create_training_sample([create_box(100, 100, 220, 140)])

    plain, weighted = (
        build_targets(sample, stride=1, gap_weight=gap_weight)[120, [95, 160, 225], WEIGHT]
        for gap_weight in (1, 4)
    )

    assert (weighted / plain).tolist() == [4, 1, 4]
