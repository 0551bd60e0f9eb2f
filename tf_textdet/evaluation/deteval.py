"""DetEval (Wolf and Jolion 2006), with the thresholds and rounding of Total-Text's script."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tf_textdet.evaluation.matching import ImageComparison, MatchCounts

MIN_AREA_RECALL = 0.7  # The paper's t_r.
MIN_AREA_PRECISION = 0.6  # The paper's t_p.
SPLIT_MERGE_CREDIT = 0.8  # The paper's f_sc.
_RATIO_DECIMALS = 2


class _Matcher:
    """The state of the three matching passes over the word-detection pairs of one image."""

    def __init__(self, comparison: ImageComparison) -> None:
        self.word_indices, self.detection_indices, areas = comparison.pairs
        word_areas = comparison.ground_truth_areas[self.word_indices]
        detection_areas = comparison.predicted_areas[self.detection_indices]
        self.area_recall = (areas / word_areas).round(_RATIO_DECIMALS)  # The paper's sigma.
        self.area_precision = (areas / detection_areas).round(_RATIO_DECIMALS)  # The paper's tau.
        self.is_word_matched = np.zeros(len(comparison.ground_truth), bool)
        self.is_detection_matched = np.zeros(len(comparison.predictions), bool)
        self.recall_credit = 0.0
        self.precision_credit = 0.0

    def match_one_to_one(self) -> None:
        """Match each word that passes both tests. As in the official script, two different
        detections may pass them, and the one that passes the recall test is matched."""
        has_recall = self._keep_unique(self.area_recall > MIN_AREA_RECALL)
        has_precision = self._keep_unique(self.area_precision > MIN_AREA_PRECISION)
        is_match = has_recall & np.isin(self.word_indices, self.word_indices[has_precision])
        pairs = np.flatnonzero(is_match).tolist()
        self._add_match(pairs, len(pairs), len(pairs))

    def match_splits(self) -> None:
        """Match one word to several detections."""
        for pairs in self._iterate_groups(self.word_indices, self.area_recall, self.area_precision):
            if len(pairs) == 1:
                self._match_single_pair(pairs[0])
            elif self.area_recall[pairs].sum() >= MIN_AREA_RECALL:
                self._add_match(pairs, SPLIT_MERGE_CREDIT, SPLIT_MERGE_CREDIT * len(pairs))

    def match_merges(self) -> None:
        """Match several words to one detection."""
        groups = self._iterate_groups(self.detection_indices, self.area_precision, self.area_recall)
        for pairs in groups:
            if len(pairs) == 1:
                self._match_single_pair(pairs[0])
            elif self.area_precision[pairs].sum() >= MIN_AREA_PRECISION:
                self._add_match(pairs, SPLIT_MERGE_CREDIT * len(pairs), SPLIT_MERGE_CREDIT)

    def _keep_unique(self, passes: np.ndarray) -> np.ndarray:
        """Keep the passing pairs whose word and detection are in no other passing pair."""
        word_counts = np.bincount(self.word_indices, passes)[self.word_indices]
        detection_counts = np.bincount(self.detection_indices, passes)[self.detection_indices]
        return passes & (word_counts == 1) & (detection_counts == 1)

    def _iterate_groups(
        self, owner_indices: np.ndarray, owner_ratios: np.ndarray, part_ratios: np.ndarray
    ) -> Iterator[list[int]]:
        """Yield the unmatched pairs of each owner (a word or detection) that overlaps several.

        Args:
            owner_indices: Each pair's word for splits, or its detection for merges.
            owner_ratios: Each pair's intersection over the area of its owner.
            part_ratios: Each pair's intersection over the area of its other polygon.
        """
        groups = defaultdict(list)
        for pair in np.flatnonzero(owner_ratios > 0).tolist():
            groups[owner_indices[pair]].append(pair)
        for _, group in sorted(groups.items()):
            # For merges too, the official script tests each part against t_p and not t_r.
            pairs = [
                pair
                for pair in group
                if self._is_unmatched(pair) and part_ratios[pair] >= MIN_AREA_PRECISION
            ]
            if len(group) > 1 and pairs:
                yield pairs

    def _is_unmatched(self, pair: int) -> bool:
        return not (
            self.is_word_matched[self.word_indices[pair]]
            or self.is_detection_matched[self.detection_indices[pair]]
        )

    def _match_single_pair(self, pair: int) -> None:
        has_recall = self.area_recall[pair] >= MIN_AREA_RECALL
        if has_recall and self.area_precision[pair] >= MIN_AREA_PRECISION:
            self._add_match([pair], 1, 1)

    def _add_match(self, pairs: list[int], recall_credit: float, precision_credit: float) -> None:
        self.is_word_matched[self.word_indices[pairs]] = True
        self.is_detection_matched[self.detection_indices[pairs]] = True
        self.recall_credit += recall_credit
        self.precision_credit += precision_credit


def evaluate_deteval(comparison: ImageComparison) -> MatchCounts:
    """Score one image: one-to-one matches first, then splits, then merges."""
    matcher = _Matcher(comparison)
    matcher.match_one_to_one()
    matcher.match_splits()
    matcher.match_merges()
    return comparison.build_counts(matcher.recall_credit, matcher.precision_credit)
