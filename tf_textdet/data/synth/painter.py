"""Compositing a block into an image: its sign, its colors and the lettering effects."""

import cv2
import numpy as np

from tf_textdet.data.synth.colors import Color, sample_color
from tf_textdet.data.synth.walls import generate_wall_shading

# Each feature applies only above its font size.
_EFFECT_MIN_FONT_SIZE = 18
_WALL_MIN_FONT_SIZE = 1.3 * _EFFECT_MIN_FONT_SIZE
_BOLD_MIN_FONT_SIZE = 1.5 * _EFFECT_MIN_FONT_SIZE
_NO_SIGN_MIN_FONT_SIZE = 2 * _EFFECT_MIN_FONT_SIZE

_TEXTURED_MIN_DEVIATION = 36  # Above this standard deviation, text needs a sign or an outline.
_OUTLINE_PROBABILITY = 0.12
_TEXTURED_OUTLINE_PROBABILITY = 0.4
_NO_SIGN_PROBABILITY = 0.3  # Large letters mounted directly on a textured background.
_SIGN_PROBABILITY = 0.3
_PLAIN_SIGN_PROBABILITY = 0.12
_CONVEX_SIGN_PROBABILITY = 0.3
_SIGN_BORDER_PROBABILITY = 0.4
_SATURATED_COLOR_PROBABILITY = 0.2
_MIN_SATURATED_COLOR_DISTANCE = 110
_BOLD_PROBABILITY = 0.25
_CONTRASTING_EXTRUSION_PROBABILITY = 0.6
_LOW_OPACITY_PROBABILITY = 0.15
# Mutually exclusive variants, with cumulative probabilities. The remainder has none of them.
_WALL_VARIANTS = {"behind_text": 0.125, "over_text": 0.25}
_EFFECT_VARIANTS = {"extrusion": 0.2, "glow": 0.26, "hollow": 0.33}
_TEXTURE_VARIANTS = {"mottled": 0.2, "per_letter": 0.28}


def _sample_variant(variants: dict[str, float], rng: np.random.Generator) -> str | None:
    random_value = rng.random()
    return next((name for name, limit in variants.items() if random_value < limit), None)


def _dilate_mask(mask: np.ndarray, radius: float) -> np.ndarray:
    return cv2.dilate(mask, np.ones((2 * int(1 + radius) + 1,) * 2, np.uint8))


def _extrude_mask(mask: np.ndarray, offset_xy: np.ndarray) -> np.ndarray:
    """Sweep `mask` along `offset_xy`, as the sides of raised letters or their shadow."""
    matrices = (np.column_stack([np.eye(2), offset_xy * fraction]) for fraction in (0.35, 0.7, 1))
    return np.max([cv2.warpAffine(mask, matrix, mask.shape[::-1]) for matrix in matrices], axis=0)


