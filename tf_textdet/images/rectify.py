"""Rectifying a rotated or curved word to a horizontal crop."""

import cv2
import numpy as np

from tf_textdet.geometry.polylines import (
    compute_arc_lengths,
    interpolate_polyline,
    normalize_vectors,
)
from tf_textdet.geometry.reading_direction import compute_reading_sidelines
from tf_textdet.geometry.sidelines import compute_center_line, compute_text_heights
from tf_textdet.images.resize import resize_image

MAX_CROP_SIDE = 16_384


def _extend_sidelines(sidelines: np.ndarray, distance: float) -> tuple[np.ndarray, np.ndarray]:
    """Extrapolate both ends by `distance`. Return the sidelines and their points' arc lengths."""
    arc_lengths = compute_arc_lengths(compute_center_line(sidelines))
    offsets = normalize_vectors(sidelines[:, [0, -1]] - sidelines[:, [1, -2]]) * distance
    heads = sidelines[:, :1] + offsets[:, :1]
    tails = sidelines[:, -1:] + offsets[:, 1:]
    return (
        np.concatenate([heads, sidelines, tails], 1),
        np.concatenate([[-distance], arc_lengths, [arc_lengths[-1] + distance]]),
    )


def _build_sampling_grid(
    sidelines: np.ndarray, arc_lengths: np.ndarray, size_wh: tuple[int, int], margin: float
) -> np.ndarray:
    """Return the (height, width, 2) float32 source pixel of each crop pixel."""
    width, height = size_wh
    column_positions = arc_lengths[0] + (np.arange(width) + 0.5) / width * np.ptp(arc_lengths)
    row_fractions = (np.arange(height) + 0.5) / height * (1 + 2 * margin) - margin
    top, bottom = (
        interpolate_polyline(sideline, arc_lengths, column_positions).astype(np.float32)
        for sideline in sidelines
    )
    return top + row_fractions[:, None, None].astype(np.float32) * (bottom - top) - np.float32(0.5)


def _sample_image(image: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """Sample `image` bicubically at the (height, width, 2) coordinates of `grid`."""
    # `cv2.remap` requires sides under 32,767 pixels, so it receives only the word's bounding box,
    # padded for the interpolation kernel.
    border_points = grid[[0, -1]].reshape(-1, 2)
    image_size_wh = np.array(image.shape[1::-1])
    left, top = np.clip(border_points.min(0) - 2, 0, image_size_wh - 1).astype(int)
    right, bottom = np.clip(border_points.max(0) + 4, 1, image_size_wh).astype(int)
    region = image[top:bottom, left:right]
    map_x = grid[..., 0] - np.float32(left)
    map_y = grid[..., 1] - np.float32(top)
    return cv2.remap(region, map_x, map_y, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)


def rectify_text_region(
    image: np.ndarray, polygon: np.ndarray, height: int, margin: float
) -> np.ndarray:
    """Extract a word as a horizontal crop in reading direction.

    Args:
        image: (image_height, image_width, 3) uint8 pixels.
        polygon: The word's (n, 2) vertices.
        height: The crop height in pixels.
        margin: The border around the word, in text heights.

    Returns:
        A (height, width, 3) crop with the word's aspect ratio, at most `MAX_CROP_SIDE` wide.
    """
    sidelines = compute_reading_sidelines(polygon)
    text_height = max(float(compute_text_heights(sidelines)), 1.0)
    padding = margin * text_height
    sidelines, arc_lengths = _extend_sidelines(sidelines, padding)
    unclipped_width = round(height * np.ptp(arc_lengths) / (text_height + 2 * padding))
    width = int(np.clip(unclipped_width, 1, MAX_CROP_SIDE))

    # A word that is larger than its crop is supersampled, to avoid aliasing.
    max_supersampling = max(MAX_CROP_SIDE // max(width, height), 1)
    supersampling = int(np.clip(text_height / height + 0.5, 1, max_supersampling))
    grid_size_wh = (width * supersampling, height * supersampling)
    grid = _build_sampling_grid(sidelines, arc_lengths, grid_size_wh, margin)
    return resize_image(_sample_image(image, grid), width, height)
