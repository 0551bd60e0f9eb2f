"""Rendering words from cached glyph masks at a font's own advances."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw

from tf_textdet.data.synth.fonts import Font

_ASCENT_EM = 1.3
_HEIGHT_EM = 1.85
_PADDING_EM = 0.3
_RASTER_SIZES = (32, 64, 128)
_MIN_OVERSAMPLING = 1.25
_MIN_STROKE_COVERAGE = 215  # Thin strokes are amplified to this value, out of 255.
_VISIBLE_COVERAGE = 40


@dataclass(frozen=True, slots=True)
class TextMask:
    """A uint8 mask, its offset from the origin on the baseline, and its advance, in pixels."""

    text: str
    mask: np.ndarray
    left: int
    top: int
    advance: float


def crop_text_mask(
    text: str, canvas: np.ndarray, origin_xy: tuple[int, int], advance: float
) -> TextMask:
    """Crop `canvas` to its visible pixels. The mask of a blank canvas is empty."""
    x, y, width, height = cv2.boundingRect((canvas > _VISIBLE_COVERAGE).view(np.uint8))
    mask = canvas[y : y + height, x : x + width].copy()
    return TextMask(text, mask, x - origin_xy[0], y - origin_xy[1], advance)


def _rasterize(font: Font, raster_size: int, text: str) -> TextMask:
    face = font.get_face(raster_size)
    advance = face.getlength(text)
    origin_xy = raster_size // 2, int(_ASCENT_EM * raster_size)
    image = Image.new("L", (int(advance) + raster_size, int(_HEIGHT_EM * raster_size)))
    ImageDraw.Draw(image).text(origin_xy, text, 255, face, anchor="ls")
    return crop_text_mask(text, np.asarray(image), origin_xy, advance)


_rasterize_glyph = lru_cache(maxsize=40_000)(_rasterize)


class Typeface:
    """A font at `font_size` pixels per em.

    Words are composed at a larger raster size and downsampled, so that all font sizes share a
    few cached glyphs. `hinted` rasterizes at `font_size` itself, as screens do. `shaped` lays out
    whole words, for scripts whose glyphs depend on their context.
    """

    def __init__(
        self, font: Font, font_size: float, *, hinted: bool = False, shaped: bool = False
    ) -> None:
        self.font = font
        self.font_size = round(font_size) if hinted else font_size
        self.shaped = shaped
        self.tracking_em = 0.0
        self.raster_size = round(font_size) if hinted else self._select_raster_size()
        self._scale = self.font_size / self.raster_size
        self._gain: float | None = None
        self._words: dict[str, TextMask] = {}

    def _select_raster_size(self) -> int:
        min_size = _MIN_OVERSAMPLING * self.font_size
        return next((size for size in _RASTER_SIZES if size >= min_size), _RASTER_SIZES[-1])

    @property
    def space_width(self) -> float:
        advance = max(self.get_glyph(" ").advance * self._scale, 0.24 * self.font_size)
        return advance + 2.5 * max(self.tracking_em, 0) * self.font_size

    def has_glyph(self, character: str) -> bool:
        return ord(character) in self.font.characters

    def get_glyph(self, character: str) -> TextMask:
        return _rasterize_glyph(self.font, self.raster_size, character)

    def render_word(self, text: str) -> TextMask:
        """Return the mask of `text`, without the characters that the font lacks."""
        if text not in self._words:
            self._words[text] = self._compose_word("".join(filter(self.has_glyph, text)))
        return self._words[text]

    def _compose_word(self, text: str) -> TextMask:
        if self.shaped:
            glyphs = [_rasterize(self.font, self.raster_size, text)]
        else:
            glyphs = [self.get_glyph(character) for character in text]
        tracking = self.tracking_em * self.raster_size
        advance = sum(glyph.advance + tracking for glyph in glyphs)
        padding = int(_PADDING_EM * self.raster_size) + 1
        baseline = int(_ASCENT_EM * self.raster_size)
        shape_hw = int(_HEIGHT_EM * self.raster_size), int(advance) + 2 * padding
        canvas: np.ndarray = np.zeros(shape_hw, np.uint8)
        x = padding + 0.5
        for glyph in glyphs:
            height, width = glyph.mask.shape
            left = max(int(x) + glyph.left, 0)
            top = baseline + glyph.top
            target = canvas[top : top + height, left : left + width]
            np.maximum(target, glyph.mask[:, : target.shape[1]], out=target)
            x += glyph.advance + tracking
        scale = self._scale
        if scale != 1:
            interpolation = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
            canvas = cv2.resize(canvas, None, fx=scale, fy=scale, interpolation=interpolation)
        origin_xy = round(padding * scale), round(baseline * scale)
        return crop_text_mask(text, self._amplify_thin_strokes(canvas), origin_xy, advance * scale)

    def _amplify_thin_strokes(self, canvas: np.ndarray) -> np.ndarray:
        """Apply one gain to all words, measured on the first that has visible pixels."""
        if self._gain is None and (visible := canvas[canvas > _VISIBLE_COVERAGE // 2]).size:
            stroke_coverage = np.sort(visible)[int(0.85 * visible.size)]
            self._gain = max(_MIN_STROKE_COVERAGE / float(stroke_coverage), 1)
        if self._gain and self._gain > 1:
            canvas = cv2.convertScaleAbs(canvas, alpha=self._gain)
        return canvas

    def render_line(self, text: str) -> list[TextMask]:
        return [self.render_word(token) for token in text.split()]

    def truncate_line(self, words: list[TextMask], max_width: float) -> list[TextMask]:
        """Return `words` without the trailing ones that exceed `max_width`."""
        while words and self.measure_line(words) > max_width:
            words = words[:-1]
        return words

    def measure_line(self, words: list[TextMask]) -> float:
        return sum(word.advance for word in words) + self.space_width * max(len(words) - 1, 0)
