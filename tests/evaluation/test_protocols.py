"""Matching, the protocols and error analysis, on boxes given by their (left, right)."""

import numpy as np
import pytest
from support.helpers import compare_polygons

from tf_textdet.data.annotations import TextInstance
from tf_textdet.evaluation.deteval import evaluate_deteval
from tf_textdet.evaluation.error_analysis import classify_errors
from tf_textdet.evaluation.matching import ImageComparison, MatchCounts
from tf_textdet.evaluation.protocols import evaluate_coverage, evaluate_iou, evaluate_tiou
from tf_textdet.geometry.polygons import create_box, rotate_points


def create_boxes(intervals):
    return [create_box(left, 0, right, 10) for left, right in intervals]


@pytest.mark.parametrize(
    ("evaluate", "ground_truth", "predictions", "recall", "precision"),
    [
        (evaluate_iou, [(0, 100)], [(0, 50)], 0, 0),  # The IoU must exceed 0.5.
        (evaluate_iou, [(0, 100)], [(0, 51)], 1, 1),
        (evaluate_iou, [(0, 100)], [(0, 90), (0, 100)], 1, 0.5),
        (evaluate_iou, [(0, 100)], [], 0, 0),
        (evaluate_tiou, [(0, 100)], [(0, 80)], 0.8 * 0.8, 0.8),
        (evaluate_tiou, [(0, 100), (100, 200)], [(0, 125)], 0.8 / 2, 0.8 * 0.8),
        (evaluate_deteval, [(0, 100)], [(0, 71)], 1, 1),
        (evaluate_deteval, [(0, 100)], [(0, 69)], 0, 0),
        (evaluate_deteval, [(0, 100)], [(0, 170)], 0, 0),
        (evaluate_deteval, [(0, 100)], [(0, 40), (50, 100)], 0.8, 0.8),
        (evaluate_deteval, [(0, 40), (50, 100)], [(0, 100)], 0.8, 0.8),
        # An area recall of 0.65 is below MIN_AREA_RECALL, but suffices in a merge.
        (evaluate_deteval, [(0, 40), (50, 100)], [(14, 83)], 0.8, 0.8),
        # One detection passes the recall test, and the other the precision test.
        (evaluate_deteval, [(0, 100)], [(0, 200), (0, 30)], 1, 0.5),
    ],
)
def test_recall_and_precision(evaluate, ground_truth, predictions, recall, precision):
    counts = evaluate(compare_polygons(create_boxes(ground_truth), create_boxes(predictions)))
    assert (counts.recall, counts.precision) == pytest.approx((recall, precision))


def test_overlaps_with_ignore_regions_are_not_summed():
    ignore_regions = [TextInstance(box, ignore=True) for box in create_boxes([(0, 40), (50, 90)])]
    predictions = [TextInstance(box) for box in create_boxes([(0, 70), (0, 90)])]
    assert ImageComparison(ignore_regions, predictions).is_counted.tolist() == [False, True]


def test_classify_errors_assigns_each_error_type():
    ground_truth = create_boxes([(0, 40), (50, 90), (100, 200), (300, 400), (500, 600), (700, 800)])
    predictions = create_boxes([(0, 90), (100, 140), (150, 195), (500, 540), (700, 800)])
    analysis = classify_errors(compare_polygons(ground_truth, predictions))
    assert analysis.word_outcomes == "merged merged split missed localization matched".split()
    assert analysis.detection_outcomes == ["false"] * 4 + ["matched"]


def test_coverage_credits_line_detection_for_each_word():
    words = [create_box(0, 0, 40, 10), create_box(50, 0, 90, 10), create_box(0, 50, 40, 60)]
    detections = [create_box(0, 0, 90, 10), create_box(200, 0, 240, 10)]
    assert evaluate_coverage(compare_polygons(words, detections)) == MatchCounts(3, 2, 2, 1)


def test_tiou_of_perfect_predictions_is_at_most_one():
    for radians in np.linspace(0, 3, 50):
        words = [rotate_points(create_box(0.1, 0.2, 70.3, 20.7), radians)]
        assert 1 - 1e-9 < evaluate_tiou(compare_polygons(words, words)).f_score <= 1
