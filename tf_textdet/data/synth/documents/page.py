"""Composing a page from regions, each with its own layout."""

from collections.abc import Callable
from functools import partial
from random import Random

import cv2
import numpy as np

from tf_textdet.data.augmentation.photometric import apply_degradation, apply_illumination
from tf_textdet.data.synth.block import SIDELINE_POINT_COUNT
from tf_textdet.data.synth.colors import Color, compute_brightness
from tf_textdet.data.synth.documents import capture, figures, paragraphs, screens, tables
from tf_textdet.data.synth.documents.charts import draw_chart
from tf_textdet.data.synth.documents.displays import draw_display
from tf_textdet.data.synth.documents.forms import draw_form
from tf_textdet.data.synth.documents.headlines import draw_headline
from tf_textdet.data.synth.documents.illegible import draw_illegible_paragraphs
from tf_textdet.data.synth.documents.region import Region
from tf_textdet.data.synth.documents.sampling import sample_key
from tf_textdet.data.synth.documents.text import TextSampler, TextSource
from tf_textdet.data.synth.documents.vertical import draw_vertical_columns
from tf_textdet.data.synth.pictograms import Pictograms
from tf_textdet.data.synth.scene import Scene

Layout = Callable[[Region, TextSampler], None]
_CAPTURE_WEIGHTS = {"scan": 35, "photo": 15, "clean": 50}
_DARK_BACKGROUND_PROBABILITY = 0.17
_COLORED_PROBABILITY = 0.3
_PANEL_PROBABILITY = 0.2
_PHOTO_DEGRADATION_PROBABILITY = 0.6
_SPLIT_PROBABILITY = 0.62
_MIN_REGION_SIZE_WH = (190, 110)
_MIN_CONTRAST = 105
# A photo is not degraded if more than this fraction of its words are below this height.
_MAX_SMALL_TEXT_FRACTION = 0.25
_MIN_DEGRADED_TEXT_HEIGHT = 13


def list_layouts(pictograms: Pictograms) -> dict[Layout, tuple[float, float]]:
    """Return each layout's sampling weight on other pages and on scans."""
    return {
        paragraphs.draw_paragraphs: (18, 30),
        draw_headline: (6, 5),
        draw_illegible_paragraphs: (4, 0),
        draw_vertical_columns: (5, 2),
        tables.draw_table: (22, 19),
        tables.draw_receipt: (5, 4),
        draw_form: (6, 31),
        draw_display: (5, 0),
        figures.draw_lone_characters: (7, 2),
        figures.draw_technical_drawing: (4, 3),
        draw_chart: (3, 3),
        partial(screens.draw_screenshot, pictograms=pictograms): (9, 0),
        screens.draw_barcodes: (2, 1),
        screens.draw_subtitles: (4, 0),
    }


def _split_area(random: Random, bounds: list[int], probability: float) -> list[list[int]]:
    """Partition `bounds` (left, top, right, bottom) recursively."""
    axis = random.choice([0, 1, 1])
    low = bounds[axis] + _MIN_REGION_SIZE_WH[axis]
    high = bounds[axis + 2] - _MIN_REGION_SIZE_WH[axis]
    if low > high or random.random() > probability:
        return [bounds]
    first, second = bounds.copy(), bounds.copy()
    first[axis + 2] = second[axis] = random.randint(low, high)
    return [part for half in (first, second) for part in _split_area(random, half, probability)]


def _sample_colors(random: Random, is_scan: bool) -> tuple[Color, Color]:
    """Return the text color and the background color."""
    spread = 70 if not is_scan and random.random() < _COLORED_PROBABILITY else 4

    def sample_color(level: float) -> Color:
        red, green, blue = (int(min(max(random.gauss(level, spread), 0), 255)) for _ in range(3))
        return red, green, blue

    while True:
        dark = sample_color(random.triangular(0, 90, 0))
        light = sample_color(random.triangular(215, 275, 255))
        if compute_brightness(light) - compute_brightness(dark) > _MIN_CONTRAST:
            inverted = not is_scan and random.random() < _DARK_BACKGROUND_PROBABILITY
            return (light, dark) if inverted else (dark, light)


