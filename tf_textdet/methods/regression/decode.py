"""From scores and offsets to polygons: candidate selection, box voting and polygon NMS."""

import cv2
import numpy as np
import shapely

from tf_textdet.detections import Detections
from tf_textdet.geometry.overlap import apply_polygon_nms
from tf_textdet.geometry.polygons import compute_signed_area, to_shapely_polygons
from tf_textdet.geometry.polylines import close_ring, compute_norms, compute_polyline_length
from tf_textdet.geometry.repair import repair_polygon
from tf_textdet.methods.regression import defaults

MIN_CANDIDATE_SCORE = 0.3
"""A candidate's score must exceed this, even if `min_score` is lower."""
PEAK_MARGIN = 0.04
"""A cell is no candidate if an adjacent cell's score is higher by this much."""
MAX_VOTING_DISTANCE = 0.4
"""Candidates merge below this mean distance between their vertices, in text heights."""
VOTING_ROUND_COUNT = 4
VOTING_WEIGHT_EXPONENT = 4
"""A candidate's weight in box voting is its score to this power."""

_HEIGHT_PER_TEXT_LEVEL = 2.5  # Exact for a rectangle with an aspect ratio of 4.
_MIN_TEXT_HEIGHT = 2


def collect_candidates(
    outputs: dict[str, np.ndarray], shape_hw: tuple[int, int], min_score: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the (k, n, 2) polygons and (k,) scores of the near-peak cells above `min_score`."""
    polygons, scores = [], []
    for level in range(len(outputs) // 2):
        score_map = outputs[f"scores{level}"][..., 0]
        offset_map = outputs[f"offsets{level}"]
        is_near_peak = score_map > cv2.dilate(score_map, np.ones((3, 3), np.uint8)) - PEAK_MARGIN
        y, x = np.divmod(np.flatnonzero((score_map > min_score) & is_near_peak), score_map.shape[1])
        cell_size_wh = np.divide(shape_hw[::-1], score_map.shape[::-1])
        centers = np.column_stack([x, y])[:, None] + 0.5
        offsets = offset_map[y, x].reshape(-1, offset_map.shape[-1] // 2, 2)
        polygons.append((offsets + centers) * cell_size_wh)  # The inverse of equation 2
        scores.append(score_map[y, x])
    return np.concatenate(polygons).astype(np.float32), np.concatenate(scores)


def _find_representatives(
    polygons: np.ndarray, text_heights: np.ndarray, bucket_shift: float
) -> np.ndarray:
    """Return the index of each candidate's cluster representative. The input is sorted by score.

    The candidates of one word have nearly the same center. They are hashed into buckets by center
    and size, and each is compared only with its bucket's best, so thousands cost a few sorts.
    """
    octaves = np.floor(np.log2(text_heights) + bucket_shift)
    x, y = np.floor(polygons.mean(1) / 2 ** octaves[:, None] + bucket_shift).T
    bucket_keys = (octaves * 2**16 + y) * 2**16 + x
    _, first_indices, buckets = np.unique(bucket_keys, return_index=True, return_inverse=True)
    best_indices = first_indices[buckets]
    distances = compute_norms(polygons - polygons[best_indices]).mean(1)
    is_close = distances < MAX_VOTING_DISTANCE * text_heights[best_indices]
    return np.where(is_close, best_indices, np.arange(len(polygons)))


def apply_box_voting(polygons: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Replace each cluster of similar candidates by its weighted mean, with its highest score.

    The buckets shift between rounds, so that a cluster on a bucket boundary also merges.

    Args:
        polygons: (k, n, 2) candidates.
        scores: Their (k,) scores.

    Returns:
        The clusters' polygons and scores, by descending score.
    """
    order = np.argsort(-scores, kind="stable")
    polygons = polygons[order]
    scores = scores[order]
    weights = scores.astype(np.float32) ** VOTING_WEIGHT_EXPONENT
    areas = np.abs(compute_signed_area(polygons))
    perimeters = compute_polyline_length(close_ring(polygons)) + 1e-6
    text_heights = np.maximum(_HEIGHT_PER_TEXT_LEVEL * areas / perimeters, _MIN_TEXT_HEIGHT)
    for bucket_shift in np.arange(VOTING_ROUND_COUNT) / VOTING_ROUND_COUNT:
        representatives = _find_representatives(polygons, text_heights, bucket_shift)
        order = np.argsort(representatives, kind="stable")
        kept_indices, cluster_starts = np.unique(representatives[order], return_index=True)
        weighted_sums = np.add.reduceat((polygons * weights[:, None, None])[order], cluster_starts)
        weights = np.add.reduceat(weights[order], cluster_starts)
        polygons = weighted_sums / weights[:, None, None]
        scores = scores[kept_indices]
        text_heights = text_heights[kept_indices]
    return polygons, scores


def merge_candidates(
    candidates: np.ndarray,
    scores: np.ndarray,
    shape_hw: tuple[int, int],
    iou: float = defaults.SUPPRESS_IOU,
    inside: float = defaults.SUPPRESS_INSIDE,
) -> Detections:
    """Reduce candidates to one polygon per word, by box voting and polygon NMS.

    Model files store `iou` and `inside` under these names.

    Args:
        candidates: (k, n, 2) polygons.
        scores: Their (k,) scores.
        shape_hw: The shape of the network's input.
        iou: The IoU threshold of NMS.
        inside: NMS also suppresses when this fraction of the smaller polygon is in the larger.
    """
    height, width = shape_hw
    if not len(scores):
        return Detections.from_unchecked([], scores, width, height)
    candidates, scores = apply_box_voting(candidates, scores)
    polygons = list(candidates)
    geometries = to_shapely_polygons(polygons)
    for index in np.flatnonzero(~shapely.is_valid(geometries)):
        polygons[index] = repair_polygon(polygons[index])[0]
        geometries[index] = shapely.Polygon(polygons[index])
    kept_indices = np.flatnonzero(apply_polygon_nms(geometries, iou, inside))
    return Detections.from_unchecked(polygons, scores, width, height)[kept_indices]


def decode_outputs(
    outputs: dict[str, np.ndarray], shape_hw: tuple[int, int], min_score: float, **options: float
) -> Detections:
    """Decode one image's outputs.

    Args:
        outputs: For each level i, "scores{i}", (rows, columns, 1) probabilities, and "offsets{i}",
            (rows, columns, 2n) vertex offsets in cells.
        shape_hw: The shape of the network's input.
        min_score: A cell's score must exceed this and `MIN_CANDIDATE_SCORE`.
        **options: The `iou` and `inside` of `merge_candidates`.

    Returns:
        The detections, in the pixels of the network's input.
    """
    polygons, scores = collect_candidates(outputs, shape_hw, max(min_score, MIN_CANDIDATE_SCORE))
    return merge_candidates(polygons, scores, shape_hw, **options)
