"""The IoU, TIoU, DetEval and coverage protocols. docs/evaluation.md defines them."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import shapely

from tf_textdet.evaluation.deteval import evaluate_deteval
from tf_textdet.evaluation.matching import ImageComparison, MatchCounts
from tf_textdet.geometry.overlap import compute_coverage

TIOU_TOLERANCE = 0.01  # An error up to this fraction of the area is not penalized.

# The coverage protocol.
MIN_FRACTION_ON_TEXT = 0.3  # Of a detection, for it to be correct.
MIN_FRACTION_ON_SCORED_WORDS = 0.1  # Of a correct detection, for it to be counted.
MIN_WORD_COVERAGE = 0.7  # Of a word by correct detections, for it to be recalled.


def evaluate_iou(comparison: ImageComparison, min_score: float = -np.inf) -> MatchCounts:
    """Score one image by the ICDAR 2015 protocol, using the detections above `min_score`."""
    match_count = len(comparison.find_matches(min_score))
    return comparison.build_counts(match_count, match_count, min_score)


def _compute_tiou_weight(error_fraction: float) -> float:
    return 1 if error_fraction <= TIOU_TOLERANCE else 1 - error_fraction


def _compute_outlier_area(
    comparison: ImageComparison, word_index: int, detection_index: int, overlapping: list[int]
) -> float:
    """Return the detection's area inside the `overlapping` ground truth but outside its word."""
    other_indices = [index for index in overlapping if index != word_index]
    if not other_indices:
        return 0.0
    shapes = comparison.ground_truth_shapes
    outliers = shapely.union_all(shapes[other_indices]).difference(shapes[word_index])
    return comparison.predicted_shapes[detection_index].intersection(outliers).area


def evaluate_tiou(comparison: ImageComparison) -> MatchCounts:
    """Score one image by tightness-aware IoU (Liu et al. 2019).

    A match of word G and detection D adds IoU * (1 - C / area(G)) to recall, where C is the area
    of G outside D, and IoU * (1 - O / area(D)) to precision, where O is the outlier area.
    """
    words_by_detection = defaultdict(list)
    for word_index, detection_index, _ in zip(*comparison.all_pairs, strict=True):
        words_by_detection[detection_index].append(word_index)
    recall_credit = 0.0
    precision_credit = 0.0
    for pair_index in comparison.find_matches():
        word_index, detection_index, area = (values[pair_index] for values in comparison.pairs)
        iou = comparison.iou[pair_index]
        uncovered_fraction = 1 - area / comparison.ground_truth_areas[word_index]
        recall_credit += iou * _compute_tiou_weight(uncovered_fraction)
        outlier_area = _compute_outlier_area(
            comparison, word_index, detection_index, words_by_detection[detection_index]
        )
        outlier_fraction = outlier_area / comparison.predicted_areas[detection_index]
        precision_credit += iou * _compute_tiou_weight(outlier_fraction)
    return comparison.build_counts(recall_credit, precision_credit)


def evaluate_coverage(comparison: ImageComparison) -> MatchCounts:
    """Score one image by covered area, however the text is divided into words and lines."""
    detections = comparison.predicted_shapes[comparison.is_counted]
    words = comparison.ground_truth_shapes[comparison.is_scored]
    fractions_on_text = compute_coverage(detections, comparison.ground_truth_shapes)
    is_on_text = fractions_on_text >= MIN_FRACTION_ON_TEXT
    is_ignored = is_on_text & (compute_coverage(detections, words) < MIN_FRACTION_ON_SCORED_WORDS)
    is_correct = is_on_text & ~is_ignored
    is_recalled = compute_coverage(words, detections[is_correct]) >= MIN_WORD_COVERAGE
    return MatchCounts(
        len(words), int((~is_ignored).sum()), int(is_recalled.sum()), int(is_correct.sum())
    )


PROTOCOLS: dict[str, Callable[[ImageComparison], MatchCounts]] = {
    "iou": evaluate_iou,
    "deteval": evaluate_deteval,
    "tiou": evaluate_tiou,
    "coverage": evaluate_coverage,
}
