"""Simplifying dense contours to polygons with few vertices."""

import cv2
import numpy as np

MAX_VERTEX_COUNT = 32
TOLERANCE_GROWTH_FACTOR = 1.5
SIMPLIFY_TOLERANCE_RATIO = 0.04  # In text heights.
MIN_SIMPLIFY_TOLERANCE = 0.5  # In pixels.
SMOOTHING_RADIUS_RATIO = 0.15  # In text heights.
# A contour that fills this much of its rectangle, or has fewer points, becomes a rectangle.
RECTANGLE_MIN_FILL_RATIO = 0.86
MIN_CONTOUR_POINT_COUNT = 8


def simplify_polygon(contour: np.ndarray, tolerance: float) -> np.ndarray:
    """Simplify a contour with the Douglas-Peucker algorithm.

    Args:
        contour: (n, 2) float32 points.
        tolerance: The maximum deviation in pixels. It is raised if too many vertices remain.

    Returns:
        A polygon with 4 to `MAX_VERTEX_COUNT` vertices.
    """
    while len(points := cv2.approxPolyDP(contour, tolerance, closed=True)[:, 0]) > MAX_VERTEX_COUNT:
        tolerance *= TOLERANCE_GROWTH_FACTOR
    return points if len(points) >= 4 else cv2.boxPoints(cv2.minAreaRect(contour))


def smooth_contour(contour: np.ndarray) -> np.ndarray:
    """Convert (n, 2) adjacent boundary pixels to a polygon, or a rectangle if it is nearly one."""
    points = contour.astype(np.float32)
    area = cv2.contourArea(points)
    center, (width, height), angle = cv2.minAreaRect(points)
    if len(points) < MIN_CONTOUR_POINT_COUNT or area >= RECTANGLE_MIN_FILL_RATIO * width * height:
        # The enclosing rectangle touches the outermost points. Remove half of its excess area.
        excess = (width * height - area) / (2 * (width + height) + 1e-6)
        return cv2.boxPoints((center, (width - excess, height - excess), angle))
    text_height = 2 * area / len(points)
    radius = min(int(SMOOTHING_RADIUS_RATIO * text_height) + 1, len(points) // 4)
    wrapped = np.concatenate([points[-radius:], points, points[:radius]])
    smoothed = cv2.blur(wrapped, (1, 2 * radius + 1))[radius:-radius]
    tolerance = max(MIN_SIMPLIFY_TOLERANCE, SIMPLIFY_TOLERANCE_RATIO * text_height)
    return simplify_polygon(smoothed, tolerance)
