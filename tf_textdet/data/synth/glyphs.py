"""Rendering, distorting and joining the glyph masks of a word."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tf_textdet.data.synth.fonts import Font

_MIN_WORD_GAP_RATIO = 1.4  # Relative to the gap after a decimal point.
_DISC_RADIUS_RATIO = 0.75  # A plate's radius, relative to the largest glyph's longer side.
_SQUARE_RADIUS_RATIO = 0.64


class Glyphs(NamedTuple):
    """A tightly cropped uint8 mask, and the y of its top relative to the baseline."""

    mask: np.ndarray
    top: int


def render_glyphs(text: str, face: ImageFont.FreeTypeFont) -> Glyphs:
    """Render `text`. The mask of blank text is 1 x 1."""
    font_size = int(face.size)
    baseline = 2 * font_size
    image = Image.new("L", (font_size * (2 * len(text) + 2), 3 * font_size))
    ImageDraw.Draw(image).text((font_size, baseline), text, 255, face, anchor="ls")
    bounds = image.getbbox() or (0, 0, 1, 1)
    return Glyphs(np.asarray(image.crop(bounds)), bounds[1] - baseline)


@lru_cache(maxsize=2048)
def measure_min_word_gap(font: Font) -> float:
    """Return the minimum word gap in em: the space advance, and more than a gap in a number."""
    face = font.get_face(48)
    gap = face.getlength(" ")
    if font.can_render(".1"):
        pair_width, point_width, digit_width = (
            render_glyphs(text, face).mask.shape[1] for text in (".1", ".", "1")
        )
        gap = max(gap, _MIN_WORD_GAP_RATIO * (pair_width - point_width - digit_width))
    return min(gap / face.size, 1)


def join_glyphs(letters: list[Glyphs], gap: int, vertical: bool = False) -> Glyphs:
    """Join letters with `gap` pixels between them. A `vertical` column is returned transposed."""
    if vertical:
        column_width = max(mask.shape[1] for mask, _ in letters)
        letters = [Glyphs(mask.T, (column_width - mask.shape[1]) // 2) for mask, _ in letters]
    min_top = min(top for _, top in letters)
    height = max(top + mask.shape[0] for mask, top in letters) - min_top
    canvas = np.zeros((height, sum(mask.shape[1] + gap for mask, _ in letters) - gap), np.uint8)
    x = 0
    for mask, top in letters:
        y = top - min_top
        canvas[y : y + mask.shape[0], x : x + mask.shape[1]] = mask
        x += mask.shape[1] + gap
    return Glyphs(canvas, min_top)


def jitter_glyph(letter: Glyphs, rng: np.random.Generator) -> Glyphs:
    """Randomly scale, shear and shift a letter, as in hand lettering and logos."""
    height, width = letter.mask.shape
    scale = rng.uniform(0.85, 1.2)
    shear = rng.normal(0, 0.1)
    matrix = scale * np.array([[1, shear, max(-shear * height, 0)], [0, 1, 0]])
    size_wh = int(scale * (width + abs(shear) * height)) + 1, int(scale * height) + 1
    top = int(scale * letter.top + rng.normal(0, 0.06 * height))
    return Glyphs(cv2.warpAffine(letter.mask, matrix, size_wh), top)


def render_on_plates(letters: list[Glyphs], is_disc: bool) -> list[Glyphs]:
    """Subtract each letter from a filled disc or square of its own."""
    radius_ratio = _DISC_RADIUS_RATIO if is_disc else _SQUARE_RADIUS_RATIO
    radius = int(max(max(mask.shape) for mask, _ in letters) * radius_ratio) + 1
    blank_plate = np.full((2 * radius + 1,) * 2, 0 if is_disc else 255, np.uint8)
    cv2.circle(blank_plate, (radius, radius), radius, 255, cv2.FILLED, cv2.LINE_AA)
    plates = []
    for mask, _ in letters:
        plate = blank_plate.copy()
        top, left = radius - np.array(mask.shape) // 2
        view = plate[top : top + mask.shape[0], left : left + mask.shape[1]]
        view[:] = cv2.subtract(view, mask)
        plates.append(Glyphs(plate, -2 * radius))
    return plates
