"""Merging the detections of a coarser and a finer inference pass."""

import numpy as np
import shapely

from tf_textdet.detections import Detections
from tf_textdet.geometry.overlap import compute_overlaps
from tf_textdet.geometry.polygons import to_shapely_polygons
from tf_textdet.inference.postprocessing import (
    concatenate_detections,
    estimate_text_heights,
    select_uncovered,
)

DUPLICATE_COVERAGE = 0.35  # A detection that a preferred pass covers this much is dropped.

# A coarse detection is a paragraph if it contains several much lower words that cover part of it.
MIN_CONTAINMENT = 0.5  # Of such a word's area.
MAX_LINE_HEIGHT_RATIO = 0.55  # Of such a word's height to that of the coarse detection.
MIN_PARAGRAPH_WORD_COUNT = 2
MIN_PARAGRAPH_COVERAGE = 0.15


def _drop_paragraphs(coarse: Detections, fine: Detections) -> Detections:
    """Drop each of `coarse` that covers several lines of `fine`, rather than fragments of one."""
    if not coarse or len(fine) < MIN_PARAGRAPH_WORD_COUNT:
        return coarse
    coarse_geometries = to_shapely_polygons(coarse.polygons)
    fine_geometries = to_shapely_polygons(fine.polygons)
    pairs = compute_overlaps(coarse_geometries, fine_geometries)
    is_contained = pairs.area > MIN_CONTAINMENT * shapely.area(fine_geometries[pairs.second])
    max_heights = MAX_LINE_HEIGHT_RATIO * estimate_text_heights(coarse[pairs.first])
    pairs = pairs.select(is_contained & (estimate_text_heights(fine[pairs.second]) < max_heights))
    word_counts = np.bincount(pairs.first, minlength=len(coarse))
    coverage = np.bincount(pairs.first, pairs.area, len(coarse)) / shapely.area(coarse_geometries)
    return coarse[(word_counts < MIN_PARAGRAPH_WORD_COUNT) | (coverage < MIN_PARAGRAPH_COVERAGE)]


def _add_uncovered(preferred: Detections, others: Detections) -> Detections:
    """Return all of `preferred`, and those of `others` that do not duplicate them."""
    additions = select_uncovered(others, preferred, DUPLICATE_COVERAGE)
    return concatenate_detections(preferred, additions)


def merge_preferring_coarse(coarse: Detections, fine: Detections) -> Detections:
    """Merge two passes. A coarse word replaces its fragments, but never several lines."""
    return _add_uncovered(_drop_paragraphs(coarse, fine), fine)


def merge_preferring_fine(coarse: Detections, fine: Detections) -> Detections:
    """Merge two passes. A coarse word is kept only where `fine` has neither it nor lines in it."""
    uncovered = select_uncovered(coarse, fine, DUPLICATE_COVERAGE)
    return concatenate_detections(fine, _drop_paragraphs(uncovered, fine))