def _convert_to_sidelines(quadrilaterals: np.ndarray) -> np.ndarray:
    starts, ends = quadrilaterals[:, [0, 3], None], quadrilaterals[:, [1, 2], None]
    return starts + (ends - starts) * np.linspace(0, 1, SIDELINE_POINT_COUNT)[:, None]


def _draw_regions(
    page: Region, text: TextSampler, layouts: dict[Layout, tuple[float, float]]
) -> None:
    """Partition the square `page`, draw a random layout in each part and collect the labels."""
    random = page.random
    side = page.width
    layout_weights = [scan if text.is_scan else other for other, scan in layouts.values()]
    page_colors = _sample_colors(random, text.is_scan)
    for left, top, right, bottom in _split_area(random, [0, 0, side, side], _SPLIT_PROBABILITY):
        is_panel = not text.is_scan and random.random() < _PANEL_PROBABILITY
        colors = _sample_colors(random, text.is_scan) if is_panel else page_colors
        for layer, color in zip((page.foreground, page.background), colors, strict=True):
            cv2.rectangle(layer, (left, top), (right - 1, bottom - 1), color, cv2.FILLED)
        margin_x = min(random.randint(10, 26), side // 8)
        margin_y = min(random.randint(4, 16), side // 8)
        area = np.s_[top + margin_y : bottom - margin_y, left + margin_x : right - margin_x]
        region = Region(page.mask[area], page.foreground[area], page.background[area], random)
        draw_layout = random.choices(list(layouts), layout_weights)[0]
        draw_layout(region, text)
        page.add_labels(region, (left + margin_x, top + margin_y))


def _photograph_page(
    image: np.ndarray, quadrilaterals: np.ndarray, rng: np.random.Generator, random: Random
) -> tuple[np.ndarray, np.ndarray]:
    image, quadrilaterals = capture.warp_page(image, quadrilaterals, rng)
    image = apply_illumination(image, rng)
    heights = np.linalg.norm(quadrilaterals[:, 0] - quadrilaterals[:, 3], axis=1)
    small_word_count = np.sum(heights < _MIN_DEGRADED_TEXT_HEIGHT)
    has_small_text = small_word_count > _MAX_SMALL_TEXT_FRACTION * len(heights)
    if not has_small_text and random.random() < _PHOTO_DEGRADATION_PROBABILITY:
        image = apply_degradation(image, rng)
    return image, quadrilaterals


def render_page(
    source: TextSource, pictograms: Pictograms, rng: np.random.Generator, side: int
) -> Scene:
    """Return a (side, side, 3) page that is clean, scanned or photographed, with its labels."""
    random = Random(int(rng.integers(2**63)))  # Faster than NumPy for scalar samples.
    capture_kind = sample_key(random, _CAPTURE_WEIGHTS)
    is_scan = capture_kind == "scan"
    text = TextSampler(source, source.sample_script(random), random, is_scan)
    foreground, background = np.empty((2, side, side, 3), np.uint8)
    page = Region(np.zeros((side, side), np.uint8), foreground, background, random)
    _draw_regions(page, text, list_layouts(pictograms))
    quadrilaterals = np.reshape(page.quadrilaterals + page.ignore_regions, (-1, 4, 2)).clip(0, side)

    mask = capture.degrade_strokes(page.mask, rng) if is_scan else page.mask
    alpha = mask * np.float32(1 / 255)
    image = cv2.blendLinear(foreground, background, alpha, 1 - alpha)
    if is_scan:
        image = capture.degrade_scan(image, rng)
    elif capture_kind == "photo":
        image, quadrilaterals = _photograph_page(image, quadrilaterals, rng, random)
    words, ignore_regions = np.split(quadrilaterals, [len(page.texts)])
    return Scene(image, _convert_to_sidelines(words), page.texts, list(ignore_regions))
