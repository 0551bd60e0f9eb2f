"""Screenshots with icons, labels with barcodes, and subtitles."""

import cv2
import numpy as np

from tf_textdet.data.synth.clutter import add_clutter
from tf_textdet.data.synth.documents.icons import render_barcode, render_icon, render_matrix_code
from tf_textdet.data.synth.documents.paragraphs import fill_line
from tf_textdet.data.synth.documents.region import Region
from tf_textdet.data.synth.documents.sampling import sample_key, sample_log_uniform
from tf_textdet.data.synth.documents.text import TextSampler
from tf_textdet.data.synth.documents.typeface import Typeface
from tf_textdet.data.synth.pictograms import Pictograms

_MIN_ICON_SIZE = 14
_MIN_PICTOGRAM_SIZE = 22
_PICTOGRAM_PROBABILITY = 0.25
_LARGE_ICON_PROBABILITY = 0.2
_SHADED_ROW_PROBABILITY = 0.3
_SUBTITLE_INITIAL_PROBABILITY = 0.4
_CLUTTER_PROBABILITY = 0.4
_CONTROL_WEIGHTS = {"icons": 4, "menu": 3, "icon_label": 3, "button": 2, "sentence": 2}


def _sample_icon(region: Region, pictograms: Pictograms, icon_size: int, solid: bool) -> np.ndarray:
    can_use_pictogram = len(pictograms) > 0 and icon_size >= _MIN_PICTOGRAM_SIZE
    if not (can_use_pictogram and region.sample_event(_PICTOGRAM_PROBABILITY)):
        return render_icon(region.random, icon_size, solid)
    mask = pictograms.sample_glyph_mask(np.random.default_rng(region.random.getrandbits(32)), 48)
    return cv2.resize(mask, (icon_size, icon_size), interpolation=cv2.INTER_AREA)


def _draw_controls(
    region: Region,
    text: TextSampler,
    typeface: Typeface,
    pictograms: Pictograms,
    icon_size: int,
    center_y: float,
) -> None:
    """Fill one row with random controls."""
    random = region.random
    em = typeface.font_size
    solid = random.choice([True, False])
    x = random.uniform(2, 3 * em)
    while x < region.width - 2 * em:
        control = sample_key(random, _CONTROL_WEIGHTS)
        icon_count = {"icons": random.randint(2, 8), "icon_label": 1}.get(control, 0)
        icon_gap = icon_size * sample_log_uniform(random, 0.15 if icon_count > 1 else 0.35, 1)
        for _ in range(icon_count):
            if x + icon_size < region.width:
                icon = _sample_icon(region, pictograms, icon_size, solid)
                region.paste_mask(icon, x, center_y - icon_size / 2)
            x += icon_size + icon_gap
        if control != "icons":
            words = typeface.render_line(text.sample_phrase(2))
            if control == "sentence":
                words = fill_line(text, typeface, region.width - x)
            end = region.draw_words(typeface, words, x, center_y + 0.33 * em)
            if control == "button":
                corner = end + 0.5 * em, center_y + 0.85 * em
                region.draw_rectangle((x - 0.5 * em, center_y - 0.85 * em), corner, value=170)
            x = end
        x += em * random.uniform(1.3, 4)


def draw_screenshot(region: Region, text: TextSampler, pictograms: Pictograms) -> None:
    """Draw rows of menus, buttons, icons and sentences."""
    random = region.random
    typeface = text.sample_typeface(min(text.sample_font_size(), 24))
    em = typeface.font_size
    top = 0.0
    while True:
        icon_size = max(int(em * random.uniform(1, 1.7)), _MIN_ICON_SIZE)
        if region.sample_event(_LARGE_ICON_PROBABILITY):
            icon_size = random.randint(28, 72)
        height = max(icon_size * random.uniform(1.2, 2), 1.9 * em)
        if top + height > region.height:
            return
        if region.sample_event(_SHADED_ROW_PROBABILITY) and top + height < region.height - 2:
            region.shade_rectangle(
                (0, top), (region.width, top + height), random.choice([0.1, 0.9])
            )
        _draw_controls(region, text, typeface, pictograms, icon_size, top + height / 2)
        top += height


def draw_barcodes(region: Region, text: TextSampler) -> None:
    """Draw rows of barcodes and matrix codes, each above a caption."""
    random = region.random
    text = text.switch_script()
    typeface = text.sample_typeface(min(text.sample_font_size(), 20))
    em = typeface.font_size
    top = 2
    while top + (height := random.randint(24, 100)) + 1.5 * em < region.height:
        left = random.randint(0, 30)
        while left + height < region.width:
            if height > 40 and random.choice([True, False]):
                mask = render_matrix_code(random, height)
            else:
                mask = render_barcode(random, (random.randint(80, 220), height))
            if region.paste_mask(mask, left, top):
                center_xy = left + mask.shape[1] / 2, top + height + 0.75 * em
                region.draw_label(typeface, text.sample_value("integer", "code"), center_xy)
            left += mask.shape[1] + random.randint(20, 80)
        top += height + int(em * random.uniform(2, 4))


def draw_subtitles(region: Region, text: TextSampler) -> None:
    """Draw light text, outlined or on a darkened background, over a colorful image."""
    random = region.random
    rng = np.random.default_rng(random.getrandbits(32))
    side = max(region.width, region.height)
    colors = rng.integers(0, 256, (random.randint(2, 14), random.randint(2, 14), 3), np.uint8)
    image = cv2.resize(colors, (side, side), interpolation=cv2.INTER_CUBIC)
    if side >= 128 and region.sample_event(_CLUTTER_PROBABILITY):
        add_clutter(image, rng)
    outlined = random.choice([True, False])
    brightness = random.uniform(0.6, 1) if outlined else random.uniform(0.3, 0.6)
    image = cv2.convertScaleAbs(image[: region.height, : region.width], alpha=brightness)
    region.foreground[:] = np.full((region.width, 3), (255, 255, random.choice([255, 255, 60])))
    typeface = text.sample_typeface(sample_log_uniform(random, 14, 40), "office")
    em = typeface.font_size
    baseline = em * random.uniform(1.2, 3)
    while baseline < region.height:
        words = fill_line(text, typeface, region.width * random.uniform(0.4, 0.85))
        if text.script.name == "latin" and region.sample_event(_SUBTITLE_INITIAL_PROBABILITY):
            words.insert(0, typeface.render_word(random.choice("IIIA")))
        region.draw_words(typeface, words, region.width / 2, baseline, 0.5)
        baseline += em * random.choice([1.5, 3, 5])
    if outlined:
        outline = cv2.dilate(region.mask, np.ones((3 if em < 24 else 5,) * 2, np.uint8))
        image = cv2.subtract(image, cv2.cvtColor(outline, cv2.COLOR_GRAY2RGB))
    region.background[:] = image
