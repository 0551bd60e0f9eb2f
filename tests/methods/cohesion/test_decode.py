import math

import numpy as np
import pytest
from support.cohesion_maps import SPLIT_WORD_SHAPE_HW, create_split_word_maps
from support.helpers import compare_polygons, create_arc_polygon, create_training_sample

from tf_textdet.data.annotations import TextInstance
from tf_textdet.data.dataset import read_dataset
from tf_textdet.evaluation.matching import ImageComparison, MatchCounts
from tf_textdet.evaluation.protocols import evaluate_iou
from tf_textdet.geometry.polygons import create_box, rotate_points
from tf_textdet.inference.postprocessing import clip_to_image
from tf_textdet.methods.cohesion.channels import MAP_COUNT, SKELETON, UP
from tf_textdet.methods.cohesion.decode import decode_outputs
from tf_textdet.methods.cohesion.targets import build_targets

WORD_LAYOUTS = {
    "horizontal": [create_box(40, 100, 260, 140)],
    "vertical": [create_box(100, 30, 140, 280)],
    "upside down": [create_box(40, 100, 260, 140)[[2, 3, 0, 1]]],
    "square": [create_box(100, 100, 150, 150)],
    "arch": [create_arc_polygon((160, 160), 100, 36, -100, 100)],
    "ring": [create_arc_polygon((160, 160), 100, 36, 20, 340, 16)],
    "touching in a line": [create_box(20, 100, 150, 140), create_box(150, 100, 300, 140)],
    "touching lines": [create_box(20, 100, 300, 130), create_box(20, 130, 300, 160)],
    "touching arcs": [
        create_arc_polygon((160, 160), radius, 30, start_degrees, start_degrees + 80)
        for radius in (80, 110)
        for start_degrees in (-80, 0)
    ],
    **{
        f"{degrees} degrees": [rotate_points(create_box(50, 140, 270, 180), math.radians(degrees))]
        for degrees in (20, 45, 110)
    },
}


def decode_targets(sample, **options):
    maps = build_targets(sample, **options)[..., :MAP_COUNT].astype(np.float32)
    return clip_to_image(decode_outputs({"maps": maps}, sample.image.shape[:2], 0.5)).polygons


@pytest.mark.parametrize("options", [{}, {"stride": 1, "beta": 0.2}], ids=["mobile", "paper"])
@pytest.mark.parametrize("polygons", WORD_LAYOUTS.values(), ids=WORD_LAYOUTS)
def test_decoded_targets_match_words(polygons, options):
    sample = create_training_sample(polygons, point_count=40)

    comparison = compare_polygons(polygons, decode_targets(sample, **options))

    assert evaluate_iou(comparison).f_score == 1
    assert comparison.iou[comparison.find_matches()].min() > 0.85
    assert max(len(word.polygon) for word in comparison.predictions) <= 32


@pytest.mark.slow
@pytest.mark.parametrize("dataset_name", ["totaltext", "icdar2015"])
def test_decoded_targets_match_real_labels(data_directory, dataset_name):
    counts = MatchCounts()
    for image in read_dataset(data_directory / dataset_name / "test").samples:
        words = image.get_repaired_words()
        width, height = image.read_size_wh()
        polygons = [word.polygon for word in words if not word.ignore]
        sample = create_training_sample(polygons, (height + height % 2, width + width % 2))
        predictions = [TextInstance(polygon) for polygon in decode_targets(sample)]
        counts += evaluate_iou(ImageComparison(words, predictions))
    assert counts.f_score >= 0.99


@pytest.fixture
def up_only_outputs():
    """A skeleton of mean probability 0.8, with the up map active both above and below it."""
    maps = np.zeros((40, 60, MAP_COUNT), np.float32)
    maps[18:22, 10:30, SKELETON] = 0.9
    maps[18:22, 30:50, SKELETON] = 0.7
    maps[10:18, 10:50, UP] = 1
    maps[22:30, 10:50, UP] = 1
    return {"maps": maps}


def test_skeleton_grows_only_along_its_directions(up_only_outputs):
    (polygon,) = decode_outputs(up_only_outputs, (40, 60), 0.75).polygons
    assert [*polygon.min(0), *polygon.max(0)] == pytest.approx([10.5, 10.5, 49.5, 21.5])


def test_score_is_mean_skeleton_probability(up_only_outputs):
    assert decode_outputs(up_only_outputs, (40, 60), 0.75).scores == pytest.approx([0.8])


def test_skeleton_below_min_score_is_discarded(up_only_outputs):
    assert decode_outputs(up_only_outputs, (40, 60), 0.81).polygons == []


@pytest.mark.parametrize(
    ("fragment_score", "bridge_score", "faint_threshold", "expected_right_edges"),
    [
        pytest.param(0.6, 0.1, 0.07, [69.5], id="low-confidence fragment"),
        pytest.param(0.2, 0.1, 0.07, [69.5], id="fragment below skeleton_threshold"),
        pytest.param(0.85, 0.1, 0.07, [49.5, 69.5], id="high-confidence neighbor"),
        pytest.param(0.6, 0.05, 0.07, [49.5, 69.5], id="no bridge"),
        pytest.param(0.6, 0.1, None, [49.5, 69.5], id="disabled"),
    ],
)
def test_hysteresis_extends_dominant_skeleton(
    fragment_score, bridge_score, faint_threshold, expected_right_edges
):
    outputs = {"maps": create_split_word_maps(fragment_score, bridge_score)}

    detections = decode_outputs(outputs, SPLIT_WORD_SHAPE_HW, 0.5, 0.3, 0.5, faint_threshold)

    right_edges = [polygon[:, 0].max() for polygon in detections.polygons]
    assert right_edges == pytest.approx(expected_right_edges)
    assert detections.scores[0] == pytest.approx(0.9)
