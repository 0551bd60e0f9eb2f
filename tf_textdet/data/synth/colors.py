"""Random colors with a minimum contrast."""

import numpy as np

Color = tuple[int, int, int]

_NEAR_BLACK_OR_WHITE_PROBABILITY = 0.5  # Most signs and pages have such colors.
_MIN_BRIGHTNESS_CONTRAST = 60


def compute_brightness(rgb: Color | np.ndarray) -> float:
    """Return the luma of an RGB color, from 0 to 255."""
    return float(np.dot(rgb, (0.3, 0.59, 0.11)))


def sample_color(
    rng: np.random.Generator, contrast_with: Color | np.ndarray | None = None
) -> Color:
    """Return a random color, whose brightness differs clearly from that of `contrast_with`."""
    while True:
        rgb = rng.integers(0, 256, 3).astype(float)
        if rng.random() < _NEAR_BLACK_OR_WHITE_PROBABILITY:
            rgb = 0.15 * rgb + rng.choice([0, 216])
        if contrast_with is None or (
            abs(compute_brightness(rgb) - compute_brightness(contrast_with))
            > _MIN_BRIGHTNESS_CONTRAST
        ):
            return int(rgb[0]), int(rgb[1]), int(rgb[2])
