"""Typesetting random words in lines."""

from typing import NamedTuple

import numpy as np

from tf_textdet.data.synth.block import (
    SIDELINE_POINT_COUNT,
    TextBlock,
    sample_panel,
    transpose_block,
)
from tf_textdet.data.synth.text_style import TextStyle, sample_text_style
from tf_textdet.data.synth.words import Script

_LABEL_MARGIN = 0.09  # Between glyphs and label, in text heights. Typical of public datasets.


class _PlacedMask(NamedTuple):
    """A word's glyph mask and its top left corner. A logo has an empty `text`."""

    mask: np.ndarray
    left: int
    top: int
    text: str

    @property
    def right(self) -> int:
        return self.left + self.mask.shape[1]

    @property
    def bottom(self) -> int:
        return self.top + self.mask.shape[0]

    def translate(self, dx: int, dy: int) -> "_PlacedMask":
        return self._replace(left=self.left + dx, top=self.top + dy)

    def compute_sidelines(self) -> list[list[tuple[float, float]]]:
        margin = _LABEL_MARGIN * len(self.mask)
        xs = np.linspace(self.left - margin, self.right + margin, SIDELINE_POINT_COUNT)
        return [[(x, y) for x in xs] for y in (self.top - margin, self.bottom + margin)]


def _typeset_line(
    script: Script,
    style: TextStyle,
    rng: np.random.Generator,
    *,
    max_width: float,
    max_words: int,
    logo: np.ndarray | None,
    column_width: int,
) -> list[_PlacedMask]:
    """Return one line's masks, with the baseline at y = 0 and the start or center at x = 0."""
    line = []
    x = 0
    if logo is not None:
        line.append(_PlacedMask(logo, 0, -(style.font_size // 3 + len(logo) // 2), ""))
        x = logo.shape[1] + style.word_gap
    for _ in range(int(rng.integers((max_words + 1) // 2, max_words + 1))):
        text = script.sample_word(style.font, rng, style.letter_case)
        if text is None:
            continue
        mask, top = style.render_word(text, rng)
        has_word = line and line[-1].text
        if has_word and x + mask.shape[1] > max_width:
            break
        if mask.size > 1:
            line.append(_PlacedMask(mask, x, top, text))
            x += mask.shape[1] + style.word_gap
            x += -x % column_width
    if script.right_to_left:
        line = [item._replace(left=x - style.word_gap - item.right) for item in line]
    if style.is_centered and column_width == 1:
        line = [item.translate(-(x // 2), 0) for item in line]
    return line


def _compose_block(items: list[_PlacedMask], font_size: int, rng: np.random.Generator) -> TextBlock:
    """Draw masks whose topmost is at y = 0, with a padding of `font_size` on every side."""
    min_left = min(item.left for item in items)
    items = [item.translate(font_size - min_left, font_size) for item in items]
    height = max(item.bottom for item in items) + font_size
    width = max(item.right for item in items) + font_size
    glyph_mask = np.zeros((height, width), np.uint8)
    for item in items:
        glyph_mask[item.top : item.bottom, item.left : item.right] = item.mask
    words = [item for item in items if item.text]
    sidelines = np.array([word.compute_sidelines() for word in words])
    panel = sample_panel(glyph_mask, font_size, rng)
    return TextBlock(glyph_mask, sidelines, [word.text for word in words], font_size, panel)


def typeset_block(
    script: Script,
    rng: np.random.Generator,
    *,
    font_size: int,
    max_width: float,
    max_lines: int,
    max_words: int,
    vertical: bool = False,
    logo: np.ndarray | None = None,
    column_width: int = 1,
) -> TextBlock | None:
    """Typeset random words in one random style.

    Args:
        script: The source of the words and fonts.
        rng: The random generator.
        font_size: In pixels.
        max_width: The maximum width of a line. Its first word may exceed it.
        max_lines: The maximum number of lines.
        max_words: The maximum number of words per line.
        vertical: Stack the letters in columns, if the script allows it.
        logo: The uint8 mask of a pictogram that starts the first line and has no label.
        column_width: Words start at multiples of this many pixels, as in a table.

    Returns:
        The block, or None if the sampled font could render no word.
    """
    style = sample_text_style(script, rng, font_size, max_words, vertical)
    items: list[_PlacedMask] = []
    y = 0
    for _ in range(max_lines):
        line = _typeset_line(
            script,
            style,
            rng,
            max_width=max_width,
            max_words=max_words,
            logo=None if items else logo,
            column_width=column_width,
        )
        if line:
            baseline = y - min(item.top for item in line)
            items += [item.translate(0, baseline) for item in line]
            y = baseline + max(item.bottom for item in line) + style.line_gap
    if not any(item.text for item in items):
        return None
    block = _compose_block(items, font_size, rng)
    return transpose_block(block) if style.is_vertical else block
