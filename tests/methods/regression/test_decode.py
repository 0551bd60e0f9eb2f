import numpy as np
import pytest
from support.helpers import (
    compare_polygons,
    compute_f_score,
    create_arc_polygon,
    create_training_sample,
)

from tf_textdet.evaluation.protocols import evaluate_iou
from tf_textdet.geometry.polygons import create_box, rotate_points
from tf_textdet.methods.regression.decode import decode_outputs
from tf_textdet.methods.regression.levels import split_levels
from tf_textdet.methods.regression.targets import OFFSETS, POSITIVE, build_targets


def decode_targets(targets, network, shape_hw):
    outputs = {}
    for level, level_map in enumerate(split_levels(targets, network, shape_hw)):
        outputs[f"scores{level}"] = level_map[..., [POSITIVE]]
        outputs[f"offsets{level}"] = level_map[..., OFFSETS:]
    return decode_outputs(outputs, shape_hw, 0.5).polygons


@pytest.mark.parametrize(("network", "sampling"), [("mobile", "sidelines"), ("paper", "perimeter")])
def test_decoded_targets_match_words(network, sampling):
    words = [
        create_arc_polygon((200, 200), 150, 40, -80, 80),
        create_box(20, 300, 90, 307),
        create_box(20, 307, 90, 330),
        rotate_points(create_box(400, 60, 620, 130), 1.3),
        create_box(100, 380, 560, 500),
    ]
    sample = create_training_sample(words, (512, 640))
    targets = build_targets(sample, network=network, sampling=sampling)

    comparison = compare_polygons(words, decode_targets(targets, network, (512, 640)))

    assert evaluate_iou(comparison).f_score == 1
    assert comparison.iou[comparison.find_matches()].min() > 0.8


def test_noisy_candidates_merge_into_one_polygon_per_word():
    words = [
        create_box(x, y, x + 70, y + 22) for x in range(4, 1200, 80) for y in range(4, 980, 26)
    ]
    targets = build_targets(create_training_sample(words, (1024, 1280)))
    targets[:, OFFSETS:] += np.random.default_rng(0).normal(0, 0.08, targets[:, OFFSETS:].shape)
    assert targets[:, POSITIVE].sum() > 10_000

    polygons = decode_targets(targets, "mobile", (1024, 1280))

    assert compute_f_score(words, polygons) == 1
