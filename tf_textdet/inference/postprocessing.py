"""Clipping, filtering and concatenating detections."""

import numpy as np
import shapely

from tf_textdet.detections import Detections
from tf_textdet.geometry.overlap import compute_coverage
from tf_textdet.geometry.polygons import (
    compute_rectangle_height,
    orient_clockwise,
    to_shapely_polygons,
)
from tf_textdet.geometry.repair import MIN_AREA, clip_polygon

COORDINATE_DECIMALS = 2


def concatenate_detections(*parts: Detections) -> Detections:
    """Concatenate detections of the same image, in the order given."""
    polygons = [polygon for part in parts for polygon in part.polygons]
    return parts[0].with_polygons(polygons, np.concatenate([part.scores for part in parts]))


def select_uncovered(detections: Detections, others: Detections, max_coverage: float) -> Detections:
    """Select the detections of which `others` cover a fraction below `max_coverage`."""
    if not detections or not others:
        return detections
    coverage = compute_coverage(
        to_shapely_polygons(detections.polygons), to_shapely_polygons(others.polygons)
    )
    return detections[coverage < max_coverage]


def estimate_text_heights(detections: Detections) -> np.ndarray:
    """Return the (words,) text heights in pixels: `estimate_text_height`, vectorized."""
    geometries = to_shapely_polygons(detections.polygons)
    return compute_rectangle_height(shapely.area(geometries), shapely.length(geometries))


def clip_to_image(detections: Detections) -> Detections:
    """Round the polygons and make them simple, clockwise and inside the image.

    Detections with less than `MIN_AREA` inside the image are dropped.
    """
    if not detections:
        return detections
    width, height = detections.width, detections.height
    polygons = [
        polygon.astype(np.float64).round(COORDINATE_DECIMALS) for polygon in detections.polygons
    ]
    geometries = to_shapely_polygons(polygons)
    image_box = shapely.box(0, 0, width, height)
    is_valid_and_inside = shapely.is_valid(geometries) & shapely.covered_by(geometries, image_box)
    kept_polygons = []
    kept_indices = []
    for index, area in enumerate(shapely.area(geometries).tolist()):
        polygon = polygons[index]
        clipped = polygon if is_valid_and_inside[index] else clip_polygon(polygon, width, height)
        if clipped is not None and area >= MIN_AREA:
            kept_polygons.append(orient_clockwise(clipped))
            kept_indices.append(index)
    return detections.with_polygons(kept_polygons, detections.scores[kept_indices])
