"""Vertical Chinese and Japanese text."""

import cv2
import numpy as np

from tf_textdet.data.synth.documents.paragraphs import draw_paragraphs
from tf_textdet.data.synth.documents.region import Region
from tf_textdet.data.synth.documents.sampling import sample_log_uniform
from tf_textdet.data.synth.documents.text import TextSampler
from tf_textdet.data.synth.documents.typeface import TextMask, Typeface

_RULED_COLUMNS_PROBABILITY = 0.4
_VERTICAL_SUBSTITUTIONS = str.maketrans("\u30fc", "\u306e")  # It would need a rotated glyph.


def _stack_characters(typeface: Typeface, run: str, pitch: float) -> TextMask:
    """Return a vertical column, rotated counterclockwise so that it reads from left to right."""
    em = typeface.font_size
    shape_hw = int(len(run) * pitch + 2 * em), int(3 * em)
    canvas = np.zeros(shape_hw, np.uint8)
    for index, glyph in enumerate(map(typeface.render_word, run)):
        height, width = glyph.mask.shape
        top = int(index * pitch + 1.5 * em) + glyph.top
        left = int(1.5 * em - glyph.advance / 2) + glyph.left
        canvas[top : top + height, left : left + width] |= glyph.mask
    x, y, width, height = cv2.boundingRect(canvas)
    return TextMask(run, np.rot90(canvas[y : y + height, x : x + width]), 0, 0, height)


def draw_vertical_columns(region: Region, text: TextSampler) -> None:
    """Draw Chinese or Japanese columns. Each column is one instance."""
    random = region.random
    if not text.source.cjk_scripts:
        draw_paragraphs(region, text)
        return
    text = text.switch_script(random.choice(text.source.cjk_scripts))
    typeface = text.sample_typeface(sample_log_uniform(random, 13, 44))
    em = typeface.font_size
    column_pitch = em * random.uniform(1.25, 2.2)
    character_pitch = em * random.choice([1, random.uniform(1, 1.3)])
    max_length = int((region.height - em) / character_pitch)
    ruled = region.sample_event(_RULED_COLUMNS_PROBABILITY)
    min_length = max(int(max_length * random.choice([0.2, 0.7, 1])), 2)
    for index in range(int((region.width - 2) / column_pitch) if max_length > 1 else 0):
        run = text.sample_run(random.randint(min_length, max_length))
        run = "".join(filter(typeface.has_glyph, run.translate(_VERTICAL_SUBSTITUTIONS)))
        column = _stack_characters(typeface, run, character_pitch)
        left = index * column_pitch
        region.paste_word(column, left + (column_pitch - len(column.mask)) / 2, 0.4 * em, em, 3)
        if ruled:
            region.draw_rectangle((left, 0), (left + column_pitch, region.height - 1))
