from dataclasses import replace

import numpy as np
import pytest
from support.helpers import compare_polygons, compute_f_score, render_page, render_words

from tf_textdet import Detector
from tf_textdet.runtimes.base import Runtime

RENDERERS = {
    "cropped word": lambda: render_words((122, 30), [("MARKET", 2, -4, 30)]),
    "subtitle": lambda: render_page((1920, 40), 26),
    "word that fills the image": lambda: render_words((1900, 700), [("OPEN", 40, -90, 700)]),
}
LARGE_IMAGE_RENDERERS = {
    "long screenshot": lambda: render_page((600, 15000), 16, row_pitch=9),
    "small text at 300 dpi": lambda: render_page((2480, 3508), 25, row_pitch=4),
    "text too small for the first pass": lambda: render_page((2480, 3508), 22, 6, 1.6),
    "48 megapixels": lambda: render_words(
        (8000, 6000), [("HOTEL", 900, 700, 700), ("Bakery", 6000, 5000, 60)]
    ),
}


class CountingRuntime(Runtime):
    def __init__(self, runtime):
        self.runtime = runtime
        self.settings = runtime.settings
        self.call_count = 0

    def __call__(self, pixels, min_score):
        self.call_count += 1
        return self.runtime(pixels, min_score)


@pytest.mark.parametrize(
    "case_name",
    [*RENDERERS, *(pytest.param(name, marks=pytest.mark.slow) for name in LARGE_IMAGE_RENDERERS)],
)
def test_words_are_detected_at_extreme_sizes(preset_detector, case_name):
    image, boxes = (RENDERERS | LARGE_IMAGE_RENDERERS)[case_name]()
    assert compute_f_score(boxes, preset_detector(np.asarray(image)).polygons) >= 0.99


def test_upscaling_tightens_polygons_of_small_text(detector):
    image, boxes = render_page((400, 150), 12)
    single_pass_detector = Detector(detector.runtime)
    single_pass_detector.settings = replace(detector.settings, adaptive=False)

    adaptive = compare_polygons(boxes, detector(image).polygons)
    single_pass = compare_polygons(boxes, single_pass_detector(image).polygons)

    adaptive_ious = adaptive.iou[adaptive.find_matches()]
    assert len(adaptive_ious) >= 0.95 * len(boxes)
    assert adaptive_ious.sum() > single_pass.iou[single_pass.find_matches()].sum()


def test_ordinary_image_takes_one_inference_pass(detector):
    runtime = CountingRuntime(detector.runtime)
    image, _ = render_page((1280, 720), 30)
    assert len(Detector(runtime)(image)) > 50
    assert runtime.call_count == 1


@pytest.mark.parametrize(("font_size", "headline_font_size"), [(16, 250), (40, 700)])
def test_headline_and_body_text_are_both_detected(detector, font_size, headline_font_size):
    image, boxes = render_words((1800, 1400), [("SALE", 40, 400, headline_font_size)])
    body, body_boxes = render_page((1800, 450), font_size)
    image.paste(body)

    detections = detector(image)

    assert compute_f_score(boxes + body_boxes, detections.polygons) >= 0.98
    assert compute_f_score(boxes, detections[detections.boxes[:, 3] > 450].polygons) == 1


@pytest.mark.slow
def test_small_print_is_detected_beside_large_text(detector):
    placements = [("THEATRE", 500, 300, 240), ("GARDEN", 300, 2200, 20), ("MUSEUM", 3100, 1700, 20)]
    image, boxes = render_words((3600, 2400), placements)
    assert compute_f_score(boxes, detector(image).polygons) == 1
