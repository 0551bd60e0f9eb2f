"""Bending the plane along a circular arc."""

import cv2
import numpy as np


def map_points_to_arc(points: np.ndarray, radius: float) -> np.ndarray:
    """Bend the x axis around the center (0, `radius`). The origin is a fixed point.

    Args:
        points: (..., 2) points. Those beyond the center are clamped to it, and angles are clamped
            to half a circle in each direction.
        radius: Positive bends the ends of the axis down, and negative bends them up.

    Returns:
        (..., 2) mapped points.
    """
    angles = np.clip(points[..., 0] / radius, -np.pi, np.pi)
    radii = radius * np.maximum(1 - points[..., 1] / radius, 0)
    return np.stack([radii * np.sin(angles), radius - radii * np.cos(angles)], axis=-1)


def compute_inverse_arc_map(
    xs: np.ndarray, ys: np.ndarray, radius: float
) -> tuple[np.ndarray, np.ndarray]:
    """Invert `map_points_to_arc` on a grid, for `cv2.remap`.

    Args:
        xs: (columns,) x coordinates of the grid.
        ys: (rows,) y coordinates of the grid.
        radius: As in `map_points_to_arc`.

    Returns:
        The source x and the source y, each (rows, columns) float32.
    """
    sign = np.sign(radius)
    x, y = np.meshgrid(*(np.asarray(sign * offsets, np.float32) for offsets in (xs, radius - ys)))
    radius_float32 = np.float32(radius)
    source_x = np.arctan2(x, y) * radius_float32
    source_y = radius_float32 - np.float32(sign) * cv2.magnitude(x, y)
    return source_x, source_y
