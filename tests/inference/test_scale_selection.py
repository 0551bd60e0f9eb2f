"""Scale selection, on a runtime whose response to scale is known exactly."""

import cv2
import numpy as np
import pytest
from support.helpers import compute_f_score

from tf_textdet import Detector
from tf_textdet.geometry.polygons import create_box
from tf_textdet.runtimes.base import Runtime
from tf_textdet.settings import Settings

MIN_VISIBLE_HEIGHT = 3
MIN_CONFIDENT_HEIGHT = 14
MAX_VISIBLE_HEIGHT = 150


class RectangleRuntime(Runtime):
    """Detects white rectangles within a range of heights, the low ones with a low score."""

    settings = Settings("cohesion", size=960, min_score=0.78)

    def __init__(self, fixed_shape_hw=None):
        self.fixed_shape_hw = fixed_shape_hw
        self.input_areas = []

    def __call__(self, pixels, min_score):
        assert self.fixed_shape_hw in (None, pixels.shape[:2])
        self.input_areas.append(pixels[..., 0].size)
        _, _, statistics, _ = cv2.connectedComponentsWithStats(np.uint8(pixels[..., 0] > 127))
        maps = np.zeros((*pixels.shape[:2], 5), np.float32)
        for left, top, width, height, _ in statistics[1:]:
            if MIN_VISIBLE_HEIGHT <= height <= MAX_VISIBLE_HEIGHT:
                score = 0.99 if height >= MIN_CONFIDENT_HEIGHT else 0.6
                maps[top : top + height, left : left + width, 0] = score
        return {"maps": maps}


def create_word(left, top, height):
    return create_box(left, top, left + 3 * height, top + height)


def create_paragraph(left, top, height, row_count, column_count):
    return [
        create_word(left + 4 * height * column, top + 2 * height * row, height)
        for row in range(row_count)
        for column in range(column_count)
    ]


def render_rectangles(size_wh, words):
    image = np.zeros((*size_wh[::-1], 3), np.uint8)
    for (left, top), _, (right, bottom), _ in np.array(words, int):
        image[top:bottom, left:right] = 255
    return image


def test_small_words_of_a_small_image_need_only_min_score():
    words = create_paragraph(20, 20, 10, 3, 4)
    detections = Detector(RectangleRuntime(), min_score=0.988)(render_rectangles((320, 240), words))
    assert len(detections) == len(words)


LAYOUTS = {
    "small print beside large text": (
        (3000, 2000),
        [create_word(200, 200, 300), create_word(2500, 1500, 18), create_word(0, 1982, 18)],
    ),
    "headline among small words": (
        (1800, 1350),
        [create_word(100, 40, 500), *create_paragraph(50, 700, 16, 10, 20)],
    ),
    "word that fills the image": ((1900, 700), [create_word(40, 40, 600)]),
}


@pytest.mark.parametrize("fixed_shape_hw", [None, (640, 640)])
@pytest.mark.parametrize("layout_name", LAYOUTS)
def test_words_of_all_heights_are_detected_once(layout_name, fixed_shape_hw):
    size_wh, words = LAYOUTS[layout_name]
    detections = Detector(RectangleRuntime(fixed_shape_hw))(render_rectangles(size_wh, words))
    assert compute_f_score(words, detections.polygons) == 1


@pytest.mark.parametrize("width", range(1200, 2201, 200))
@pytest.mark.parametrize("large_word_count", [1, 12])
def test_small_words_do_not_depend_on_image_size_or_other_words(width, large_word_count):
    words = create_paragraph(20, 20, 60, large_word_count // 4 + 1, min(large_word_count, 4))
    words += create_paragraph(900, 900, 14, 2, 2)
    detections = Detector(RectangleRuntime())(render_rectangles((width, 1080), words))
    assert compute_f_score(words, detections.polygons) == 1


def test_sparse_small_words_cost_less_than_one_pass_at_model_size():
    runtime = RectangleRuntime()
    words = [create_word(100 + 200 * index, 100 * index + 50, 14) for index in range(5)]
    assert len(Detector(runtime)(render_rectangles((1280, 720), words))) == len(words)
    assert len(runtime.input_areas) == 2
    assert sum(runtime.input_areas) < 0.75 * runtime.settings.size**2


def test_reliable_words_take_one_inference_pass():
    runtime = RectangleRuntime()
    words = create_paragraph(20, 20, 50, 4, 4)
    assert len(Detector(runtime)(render_rectangles((1280, 720), words))) == len(words)
    assert len(runtime.input_areas) == 1


def test_explicit_size_takes_one_inference_pass():
    runtime = RectangleRuntime()
    Detector(runtime, size=640)(render_rectangles((1280, 1280), [create_word(50, 50, 14)]))
    assert runtime.input_areas == [640 * 640]
