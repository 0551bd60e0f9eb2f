"""The shading of the walls that letters are painted or mounted on: slats, bricks and tiles."""

import cv2
import numpy as np

from tf_textdet.data.augmentation.geometric import sample_log_uniform

_SLAT_PROBABILITY = 0.6  # The other walls have bricks or tiles.
_VERTICAL_SLAT_PROBABILITY = 0.5
_MIN_PERIOD = 3  # In pixels.
_JOINT_HEIGHT = 0.16  # The mortar's fraction of a brick's height,
_JOINT_WIDTH = 0.09  # and of its width.
_TONE_TABLE_SIDE = 16


def _generate_slat_shading(phase: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    triangle_wave = np.abs(phase - np.floor(phase) - 0.5) - rng.uniform(0.2, 0.38)
    return np.asarray(np.clip(0.5 + triangle_wave * rng.uniform(2, 9), 0, 1), np.float32)


def _generate_brick_shading(
    phase_x: np.ndarray, phase_y: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    rows = np.floor(phase_y)
    aspect_ratio = int(rng.integers(1, 4))
    row_offset = int(rng.integers(2)) / 2
    phase_x = phase_x / aspect_ratio + rows * row_offset
    columns = np.floor(phase_x)
    tones = rng.uniform(0, 0.5, (_TONE_TABLE_SIDE, _TONE_TABLE_SIDE)).astype(np.float32)
    index_mask = _TONE_TABLE_SIDE - 1  # A bitwise AND is faster than a remainder.
    shading = tones[rows.astype(int) & index_mask, columns.astype(int) & index_mask]
    shading[(phase_y - rows < _JOINT_HEIGHT) | (phase_x - columns < _JOINT_WIDTH)] = 1
    return cv2.blur(shading, (2, 2))


def generate_wall_shading(
    shape_hw: tuple[int, ...], font_size: float, rng: np.random.Generator
) -> np.ndarray:
    """Return a float32 map from 0 (lit) to 1 (shadow), with a few periods per `font_size`."""
    period = np.float32(max(font_size * sample_log_uniform(rng, 0.1, 0.7), _MIN_PERIOD))
    slope = np.float32(rng.normal(0, 0.08))
    y, x = (np.arange(length, dtype=np.float32) / period for length in shape_hw)
    phase_x = x + slope * y[:, None]
    phase_y = y[:, None] - slope * x
    if rng.random() < _SLAT_PROBABILITY:
        is_vertical = rng.random() < _VERTICAL_SLAT_PROBABILITY
        return _generate_slat_shading(phase_x if is_vertical else phase_y, rng)
    return _generate_brick_shading(phase_x, phase_y, rng)
