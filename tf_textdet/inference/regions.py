"""Selecting the regions of an image that need a fine-scale pass, and the scale factor of each."""

from typing import NamedTuple

import numpy as np
import shapely

from tf_textdet.detections import Detections
from tf_textdet.geometry.polygons import to_shapely_polygons
from tf_textdet.inference.postprocessing import estimate_text_heights
from tf_textdet.settings import Settings

# Lengths in network input pixels.
REFINE_BELOW_HEIGHT = 24  # A lower candidate is refined, whatever its score.
REFINE_UNCERTAIN_BELOW_HEIGHT = 60  # A finer scale does not help a higher candidate.
TARGET_TEXT_HEIGHT = 32
DENSE_REFINE_BELOW_HEIGHT = 18  # Only regions of lower text may exceed the area budget,
DENSE_TARGET_TEXT_HEIGHT = 24  # and only to reach this height.
REGION_MARGIN = 10
REGION_MARGIN_RATIO = 0.7  # Added to `REGION_MARGIN`, in text heights.

UNCERTAIN_SCORE_MARGIN = 0.12  # A score is uncertain unless it exceeds `min_score` by this.
AREA_BUDGET_RATIO = 0.5  # Of `size` squared, for all scaled regions together.

# Ratios of a region's scale factor to that of the first pass.
MIN_SCALE_RATIO = 1.4
MAX_SCALE_RATIO = 3.4
SKIP_BELOW_SCALE_RATIO = 1.2  # A region that the budget reduces below this is not refined.
MAX_ZOOM_RATIO = 2  # A region's scale factor is at most `max_zoom` times this.


class Region(NamedTuple):
    """An integer box (left, top, right, bottom) in image coordinates, and its scale factor."""

    box: np.ndarray
    scale: float


def select_unreliable(candidates: Detections, scale: float, min_score: float) -> np.ndarray:
    """Return the (words,) mask of the `candidates` that are small or uncertain at `scale`."""
    text_heights = estimate_text_heights(candidates) * scale
    is_uncertain = candidates.scores < min_score + UNCERTAIN_SCORE_MARGIN
    return text_heights < np.where(is_uncertain, REFINE_UNCERTAIN_BELOW_HEIGHT, REFINE_BELOW_HEIGHT)


def _merge_boxes(boxes: np.ndarray) -> np.ndarray:
    """Replace overlapping (n, 4) boxes with their bounding box, until all are disjoint."""
    while True:
        merged = shapely.bounds(shapely.get_parts(shapely.union_all(shapely.box(*boxes.T))))
        if len(merged) == len(boxes):
            return merged
        boxes = merged


def _limit_total_area(scales: np.ndarray, areas: np.ndarray, max_area: float) -> np.ndarray:
    """Reduce `scales` by a common factor, until the scaled `areas` sum to at most `max_area`."""
    return scales * min(np.sqrt(max_area / (areas * scales**2).sum()), 1)


def select_regions(candidates: Detections, scale: float, settings: Settings) -> list[Region]:
    """Group `candidates`, which a pass at `scale` detected, into disjoint regions.

    Each region's scale factor follows from the median text height of its candidates. If the
    regions exceed the area budget, as on a dense page, the scale factors decrease gradually.
    """
    if not candidates:
        return []
    text_heights = estimate_text_heights(candidates)
    word_boxes = shapely.bounds(to_shapely_polygons(candidates.polygons))
    margins = REGION_MARGIN_RATIO * text_heights + REGION_MARGIN / scale
    padded_boxes = (word_boxes + margins[:, None] * (-1, -1, 1, 1)).round()
    boxes = _merge_boxes(padded_boxes.clip(0, (candidates.width, candidates.height) * 2))
    centers = (word_boxes[:, :2] + word_boxes[:, 2:]) / 2
    is_member = ((centers >= boxes[:, None, :2]) & (centers <= boxes[:, None, 2:])).all(2)
    median_heights = np.array([np.median(text_heights[mask]) for mask in is_member])

    areas = (boxes[:, 2:] - boxes[:, :2]).prod(1)
    max_scale = min(MAX_SCALE_RATIO * scale, MAX_ZOOM_RATIO * settings.max_zoom)
    ideal_scales = (TARGET_TEXT_HEIGHT / median_heights).clip(MIN_SCALE_RATIO * scale, max_scale)
    budget_scales = _limit_total_area(ideal_scales, areas, AREA_BUDGET_RATIO * settings.size**2)
    dense_scales = np.minimum(DENSE_TARGET_TEXT_HEIGHT / median_heights, max_scale)
    dense_scales[median_heights * scale >= DENSE_REFINE_BELOW_HEIGHT] = 0
    max_area = max(settings.size**2, candidates.width * candidates.height)
    scales = _limit_total_area(np.maximum(budget_scales, dense_scales), areas, max_area)
    return [
        Region(box, region_scale)
        for box, region_scale in zip(boxes.astype(int), scales.tolist(), strict=True)
        if region_scale > SKIP_BELOW_SCALE_RATIO * scale
    ]
