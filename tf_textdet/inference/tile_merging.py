"""Merging the detections of overlapping tiles, so that no word is lost, truncated or duplicated."""

import numpy as np
import shapely

from tf_textdet.detections import Detections
from tf_textdet.geometry.overlap import apply_polygon_nms, compute_overlaps
from tf_textdet.geometry.polygons import to_shapely_polygons
from tf_textdet.geometry.simplify import SIMPLIFY_TOLERANCE_RATIO, simplify_polygon
from tf_textdet.inference.postprocessing import (
    clip_to_image,
    concatenate_detections,
    estimate_text_heights,
    select_uncovered,
)

# A detection nearer to its tile's boundary than either distance may continue beyond it.
MIN_BOUNDARY_DISTANCE = 12  # In pixels.
MIN_BOUNDARY_DISTANCE_RATIO = 0.3  # In text heights.

NMS_MAX_IOU = 0.5
NMS_MAX_CONTAINMENT = 0.6
DUPLICATE_COVERAGE = 0.6  # A detection covered this much by more complete ones is dropped.
LOW_CONFIDENCE_DUPLICATE_COVERAGE = 0.2
MIN_FRAGMENT_OVERLAP = 0.5  # The area that two fragments of a word share, in squared text heights.


def _merge_fragments(fragments: Detections) -> Detections:
    """Replace each group of overlapping fragments with its union and its highest score."""
    geometries = to_shapely_polygons(fragments.polygons)
    text_heights = estimate_text_heights(fragments)
    overlaps = compute_overlaps(geometries)
    min_heights = np.minimum(text_heights[overlaps.first], text_heights[overlaps.second])
    links = overlaps.select(overlaps.area > MIN_FRAGMENT_OVERLAP * min_heights**2)
    group_labels = np.arange(len(geometries))
    for first, second in zip(links.first, links.second, strict=True):
        group_labels[group_labels == group_labels[second]] = group_labels[first]

    polygons = []
    scores = []
    for label in np.unique(group_labels):
        is_member = group_labels == label
        union = max(shapely.get_parts(shapely.union_all(geometries[is_member])), key=shapely.area)
        contour = shapely.get_coordinates(union.exterior)[:-1].astype(np.float32)
        tolerance = SIMPLIFY_TOLERANCE_RATIO * text_heights[is_member].max()
        polygons.append(simplify_polygon(contour, tolerance))
        scores.append(fragments.scores[is_member].max())
    return fragments.with_polygons(polygons, np.array(scores))


def merge_tiles(
    detections: Detections, boundary_distances: np.ndarray, min_score: float
) -> Detections:
    """Keep one detection per word, and merge the fragments of words that no tile contains.

    Args:
        detections: The detections of all tiles, in image coordinates.
        boundary_distances: (words,) distances to the nearest interior boundary of each one's tile.
        min_score: A detection scored at or below this is kept only as a fragment of a word that
            another tile scores higher.

    Returns:
        The complete words, followed by the merged ones.
    """
    # Among the duplicates of a word, the one farthest from its tile's boundary is the best.
    order = np.argsort(-boundary_distances, kind="stable")
    detections = detections[order]
    is_truncated = boundary_distances[order] < np.maximum(
        MIN_BOUNDARY_DISTANCE, MIN_BOUNDARY_DISTANCE_RATIO * estimate_text_heights(detections)
    )
    is_confident = detections.scores > min_score

    complete = detections[is_confident & ~is_truncated]
    geometries = to_shapely_polygons(complete.polygons)
    complete = complete[apply_polygon_nms(geometries, NMS_MAX_IOU, NMS_MAX_CONTAINMENT)]

    fragments = concatenate_detections(
        select_uncovered(detections[is_confident & is_truncated], complete, DUPLICATE_COVERAGE),
        select_uncovered(detections[~is_confident], complete, LOW_CONFIDENCE_DUPLICATE_COVERAGE),
    )
    merged = _merge_fragments(fragments)
    merged = clip_to_image(merged[merged.scores > min_score])
    return concatenate_detections(select_uncovered(complete, merged, DUPLICATE_COVERAGE), merged)
