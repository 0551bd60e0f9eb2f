"""Hard negatives: patterns that resemble text but are not."""

import cv2
import numpy as np

from tf_textdet.data.augmentation.geometric import sample_log_uniform
from tf_textdet.data.synth.colors import sample_color
from tf_textdet.data.synth.walls import generate_wall_shading

_MAX_PATTERN_COUNT = 3
_LEAF_COUNT = 120
_GRID_KINDS = ("fence", "lights", "filled_windows", "window_frames")
_WINDOW_PROBABILITY = 0.9  # The other cells of the grid stay empty.
_TRANSPARENT_WALL_PROBABILITY = 0.5


def _draw_foliage(image: np.ndarray, rng: np.random.Generator) -> None:
    center = rng.random(2) * len(image)
    leaf_size = sample_log_uniform(rng, 3, 16)
    base_color = np.array(sample_color(rng))
    positions = (center + rng.normal(0, 6 * leaf_size, (_LEAF_COUNT, 2))).astype(int)
    axes = (leaf_size * rng.uniform((0.6, 0.1), (1.6, 0.5), (_LEAF_COUNT, 2)) + 1).astype(int)
    colors = base_color + rng.normal(0, 35, (_LEAF_COUNT, 1))
    leaves = zip(positions.tolist(), axes.tolist(), colors.tolist(), strict=True)
    for position, leaf_axes, color in leaves:
        cv2.ellipse(image, position, leaf_axes, rng.uniform(0, 180), 0, 360, color, cv2.FILLED)


def _draw_grid(image: np.ndarray, rng: np.random.Generator) -> None:
    """Draw a fence, rows of lights or a facade of windows."""
    pitch = sample_log_uniform(rng, 7, 50)
    kind = _GRID_KINDS[rng.integers(len(_GRID_KINDS))]
    color = sample_color(rng)
    height = pitch * (rng.uniform(1.5, 5) if kind == "fence" else rng.uniform(0.8, 1.8))
    origin = rng.random(2) * len(image) - 2 * pitch
    slope = rng.normal(0, 0.12)
    width = pitch * rng.uniform(0.3, 0.8)
    stroke_width = max(1, int(pitch * rng.uniform(0.06, 0.25)))
    column_count = rng.integers(4, 18)
    row_count = rng.integers(1, 5)
    for row, column in np.ndindex(row_count, column_count):
        x, y = origin + (column * pitch, row * height * 1.4 + column * pitch * slope)
        start = int(x), int(y)
        if kind == "fence":
            cv2.line(image, start, (int(x), int(y + height)), color, stroke_width, cv2.LINE_AA)
            cv2.line(image, start, (int(x + pitch), int(y + pitch * slope)), color, stroke_width)
        elif kind == "lights":
            cv2.circle(image, start, int(width / 2), color, cv2.FILLED, cv2.LINE_AA)
        elif rng.random() < _WINDOW_PROBABILITY:
            thickness = cv2.FILLED if kind == "filled_windows" else stroke_width
            cv2.rectangle(image, start, (int(x + width), int(y + height)), color, thickness)


def _sample_view(
    image: np.ndarray,
    min_fractions_wh: tuple[float, float],
    max_fractions_wh: tuple[float, float],
    rng: np.random.Generator,
) -> np.ndarray:
    """Return a random rectangular view of a square image, sized in fractions of its side."""
    width, height = (len(image) * rng.uniform(min_fractions_wh, max_fractions_wh)).astype(int) + 1
    x, y = rng.integers(0, (len(image) - width + 1, len(image) - height + 1))
    return image[y : y + height, x : x + width]


def _draw_stripes(image: np.ndarray, rng: np.random.Generator) -> None:
    """Draw an ellipse of irregular strokes or spots, as on fur, bark or cloth."""
    pitch = sample_log_uniform(rng, 5, 16)
    view = _sample_view(image, (0.2, 0.08), (0.7, 0.35), rng)
    height, width, _ = view.shape
    noise_shape_hw = int(height / pitch / rng.uniform(1, 9)) + 2, int(width / pitch) + 2
    coarse_noise = rng.normal(size=noise_shape_hw)
    noise = cv2.resize(coarse_noise, (width, height), interpolation=cv2.INTER_CUBIC)
    strokes = np.clip(noise * pitch / 2 - rng.uniform(0, 2), 0, 1)[..., None]
    background_color = sample_color(rng)
    stroke_color = sample_color(rng, background_color)
    pattern = background_color + strokes * np.subtract(stroke_color, background_color)
    mask = np.zeros((height, width), np.uint8)
    cv2.ellipse(mask, ((width / 2, height / 2), (1.1 * width, 1.1 * height), 0), 1, cv2.FILLED)
    cv2.copyTo(pattern.astype(np.uint8), mask, view)


def _draw_wall(image: np.ndarray, rng: np.random.Generator) -> None:
    """Draw a wall without text, so that wall texture does not correlate with text."""
    view = _sample_view(image, (0.3, 0.08), (0.9, 0.4), rng)
    shading = generate_wall_shading(view.shape[:2], sample_log_uniform(rng, 24, 90), rng)
    shading = shading * rng.uniform(0.3, 0.8)
    surface = view if rng.random() < _TRANSPARENT_WALL_PROBABILITY else sample_color(rng)
    view[:] = (1 - shading[..., None]) * surface


def _draw_frames(image: np.ndarray, rng: np.random.Generator) -> None:
    """Draw the panels and lines of a screen or a form."""
    for _ in range(rng.integers(1, 5)):
        start, end = rng.integers(-50, len(image) + 50, (2, 2)).tolist()
        cv2.rectangle(image, start, end, sample_color(rng), int(rng.choice([1, 1, 2, 4])))


# Sampled uniformly, so the grid is twice as frequent as the others.
_PATTERNS = (_draw_grid, _draw_grid, _draw_foliage, _draw_stripes, _draw_wall, _draw_frames)


def add_clutter(image: np.ndarray, rng: np.random.Generator) -> None:
    """Draw up to three random patterns on a square RGB image, in place."""
    for _ in range(rng.integers(_MAX_PATTERN_COUNT + 1)):
        draw_pattern = _PATTERNS[rng.integers(len(_PATTERNS))]
        draw_pattern(image, rng)
