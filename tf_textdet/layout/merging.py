"""The polygon of a text line or a block, from the polygons of its words."""

import cv2
import numpy as np
import shapely

from tf_textdet.geometry.polygons import estimate_text_height, orient_clockwise, to_shapely_polygons

# A line is straight, and gets its convex hull, if the hull's mean height is at most this many
# times the height of its tallest word.
STRAIGHT_MAX_HEIGHT_RATIO = 1.05
# In text heights:
BRIDGE_DEPTH = 0.7  # How far the bridge between two words extends into each.
BLOCK_BRIDGE_DEPTH = 1.0  # Likewise, between two lines.
SIMPLIFY_TOLERANCE = 0.03


def _to_geometries(polygons: list[np.ndarray]) -> np.ndarray:
    return shapely.make_valid(to_shapely_polygons(polygons))


def _bridge_geometries(geometries: np.ndarray, depths: np.ndarray | float) -> np.ndarray:
    """Return the convex hull of the facing parts of each two consecutive geometries."""
    first, second = geometries[:-1], geometries[1:]
    radii = shapely.distance(first, second) + depths
    first_parts = shapely.intersection(first, shapely.buffer(second, radii, quad_segs=2))
    second_parts = shapely.intersection(second, shapely.buffer(first, radii, quad_segs=2))
    parts = np.stack([first_parts, second_parts], 1)
    return shapely.convex_hull(shapely.geometrycollections(parts))


def _extract_outline(geometry: shapely.Geometry, text_height: float) -> np.ndarray:
    """Return the simplified exterior of `geometry`, or its convex hull if it is disconnected."""
    if not isinstance(geometry, shapely.Polygon):
        geometry = geometry.convex_hull
    outline = shapely.Polygon(geometry.exterior).simplify(SIMPLIFY_TOLERANCE * text_height)
    return orient_clockwise(shapely.get_coordinates(outline)[:-1]).astype(np.float32)


def _measure_text_height(polygon: np.ndarray) -> float:
    return max(min(*cv2.minAreaRect(polygon)[1], estimate_text_height(polygon)), 1)


def merge_line_polygons(polygons: list[np.ndarray]) -> np.ndarray:
    """Return the simple, clockwise polygon of a line's (n, 2) float32 words, given in order."""
    if len(polygons) == 1:
        return polygons[0]
    text_heights = np.array([_measure_text_height(polygon) for polygon in polygons])
    hull = cv2.convexHull(np.concatenate(polygons))[:, 0]
    hull_area = cv2.contourArea(hull)
    if not hull_area:
        return polygons[0]
    if hull_area <= STRAIGHT_MAX_HEIGHT_RATIO * text_heights.max() * max(cv2.minAreaRect(hull)[1]):
        return orient_clockwise(hull)
    words = _to_geometries(polygons)
    bridges = _bridge_geometries(words, BRIDGE_DEPTH * text_heights.mean())
    return _extract_outline(shapely.union_all([*words, *bridges]), text_heights.mean())


def merge_block_polygons(polygons: list[np.ndarray]) -> np.ndarray:
    """Return the simple, clockwise polygon of a block's (n, 2) float32 lines, given in order."""
    if len(polygons) == 1:
        return polygons[0]
    text_height = max(_measure_text_height(polygon) for polygon in polygons)
    lines = _to_geometries(polygons)
    bridges = _bridge_geometries(lines, BLOCK_BRIDGE_DEPTH * text_height)
    return _extract_outline(shapely.union_all([*lines, *bridges]), text_height)
