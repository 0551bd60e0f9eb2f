"""Overlaps and matches between one image's ground truth and predictions."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np
import shapely

from tf_textdet.data.annotations import TextInstance
from tf_textdet.detections import Detections
from tf_textdet.geometry.overlap import compute_overlaps
from tf_textdet.geometry.polygons import to_shapely_polygons

# Both thresholds are those of the ICDAR 2015 protocol.
MIN_IOU = 0.5
MAX_IGNORED_FRACTION = 0.5  # Of a detection's area, inside one ignore region.


@dataclass(frozen=True)
class MatchCounts:
    """The numerators (credits) and denominators of recall and precision. They add over images."""

    word_count: int = 0
    detection_count: int = 0
    recall_credit: float = 0
    precision_credit: float = 0

    def __add__(self, other: "MatchCounts") -> "MatchCounts":
        return MatchCounts(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def recall(self) -> float:
        return self.recall_credit / self.word_count if self.word_count else 0.0

    @property
    def precision(self) -> float:
        return self.precision_credit / self.detection_count if self.detection_count else 0.0

    @property
    def f_score(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


class ImageComparison:
    """One image's ground truth and predictions, and their overlaps.

    Args:
        ground_truth: The n words and ignore regions, with valid polygons.
        predictions: The m detections, with valid polygons.
        size_wh: The image size, if it is known without opening the image.

    Attributes:
        scores: (m,) detection scores, 1 where a prediction has none.
        is_scored: (n,) bool, false for ignore regions.
        is_counted: (m,) bool, false for detections with over half their area in one ignore region.
        all_pairs: The (ground-truth indices, detection indices, areas) of all intersections.
        pairs: Those of `all_pairs` between a scored word and a counted detection.
        iou: The intersection over union of each of `pairs`.
    """

    def __init__(
        self,
        ground_truth: Sequence[TextInstance],
        predictions: Sequence[TextInstance],
        size_wh: tuple[int, int] | None = None,
    ) -> None:
        self.ground_truth = ground_truth
        self.predictions = predictions
        self.size_wh = size_wh
        self.ground_truth_shapes = to_shapely_polygons([word.polygon for word in ground_truth])
        self.predicted_shapes = to_shapely_polygons([word.polygon for word in predictions])
        self.ground_truth_areas = shapely.area(self.ground_truth_shapes)
        self.predicted_areas = shapely.area(self.predicted_shapes)
        self.scores = np.array([1.0 if word.score is None else word.score for word in predictions])
        self.is_scored = np.array([not word.ignore for word in ground_truth], bool)

        self.all_pairs = compute_overlaps(self.ground_truth_shapes, self.predicted_shapes)
        word_indices, detection_indices, areas = self.all_pairs
        is_inside = areas > MAX_IGNORED_FRACTION * self.predicted_areas[detection_indices]
        self.is_counted = np.ones(len(predictions), bool)
        self.is_counted[detection_indices[is_inside & ~self.is_scored[word_indices]]] = False

        is_eligible = self.is_scored[word_indices] & self.is_counted[detection_indices]
        self.pairs = self.all_pairs.select(is_eligible)
        word_indices, detection_indices, areas = self.pairs
        area_sums = self.ground_truth_areas[word_indices] + self.predicted_areas[detection_indices]
        self.iou = np.minimum(areas / (area_sums - areas), 1)  # Rounding errors can exceed 1.

    def find_matches(self, min_score: float = -np.inf) -> list[int]:
        """Match each word, in order, to the first unmatched detection with IoU above `MIN_IOU`.

        Args:
            min_score: Only detections with a higher score are matched.

        Returns:
            The indices of the matches in `pairs`.
        """
        word_indices, detection_indices, _ = self.pairs
        is_candidate = (self.iou > MIN_IOU) & (self.scores[detection_indices] > min_score)
        matched_words = set()
        matched_detections = set()
        matches = []
        for pair_index in np.flatnonzero(is_candidate).tolist():
            word_index = word_indices[pair_index]
            detection_index = detection_indices[pair_index]
            if word_index not in matched_words and detection_index not in matched_detections:
                matched_words.add(word_index)
                matched_detections.add(detection_index)
                matches.append(pair_index)
        return matches

    def build_counts(
        self, recall_credit: float, precision_credit: float, min_score: float = -np.inf
    ) -> MatchCounts:
        """Combine the credits with the counts of words and of detections above `min_score`."""
        return MatchCounts(
            word_count=int(self.is_scored.sum()),
            detection_count=int((self.is_counted & (self.scores > min_score)).sum()),
            recall_credit=float(recall_credit),
            precision_credit=float(precision_credit),
        )


def to_text_instances(detections: Detections) -> list[TextInstance]:
    """Convert detections to annotations, the form in which saved predictions are also scored."""
    return [TextInstance(polygon, score=score) for polygon, score in detections]