class TextPainter:
    """Paints one block's glyphs, in place.

    Args:
        image: The (height, width, 3) view of the scene that the block covers.
        panel: The int32 polygon of the block's sign, in `image`.
        font_size: The text's font size in `image`.
        is_plain: Whether this is the text of a page or a screen, which has no wall or texture.
        rng: The random generator.
    """

    def __init__(
        self,
        image: np.ndarray,
        panel: np.ndarray,
        font_size: float,
        is_plain: bool,
        rng: np.random.Generator,
    ) -> None:
        self._image = image
        self._panel = panel
        self._font_size = font_size
        self._is_plain = is_plain
        self._rng = rng
        self._allows_effects = font_size > _EFFECT_MIN_FONT_SIZE

    def draw_text(self, glyph_mask: np.ndarray) -> None:
        """Paint the (height, width) uint8 `glyph_mask` in a random style."""
        rng = self._rng
        mean, deviation = cv2.meanStdDev(self._image)
        background_color = mean[:, 0]
        is_textured = float(deviation.mean()) > _TEXTURED_MIN_DEVIATION
        outline_probability = _TEXTURED_OUTLINE_PROBABILITY if is_textured else _OUTLINE_PROBABILITY
        has_outline = self._allows_effects and rng.random() < outline_probability
        if self._sample_has_sign(needs_sign=is_textured and not has_outline):
            background_color = np.array(self._draw_sign())
        text_color = self._sample_text_color(background_color)

        allows_wall = self._font_size > _WALL_MIN_FONT_SIZE and not self._is_plain
        wall = _sample_variant(_WALL_VARIANTS, rng) if allows_wall else None
        if wall == "behind_text":  # Raised letters hide the grooves.
            self._draw_grooves(background_color * 0.3 + rng.choice([0, 0, 170]), max_opacity=0.9)
        glyph_mask = self._apply_effects(glyph_mask, text_color, has_outline)
        has_low_opacity = not is_textured and rng.random() < _LOW_OPACITY_PROBABILITY
        opacity = rng.uniform(0.35, 0.7) if has_low_opacity else rng.uniform(0.8, 1)
        colors = text_color if self._is_plain else self._sample_texture(text_color)
        self._blend_colors(glyph_mask, colors, opacity)
        if wall == "over_text":  # Painted letters show the grooves.
            self._draw_grooves(background_color * rng.uniform(0.2, 0.7), max_opacity=0.7)

    def _blend_colors(self, mask: np.ndarray, colors: np.ndarray, opacity: float = 1) -> None:
        """Blend one color, or a (rows, columns, 3) grid resized to the image, through `mask`."""
        alpha = mask.astype(np.float32) * np.float32(opacity / 255)
        grid = np.array(colors, ndmin=3).clip(0, 255).astype(np.uint8)
        layer = cv2.resize(grid, self._image.shape[1::-1])
        self._image[:] = cv2.blendLinear(layer, self._image, alpha, 1 - alpha)

    def _sample_has_sign(self, needs_sign: bool) -> bool:
        is_large = self._font_size > _NO_SIGN_MIN_FONT_SIZE
        may_omit_sign = is_large and self._rng.random() < _NO_SIGN_PROBABILITY
        if needs_sign and not may_omit_sign:
            return True
        return self._rng.random() < (
            _PLAIN_SIGN_PROBABILITY if self._is_plain else _SIGN_PROBABILITY
        )

    def _draw_sign(self) -> Color:
        """Fill the panel, optionally with a border, and return its color."""
        rng = self._rng
        color = sample_color(rng)
        is_convex = rng.random() < _CONVEX_SIGN_PROBABILITY
        polygon = cv2.convexHull(self._panel) if is_convex else self._panel
        cv2.fillPoly(self._image, [polygon], color, cv2.LINE_AA)
        if rng.random() < _SIGN_BORDER_PROBABILITY:
            thickness = 1 + int(self._font_size * rng.uniform(0, 0.08))
            border_color = sample_color(rng, color)
            cv2.polylines(self._image, [self._panel], True, border_color, thickness, cv2.LINE_AA)
        return color

    def _sample_text_color(self, background_color: np.ndarray) -> np.ndarray:
        """Large letters may contrast by their hue alone, as red does on gray."""
        rng = self._rng
        if self._allows_effects and rng.random() < _SATURATED_COLOR_PROBABILITY:
            color = rng.permutation(
                [rng.uniform(0, 50), rng.uniform(0, 220), rng.uniform(170, 255)]
            )
            if np.linalg.norm(color - background_color) > _MIN_SATURATED_COLOR_DISTANCE:
                return color
        return np.array(sample_color(rng, background_color))

    def _draw_grooves(self, color: np.ndarray, max_opacity: float) -> None:
        """Draw a wall's grooves within the panel."""
        shape_hw = self._image.shape[:2]
        panel_mask = cv2.fillPoly(np.zeros(shape_hw, np.uint8), [cv2.convexHull(self._panel)], 255)
        shading = generate_wall_shading(shape_hw, self._font_size, self._rng)
        mask = (shading * panel_mask).astype(np.uint8)
        self._blend_colors(mask, color, self._rng.uniform(0.3, max_opacity))

    def _apply_effects(
        self, glyph_mask: np.ndarray, text_color: np.ndarray, has_outline: bool
    ) -> np.ndarray:
        """Paint what lies behind the letters, and return the mask of the letters themselves."""
        rng = self._rng
        font_size = self._font_size
        contrast_color = np.array(sample_color(rng, text_color))
        if font_size > _BOLD_MIN_FONT_SIZE and rng.random() < _BOLD_PROBABILITY:
            glyph_mask = _dilate_mask(glyph_mask, font_size * rng.uniform(0, 0.025))
        effect = _sample_variant(_EFFECT_VARIANTS, rng) if self._allows_effects else None
        if effect == "extrusion":
            sides = cv2.blur(_extrude_mask(glyph_mask, rng.normal(0, 0.06 * font_size, 2)), (3, 3))
            is_contrasting = rng.random() < _CONTRASTING_EXTRUSION_PROBABILITY
            side_color = contrast_color * 0.4 if is_contrasting else text_color * 0.5
            self._blend_colors(sides, side_color, 0.85)
        elif effect == "glow":
            glow = cv2.blur(_dilate_mask(glyph_mask, 0.04 * font_size), (int(font_size / 4),) * 2)
            self._blend_colors(glow, text_color, 0.6)
        elif effect == "hollow" and not has_outline:  # Also resembles neon tubes.
            dilated = _dilate_mask(glyph_mask, font_size * rng.uniform(0, 0.03))
            glyph_mask = cv2.subtract(dilated, glyph_mask)
        if has_outline:
            outline = _dilate_mask(glyph_mask, font_size * rng.uniform(0, 0.05))
            self._blend_colors(outline, contrast_color)
        return glyph_mask

    def _sample_texture(self, color: np.ndarray) -> np.ndarray:
        """Return a (rows, columns, 3) grid of colors around `color`. By default, a gradient."""
        rng = self._rng
        texture = _sample_variant(_TEXTURE_VARIANTS, rng)
        shape_em = np.divide(self._image.shape[:2], self._font_size)
        if texture == "mottled":
            row_count, column_count = (shape_em * rng.uniform(2, 7)).astype(int) + 1
            return color + rng.normal(0, rng.uniform(10, 35), (row_count, column_count, 1))
        if texture == "per_letter":
            return color + rng.normal(0, 45, (1, int(shape_em[1]) + 2, 3))
        return color + rng.normal(0, 18, (2, 2, 3))
