"""Illegibly small print, as a coarse-scale inference pass sees it. It has no labels."""

from random import Random

import cv2
import numpy as np

from tf_textdet.data.synth.documents.paragraphs import fill_line
from tf_textdet.data.synth.documents.region import Region
from tf_textdet.data.synth.documents.sampling import sample_log_uniform
from tf_textdet.data.synth.documents.text import TextSampler

_PITCH_RANGE = (1.8, 4.3)  # In pixels per line.
_SOURCE_FONT_SIZE = 12


def _render_source_line(region: Region, text: TextSampler) -> np.ndarray:
    """Return the mask of one legible line, of which all illegible lines are segments."""
    typeface = text.sample_typeface(_SOURCE_FONT_SIZE, "office")
    line = Region(
        np.zeros((18, 520), np.uint8), region.foreground, region.background, region.random
    )
    line.draw_words(typeface, fill_line(text, typeface, 515), 2, 13)
    return line.mask


def _compose_paragraph(
    tiled_line: np.ndarray, period: int, width: int, line_count: int, pitch: float, random: Random
) -> np.ndarray:
    """Stack segments of `tiled_line`, which repeats every `period` pixels at 2x resolution."""
    mask = np.zeros((2 * int(line_count * pitch + 4), 2 * width), np.uint8)
    for index in range(line_count):
        min_fraction = 0.3 if index == line_count - 1 else 0.88
        length = int(2 * width * random.uniform(min_fraction, 1))
        offset = random.randrange(period)
        row = int(2 * index * pitch)
        mask[row : row + len(tiled_line), :length] |= tiled_line[:, offset : offset + length]
    return cv2.resize(mask, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def draw_illegible_paragraphs(region: Region, text: TextSampler, top: float = 0) -> None:
    """Draw columns of unlabeled paragraphs below `top`."""
    random = region.random
    line = _render_source_line(region, text.switch_script())
    pitch = random.uniform(*_PITCH_RANGE)
    # Lines are placed at 2x resolution.
    scale = 2 * pitch / random.uniform(1.3, 1.7) / _SOURCE_FONT_SIZE
    line = cv2.resize(line, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    line = line[:, : max(cv2.boundingRect(line)[2] + 3, 1)]
    period = line.shape[1]
    width = int(min(pitch * sample_log_uniform(random, 12, 90), region.width))
    tiled_line = np.tile(line, (1, 2 * width // period + 2))
    gain = random.uniform(0.7, 1.5)
    column_step = width + int(pitch * random.uniform(2, 12))
    for left in range(0, region.width - width + 1, column_step):
        y = top + random.uniform(0, 10)
        while (line_count := random.randint(3, 16)) * pitch + y + 8 < region.height:
            paragraph = _compose_paragraph(tiled_line, period, width, line_count, pitch, random)
            region.paste_mask(cv2.convertScaleAbs(paragraph, alpha=gain), left, y)
            y += pitch * (line_count + random.choice([1, 2, 6, 14]))
