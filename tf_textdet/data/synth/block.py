"""A block of text: a glyph mask with the sidelines of each word, flat or along an arc."""

from dataclasses import dataclass

import cv2
import numpy as np

from tf_textdet.data.synth.glyphs import Glyphs, join_glyphs
from tf_textdet.geometry.arc import compute_inverse_arc_map, map_points_to_arc
from tf_textdet.geometry.sidelines import sidelines_to_polygons

SIDELINE_POINT_COUNT = 12


@dataclass(frozen=True)
class TextBlock:
    """Typeset words, before they are placed in a scene."""

    glyph_mask: np.ndarray  # (height, width) uint8
    sidelines: np.ndarray  # (words, 2, SIDELINE_POINT_COUNT, 2)
    texts: list[str]
    font_size: float
    panel: np.ndarray  # The (n, 2) polygon of a sign that would hold the text.


def create_empty_sidelines() -> np.ndarray:
    """Return the (0, 2, SIDELINE_POINT_COUNT, 2) sidelines of no words."""
    return np.zeros((0, 2, SIDELINE_POINT_COUNT, 2))


def sample_panel(glyph_mask: np.ndarray, padding: int, rng: np.random.Generator) -> np.ndarray:
    """Return a polygon around glyphs that lie `padding` pixels from the mask's edges."""
    height, width = glyph_mask.shape
    inset = padding * rng.uniform(0.55, 0.84)
    xs = np.linspace(inset, width - inset, 4 * SIDELINE_POINT_COUNT)
    return sidelines_to_polygons(np.stack(np.meshgrid(xs, [inset, height - inset]), axis=-1))


def create_ornament_block(
    pictogram: np.ndarray, repeat_count: int, font_size: int, rng: np.random.Generator
) -> TextBlock:
    """Return a block without words: the mask `pictogram`, repeated in a row."""
    gap = int(font_size * rng.uniform(0, 0.3))
    glyph_mask = np.pad(join_glyphs([Glyphs(pictogram, 0)] * repeat_count, gap).mask, font_size)
    panel = sample_panel(glyph_mask, font_size, rng)
    return TextBlock(glyph_mask, create_empty_sidelines(), [], font_size, panel)


def transpose_block(block: TextBlock) -> TextBlock:
    """Swap x and y, keeping the words' polygons clockwise."""
    glyph_mask = cv2.transpose(block.glyph_mask)
    sidelines = block.sidelines[:, ::-1, :, ::-1]
    return TextBlock(glyph_mask, sidelines, block.texts, block.font_size, block.panel[:, ::-1])


def bend_block(block: TextBlock, angle: float) -> TextBlock:
    """Map a block onto `angle` radians of a circle: its top if positive, else its bottom."""
    height, width = block.glyph_mask.shape
    radius = np.sign(angle) * max(width / abs(angle), 0.5 * height + 0.5 * block.font_size)

    def map_to_arc(points: np.ndarray) -> np.ndarray:
        return map_points_to_arc(points - (width / 2, height / 2), radius)

    border = map_to_arc(np.stack(np.meshgrid(np.linspace(0, width, 32), [0, height]), axis=-1))
    min_xy, max_xy = border.min((0, 1)), border.max((0, 1))
    xs, ys = (np.arange(start + 0.5, stop) for start, stop in zip(min_xy, max_xy, strict=True))
    source_x, source_y = compute_inverse_arc_map(xs, ys, radius)
    glyph_mask = cv2.remap(
        block.glyph_mask, source_x + (width - 1) / 2, source_y + (height - 1) / 2, cv2.INTER_LINEAR
    )
    sidelines = map_to_arc(block.sidelines) - min_xy
    panel = map_to_arc(block.panel) - min_xy
    return TextBlock(glyph_mask, sidelines, block.texts, block.font_size, panel)
