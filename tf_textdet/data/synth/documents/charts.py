"""Bar and line charts with labeled axes."""

import cv2
import numpy as np

from tf_textdet.data.synth.documents.figures import draw_lone_characters
from tf_textdet.data.synth.documents.region import Region
from tf_textdet.data.synth.documents.text import TextSampler
from tf_textdet.data.synth.documents.typeface import Typeface

_BAR_CHART_PROBABILITY = 0.5


def _draw_series(region: Region, xs: np.ndarray, top: float, bottom: float) -> None:
    random = region.random
    ys = [random.uniform(top, bottom) for _ in xs]
    if region.sample_event(_BAR_CHART_PROBABILITY):
        half_width = (xs[1] - xs[0]) * random.uniform(0.15, 0.42)
        thickness = random.choice([cv2.FILLED, cv2.FILLED, 1])
        value = random.randint(90, 255)
        for x, y in zip(xs, ys, strict=True):
            region.draw_rectangle((x - half_width, y), (x + half_width, bottom), thickness, value)
        return
    points = np.column_stack([xs, ys]).astype(np.int32)
    cv2.polylines(region.mask, [points], False, 255, random.randint(1, 2), cv2.LINE_AA)
    for point in points.tolist():
        cv2.circle(region.mask, point, 3, 255, -1, cv2.LINE_AA)


def _draw_vertical_title(region: Region, typeface: Typeface, title: str, bottom: float) -> None:
    em = typeface.font_size
    for word in typeface.render_line(title):
        top = bottom - word.left - word.mask.shape[1]
        region.paste_word(word, 1.1 * em + word.top, top, em, 1)
        bottom -= word.advance + typeface.space_width


def _draw_y_ticks(
    region: Region, typeface: Typeface, left: float, top: float, right: float, bottom: float
) -> None:
    random = region.random
    em = typeface.font_size
    step = random.choice([1, 1, 2, 5, 10, 25, 100, 0.1, 0.5])
    first_tick = random.choice([0, 0, -3])
    tick_end = random.choice([left, left, right])
    for index, y in enumerate(np.arange(bottom, top, -em * random.uniform(1.3, 3.5))):
        region.draw_segment((left - 0.3 * em, y), (tick_end, y), value=150)
        words = typeface.render_line(f"{(first_tick + index) * step:g}")
        region.draw_words(typeface, words, left - 0.7 * em, y + 0.35 * em, 1)


def draw_chart(region: Region, text: TextSampler) -> None:
    """Draw a chart, or isolated characters if the region is too small for one."""
    random = region.random
    text = text.switch_script()
    typeface = text.sample_typeface(min(text.sample_font_size(), 20))
    em = typeface.font_size
    quarter_turns = random.choice([0, 0, 1])
    left, right = 5.5 * em, region.width - em
    top, bottom = 2.5 * em, region.height - (5 if quarter_turns else 2) * em
    xs = np.arange(left + 1.5 * em, right, em * random.uniform(1.6 if quarter_turns else 2.5, 5))
    if len(xs) < 2 or bottom < top + 2 * em:
        draw_lone_characters(region, text)
        return
    region.draw_segment((left, top), (left, bottom))
    region.draw_segment((left, bottom), (right, bottom))
    _draw_y_ticks(region, typeface, left, top, right, bottom)
    _draw_series(region, xs, top, bottom)
    first_value = random.choice([0, 1, 1990, None])
    for index, x in enumerate(xs):
        region.draw_segment((x, bottom), (x, bottom + 0.25 * em))
        label = text.sample_word()[:5] if first_value is None else str(first_value + index)
        extent = typeface.render_word(label).advance if quarter_turns else em
        region.draw_label(typeface, label, (x, bottom + 0.9 * em + extent / 2), quarter_turns)
    _draw_vertical_title(region, typeface, text.sample_phrase(3), bottom - em)
    title = typeface.render_line(text.sample_phrase(4))
    region.draw_words(typeface, title, left, 1.2 * em)
