"""Rasterizing text polygons with a margin."""

import numpy as np
import shapely

from tf_textdet.geometry.polygons import estimate_text_height, to_shapely_polygons
from tf_textdet.geometry.raster import fill_polygon, to_fixed_point


def rasterize_text_mask(
    polygons: list[np.ndarray], shape_hw: tuple[int, int], margin: float
) -> np.ndarray:
    """Return the bool mask of (n, 2) polygons, each grown by `margin` times its text height."""
    distances = [margin * estimate_text_height(polygon) for polygon in polygons]
    geometries = shapely.make_valid(to_shapely_polygons(polygons))
    grown = shapely.buffer(geometries, distances, join_style="mitre", mitre_limit=2)
    mask = np.zeros(shape_hw, np.uint8)
    # One call per polygon, because OpenCV leaves the overlap of two polygons in one call empty.
    for ring in shapely.get_exterior_ring(shapely.get_parts(grown[~shapely.is_empty(grown)])):
        fill_polygon(mask, to_fixed_point(shapely.get_coordinates(ring), 1), 1)
    return mask.view(bool)
