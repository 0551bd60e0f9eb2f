"""Converting arbitrary point lists to valid polygons."""

import cv2
import numpy as np
import shapely

from tf_textdet.geometry.polygons import compute_signed_area, orient_clockwise

MIN_AREA = 1.0  # In square pixels. A smaller polygon is degenerate.
BOUNDS_TOLERANCE = 1  # A vertex at most this many pixels outside the image is not clipped.
MIN_VISIBLE_FRACTION = 0.5  # A clipped word must keep more than this fraction of its area.
# Resolving self-intersections exactly takes quadratic time, so larger polygons are rasterized.
MAX_EXACT_REPAIR_POINTS = 64
_RASTER_SIDE = 2048


def _extract_largest_polygon(geometry: shapely.Geometry) -> np.ndarray | None:
    parts = shapely.get_parts(shapely.get_parts(geometry))  # Collections may nest multipolygons.
    areas = shapely.area(parts)
    if not len(parts) or areas.max() < MIN_AREA:
        return None
    return orient_clockwise(shapely.get_coordinates(parts[areas.argmax()].exterior)[:-1])


def _make_valid_geometry(points: np.ndarray) -> shapely.Geometry:
    """Return the region that the (n, 2) ring encloses, as valid polygons."""
    polygon = shapely.Polygon(points)
    if len(points) <= MAX_EXACT_REPAIR_POINTS or polygon.is_valid:
        return shapely.make_valid(polygon)
    origin = points.min(0)
    scale_xy = (_RASTER_SIDE - 1) / np.maximum(np.ptp(points, axis=0), 1)
    mask = np.zeros((_RASTER_SIDE, _RASTER_SIDE), np.uint8)
    cv2.fillPoly(mask, [np.rint((points - origin) * scale_xy).astype(np.int32)], 1)
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    contour = cv2.approxPolyDP(max(contours, key=cv2.contourArea), 1, closed=True)[:, 0]
    if len(contour) < 3:
        return shapely.Polygon()
    # A contour can touch itself but not cross itself, which a zero-width buffer resolves.
    return shapely.Polygon(contour / scale_xy + origin).buffer(0)


def _remove_self_intersections(points: np.ndarray) -> np.ndarray | None:
    region = _make_valid_geometry(points)
    if len(points) % 2 == 0:  # The label may list both sidelines in the same direction.
        half_count = len(points) // 2
        for ring in points, np.roll(points, 1, axis=0):
            reordered = shapely.Polygon(
                np.concatenate([ring[:half_count], ring[half_count:][::-1]])
            )
            if reordered.is_valid and reordered.area > region.area:
                return _extract_largest_polygon(reordered)
    return _extract_largest_polygon(region)


def _create_placeholder_polygon(points: np.ndarray) -> np.ndarray:
    """Return a clockwise polygon that encloses degenerate `points` with a half-pixel margin."""
    hull = shapely.MultiPoint(points).convex_hull.buffer(0.5, cap_style="square")
    return shapely.get_coordinates(hull)[:0:-1]


def _exceeds_bounds(polygon: np.ndarray, size_wh: tuple[int, int]) -> bool:
    upper_bounds = np.add(size_wh, BOUNDS_TOLERANCE)
    return bool((polygon < -BOUNDS_TOLERANCE).any() or (polygon > upper_bounds).any())


def clip_polygon(polygon: np.ndarray, width: float, height: float) -> np.ndarray | None:
    """Return the largest simple, clockwise part of an (n, 2) polygon inside an image, or None."""
    geometry = _make_valid_geometry(polygon)
    return _extract_largest_polygon(geometry.intersection(shapely.box(0, 0, width, height)))


def repair_polygon(
    points: np.ndarray, size_wh: tuple[int, int] | None = None
) -> tuple[np.ndarray, bool, list[str]]:
    """Make a polygon simple and clockwise, and clip it to the image.

    Args:
        points: (n, 2) vertices, n >= 1.
        size_wh: The image size. If None, the polygon is not clipped.

    Returns:
        The (m, 2) polygon, whether it is usable as a word, and the names of the defects found,
        which are keys in the output of `textdet data check --json`. An unusable polygon still
        covers the location of `points`, for use as an ignore region.
    """
    defects = []
    previous_points = points[np.arange(-1, len(points) - 1)]
    distinct_points = points[(points != previous_points).any(axis=1)]
    if len(distinct_points) < 3:
        return _create_placeholder_polygon(points), False, ["under three points"]
    if len(distinct_points) < len(points):
        defects.append("repeated point")

    polygon: np.ndarray | None = distinct_points
    if not shapely.is_valid(shapely.polygons(distinct_points)):
        polygon = _remove_self_intersections(distinct_points)
        if polygon is not None:
            defects.append("self-crossing")
    signed_area = 0.0 if polygon is None else float(compute_signed_area(polygon))
    if polygon is None or abs(signed_area) < MIN_AREA:
        return _create_placeholder_polygon(points), False, [*defects, "no area"]
    if signed_area < 0:
        polygon = orient_clockwise(polygon)
        defects.append("counter-clockwise")

    if not size_wh or not _exceeds_bounds(polygon, size_wh):
        return polygon, True, defects
    defects.append("out of frame")
    clipped = clip_polygon(polygon, *size_wh)
    if clipped is None:
        return polygon, False, defects
    is_usable = bool(compute_signed_area(clipped) > MIN_VISIBLE_FRACTION * abs(signed_area))
    return clipped, is_usable, defects
