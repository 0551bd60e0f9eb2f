"""Construction, area and orientation of polygons. Clockwise means as displayed, with y down."""

import numpy as np
import shapely

from tf_textdet.geometry.polylines import close_ring, compute_polyline_length


def create_box(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    """Return the (4, 2) corners of an axis-aligned box, clockwise from the top left."""
    left, right = sorted((left, right))
    top, bottom = sorted((top, bottom))
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def rotate_points(
    points: np.ndarray, radians: float, pivot: np.ndarray | None = None
) -> np.ndarray:
    """Rotate (n, 2) points clockwise about `pivot`, by default their mean."""
    pivot = points.mean(0) if pivot is None else pivot
    cos, sin = np.cos(radians), np.sin(radians)
    return (points - pivot) @ np.array([[cos, sin], [-sin, cos]]) + pivot


def compute_signed_area(polygon: np.ndarray) -> np.ndarray:
    """Return the shoelace areas of (..., n, 2) polygons, positive for clockwise ones."""
    x, y = polygon[..., 0], polygon[..., 1]
    open_sum = (x[..., :-1] * y[..., 1:] - x[..., 1:] * y[..., :-1]).sum(-1)
    return (open_sum + x[..., -1] * y[..., 0] - x[..., 0] * y[..., -1]) / 2


def orient_clockwise(polygon: np.ndarray) -> np.ndarray:
    """Return an (n, 2) polygon with its vertices in clockwise order."""
    return polygon[::-1] if compute_signed_area(polygon) < 0 else polygon


def compute_rectangle_height(area: np.ndarray | float, perimeter: np.ndarray | float) -> np.ndarray:
    """Return the short side of each rectangle with this area and perimeter."""
    semiperimeter = perimeter / 2
    discriminant = np.maximum(semiperimeter * semiperimeter - 4 * area, 0)
    return (semiperimeter - discriminant**0.5) / 2


def estimate_text_height(polygon: np.ndarray) -> float:
    """Return the short side of the rectangle with the area and perimeter of an (n, 2) polygon."""
    perimeter = float(compute_polyline_length(close_ring(polygon)))
    area = abs(float(compute_signed_area(polygon)))
    return float(compute_rectangle_height(area, perimeter))


def to_shapely_polygons(polygons: list[np.ndarray]) -> np.ndarray:
    """Convert (n, 2) arrays with n >= 3 to an array of Shapely polygons, in one vectorized call."""
    if not polygons:
        return np.empty(0, object)
    polygon_indices = np.repeat(np.arange(len(polygons)), [len(polygon) for polygon in polygons])
    rings = shapely.linearrings(np.concatenate(polygons), indices=polygon_indices)
    return np.asarray(shapely.polygons(rings))
