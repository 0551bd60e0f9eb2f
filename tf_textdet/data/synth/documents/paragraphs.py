"""Running text: paragraphs and lists."""

import cv2

from tf_textdet.data.synth.documents.region import Region
from tf_textdet.data.synth.documents.text import TextSampler
from tf_textdet.data.synth.documents.typeface import TextMask, Typeface

_JUSTIFY_PROBABILITY = 0.3
_UPPERCASE_PROBABILITY = 0.12
_TRACKING_PROBABILITY = 0.15
_LIST_PROBABILITY = 0.2
_PARAGRAPH_END_PROBABILITY = 0.17
_UNDERLINE_PROBABILITY = 0.04
_CJK_PUNCTUATION_PROBABILITY = 0.25


def fill_line(
    text: TextSampler, typeface: Typeface, width: float, uppercase: bool = False
) -> list[TextMask]:
    """Return random words whose line is at most `width` pixels wide."""
    if text.script.unspaced:
        length = int(width / typeface.font_size / (1 + typeface.tracking_em))
        run = text.sample_run(max(length, 1))
        if length > 5 and text.random.random() < _CJK_PUNCTUATION_PROBABILITY:
            index = text.random.randrange(2, length - 2)
            run = run[:index] + text.random.choice("\u3001\u3002") + run[index + 1 :]
        return [typeface.render_word(run)]
    words: list[TextMask] = []
    space_width = typeface.space_width
    overflow_count = 0
    while overflow_count < 2:
        token = text.sample_token()
        word = typeface.render_word(token.upper() if uppercase else token)
        if 0 < word.advance <= width:
            words.append(word)
            width -= word.advance + space_width
        else:
            overflow_count += 1
    return words


def _draw_list_marker(region: Region, typeface: Typeface, marker: str, baseline: float) -> None:
    em = typeface.font_size
    if marker:
        region.draw_words(typeface, typeface.render_line(marker), 0.2 * em, baseline)
    else:
        center_xy = int(1.1 * em), int(baseline - 0.3 * em)
        cv2.circle(region.mask, center_xy, max(round(0.15 * em), 1), 255, -1, cv2.LINE_AA)


def draw_paragraphs(
    region: Region, text: TextSampler, top: float = 0, font_size: float = 0
) -> None:
    """Fill the region below `top` with paragraphs or a list. `font_size=0` samples a size."""
    random = region.random
    typeface = text.sample_typeface(font_size)
    if region.sample_event(_TRACKING_PROBABILITY) and not typeface.shaped:
        typeface.tracking_em = random.uniform(-0.03, 0.12)
    em = typeface.font_size
    min_pitch = 1.45 if typeface.shaped else 1.2 if text.script.unspaced else 1.05
    pitch = em * (min_pitch + random.choice([0.2, 0.45, 1.1]) * random.random())
    alignment = 1 if text.script.right_to_left else random.choices([0, 0.5, 1], (16, 3, 1))[0]
    justified = region.sample_event(_JUSTIFY_PROBABILITY)
    uppercase = region.sample_event(_UPPERCASE_PROBABILITY)
    is_list = alignment == 0 and region.sample_event(_LIST_PROBABILITY)
    marker_format = random.choice(["", "", "", "{}.", "{})", "{}"])
    left = 2.4 * em if is_list else 0.15 * em
    width = region.width - left - 0.3 * em
    baseline = top + em
    item_number = 1
    is_first_line = True
    while baseline + 0.3 * em < region.height:
        is_last_line = region.sample_event(_PARAGRAPH_END_PROBABILITY * (3 if is_list else 1))
        line_width = width * random.uniform(0.2, 0.9) if is_last_line else width
        words = fill_line(text, typeface, line_width, uppercase)
        if is_list and is_first_line:
            _draw_list_marker(region, typeface, marker_format.format(item_number), baseline)
            item_number = item_number % 9 + 1
        remaining_width = width - typeface.measure_line(words)
        extra_space = 0.0
        if justified and not is_last_line and len(words) > 1:
            extra_space = min(remaining_width / (len(words) - 1), em)
            remaining_width -= extra_space * (len(words) - 1)
        start = left + alignment * remaining_width
        end = region.draw_words(typeface, words, start, baseline, extra_space=extra_space)
        if region.sample_event(_UNDERLINE_PROBABILITY):
            region.draw_segment((start, baseline + 0.1 * em), (end, baseline + 0.1 * em))
        baseline += pitch * (random.choice([1, 1.5, 2]) if is_last_line else 1)
        is_first_line = is_last_line
