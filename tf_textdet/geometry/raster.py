"""Rasterizing polygons with subpixel vertices."""

import cv2
import numpy as np

FIXED_POINT_BITS = 4


def to_fixed_point(points: np.ndarray, stride: float | np.ndarray) -> np.ndarray:
    """Convert (..., 2) image coordinates to OpenCV's int32 fixed point on a map with `stride`."""
    map_points = points / stride - 0.5  # In OpenCV, integer coordinates are pixel centers.
    return np.ascontiguousarray(np.rint(map_points * (1 << FIXED_POINT_BITS)), np.int32)


def fill_polygon(canvas: np.ndarray, polygon: np.ndarray, value: float) -> None:
    """Fill an (n, 2) fixed-point polygon in place, including the pixels that its edges cross."""
    cv2.fillPoly(canvas, [polygon], value, cv2.LINE_8, FIXED_POINT_BITS)
