"""The kinds of text block in a scene.

Each function takes the `font_size` at which the block will appear in a square scene of `side`
pixels, and returns None if the sampled font can render no word.
"""

import math

import numpy as np

from tf_textdet.data.synth.block import TextBlock, bend_block, create_ornament_block
from tf_textdet.data.synth.pictograms import Pictograms
from tf_textdet.data.synth.typesetting import typeset_block
from tf_textdet.data.synth.words import Script

# Text is rendered at a multiple of the step within this range, and then rescaled.
_MIN_RASTER_SIZE = 16
_MAX_RASTER_SIZE = 72
_RASTER_SIZE_STEP = 8
_LINE_WIDTH_RANGE = (0.45, 0.9)  # As fractions of the scene's side.
_TABLE_PROBABILITY = 0.35
# Smaller pictograms resemble letters, and lower a model's confidence in small text.
_MIN_PICTOGRAM_SIZE = 32
_PICTOGRAM_PROBABILITY = 0.3
_ORNAMENT_PROBABILITY = 0.55  # A pictogram stands alone. Otherwise it is a logo before the text.
_CURVED_ORNAMENT_PROBABILITY = 0.15
_VERTICAL_PROBABILITY = 0.04
_UNSPACED_VERTICAL_PROBABILITY = 0.25
_CURVED_PROBABILITY = 0.35
_UNSPACED_CURVED_PROBABILITY = 0.12
_RING_PROBABILITY = 0.35  # Curved text nearly closes a circle, as on a badge or a seal.
_SINGLE_WORD_PROBABILITY = 0.3
_ARC_ANGLE_RANGE = (0.6, 3.6)  # In radians.
_RING_ANGLE_RANGE = (3.5, 6.2)
# Limits on the font size: the scene's side divided by these.
_TABLE_SIDE_DIVISOR = 20
_RING_SIDE_DIVISOR = 9
_MULTILINE_SIDE_DIVISOR = 5


def _select_raster_size(font_size: float, side: int) -> tuple[int, float]:
    """Return the font size to render at, and the scene's side at that scale."""
    rounded_size = _RASTER_SIZE_STEP * math.ceil(font_size / _RASTER_SIZE_STEP)
    raster_size = min(max(rounded_size, _MIN_RASTER_SIZE), _MAX_RASTER_SIZE)
    return raster_size, side * raster_size / font_size


def generate_table_block(
    script: Script, rng: np.random.Generator, font_size: float, side: int
) -> TextBlock | None:
    """Generate words in columns. A model trained without them mistakes tables for windows."""
    raster_size, raster_side = _select_raster_size(font_size, side)
    column_width = int(raster_size * rng.uniform(4.5, 8))
    line_count = int(rng.uniform(0.3, 0.6) * side / font_size)
    return typeset_block(
        script,
        rng,
        font_size=raster_size,
        max_width=0.95 * raster_side,
        max_lines=line_count,
        max_words=14,
        column_width=column_width,
    )


def generate_page_block(
    script: Script, rng: np.random.Generator, font_size: float, side: int
) -> TextBlock | None:
    """Generate a paragraph or a table."""
    if font_size < side / _TABLE_SIDE_DIVISOR and rng.random() < _TABLE_PROBABILITY:
        return generate_table_block(script, rng, font_size, side)
    raster_size, raster_side = _select_raster_size(font_size, side)
    max_width = raster_side * rng.uniform(*_LINE_WIDTH_RANGE)
    line_count = int(rng.integers(1, np.clip(side // font_size // 3, 2, 9)))
    return typeset_block(
        script, rng, font_size=raster_size, max_width=max_width, max_lines=line_count, max_words=8
    )


def _generate_ornament_block(
    pictogram: np.ndarray, raster_size: int, rng: np.random.Generator
) -> TextBlock:
    repeat_count = int(rng.choice([1, 1, 1, 1, 4, 7]))
    block = create_ornament_block(pictogram, repeat_count, raster_size, rng)
    if rng.random() < _CURVED_ORNAMENT_PROBABILITY:
        return bend_block(block, rng.uniform(1, 4))
    return block


def _sample_sign_shape(script: Script, rng: np.random.Generator, allows_ring: bool) -> str:
    """Return "vertical", "straight", "arc" or "ring"."""
    if rng.random() < (
        _UNSPACED_VERTICAL_PROBABILITY if script.unspaced else _VERTICAL_PROBABILITY
    ):
        return "vertical"
    if rng.random() >= (_UNSPACED_CURVED_PROBABILITY if script.unspaced else _CURVED_PROBABILITY):
        return "straight"
    return "ring" if allows_ring and rng.random() < _RING_PROBABILITY else "arc"


def generate_sign_block(
    script: Script, rng: np.random.Generator, font_size: float, side: int, pictograms: Pictograms
) -> TextBlock | None:
    """Generate a few words, straight, vertical or curved and maybe with a logo, or an ornament."""
    raster_size, raster_side = _select_raster_size(font_size, side)
    max_width = raster_side * rng.uniform(*_LINE_WIDTH_RANGE)
    logo = None
    if pictograms and font_size > _MIN_PICTOGRAM_SIZE and rng.random() < _PICTOGRAM_PROBABILITY:
        logo_size = raster_size + _RASTER_SIZE_STEP * int(rng.integers(4))
        logo = pictograms.sample_glyph_mask(rng, logo_size)
        if rng.random() < _ORNAMENT_PROBABILITY:
            return _generate_ornament_block(logo, raster_size, rng)

    shape = _sample_sign_shape(script, rng, allows_ring=font_size < side / _RING_SIDE_DIVISOR)
    max_lines = 1
    if shape in ("straight", "arc") and font_size <= side / _MULTILINE_SIDE_DIVISOR:
        max_lines = int(rng.integers(1, 3 if shape == "arc" else 5))
    max_words = {"vertical": 1, "straight": 3, "arc": 3, "ring": 5}[shape]
    if shape == "straight" and rng.random() < _SINGLE_WORD_PROBABILITY:
        max_words = 1
    block = typeset_block(
        script,
        rng,
        font_size=raster_size,
        max_width=1.8 * max_width if shape == "ring" else max_width,
        max_lines=max_lines,
        max_words=max_words,
        vertical=shape == "vertical",
        logo=logo,
    )
    if block and shape in ("arc", "ring"):
        angle = rng.uniform(*(_RING_ANGLE_RANGE if shape == "ring" else _ARC_ANGLE_RANGE))
        return bend_block(block, angle * rng.choice([1, 1, -1]))
    return block
