"""Classifying the errors of the IoU protocol."""

from typing import NamedTuple

import numpy as np

from tf_textdet.evaluation.matching import ImageComparison

# Coverage is the fraction of a word's area that lies inside a detection.
MERGED_MIN_COVERAGE = 0.4
MISSED_MAX_COVERAGE = 0.2
FRAGMENT_MIN_COVERAGE = 0.1
FRAGMENT_MIN_INSIDE_FRACTION = 0.5  # Of the detection's area.

ERROR_TYPES = {
    "merged": "the word lies inside a detection that also covers other words",
    "split": "two or more detections cover the word",
    "localization": "the word has one detection, which is too large or too small",
    "missed": f"less than {MISSED_MAX_COVERAGE:.0%} of the word's area is detected",
}


class ErrorAnalysis(NamedTuple):
    """The outcome of each polygon of one image.

    Attributes:
        word_outcomes: Per ground-truth polygon, "matched", "ignored" or a key of `ERROR_TYPES`.
        detection_outcomes: Per prediction, "matched", "ignored" or "false".
    """

    word_outcomes: list[str]
    detection_outcomes: list[str]

    @property
    def false_negative_count(self) -> int:
        return sum(outcome in ERROR_TYPES for outcome in self.word_outcomes)

    @property
    def false_positive_count(self) -> int:
        return self.detection_outcomes.count("false")

    @property
    def error_count(self) -> int:
        return self.false_negative_count + self.false_positive_count


def classify_errors(comparison: ImageComparison) -> ErrorAnalysis:
    """Return the outcome of each ground-truth polygon and each prediction."""
    word_indices, detection_indices, areas = comparison.pairs
    word_count = len(comparison.ground_truth)
    detection_count = len(comparison.predictions)
    matches = comparison.find_matches()

    def sum_per_word(pair_values: np.ndarray) -> np.ndarray:
        return np.bincount(word_indices, pair_values, word_count)

    coverage = areas / comparison.ground_truth_areas[word_indices]
    covers_word = coverage > MERGED_MIN_COVERAGE
    covers_several_words = np.bincount(detection_indices, covers_word, detection_count) > 1
    min_inside_areas = FRAGMENT_MIN_INSIDE_FRACTION * comparison.predicted_areas[detection_indices]
    is_fragment = (coverage > FRAGMENT_MIN_COVERAGE) & (areas > min_inside_areas)
    conditions = {  # The first true condition decides.
        "ignored": ~comparison.is_scored,
        "matched": np.isin(np.arange(word_count), word_indices[matches]),
        "merged": sum_per_word(covers_word & covers_several_words[detection_indices]) > 0,
        "missed": sum_per_word(coverage) < MISSED_MAX_COVERAGE,
        "split": sum_per_word(is_fragment) > 1,
    }
    word_outcomes = np.select(list(conditions.values()), list(conditions), "localization")
    is_matched = np.isin(np.arange(detection_count), detection_indices[matches])
    detection_outcomes = np.select(
        [~comparison.is_counted, is_matched], ["ignored", "matched"], "false"
    )
    return ErrorAnalysis(word_outcomes.tolist(), detection_outcomes.tolist())
