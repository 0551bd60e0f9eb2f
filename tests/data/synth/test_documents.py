import pickle
from random import Random

import cv2
import numpy as np
import pytest

from tf_textdet.data.synth.block import SIDELINE_POINT_COUNT
from tf_textdet.data.synth.documents import capture, illegible, typeface
from tf_textdet.data.synth.documents.displays import draw_display
from tf_textdet.data.synth.documents.region import Region
from tf_textdet.data.synth.documents.text import TextSampler, TextSource


def create_region(seed=0):
    foreground, background = np.zeros((2, 300, 400, 3), np.uint8)
    return Region(np.zeros((300, 400), np.uint8), foreground, background, Random(seed))


def draw_layout(generator, layout, seed):
    region = create_region(seed)
    source = TextSource(generator.scripts)
    layout(region, TextSampler(source, source.primary_script, region.random, is_scan=False))
    return region


def test_documents_have_clockwise_labels_inside_the_image(generator):
    word_count = 0
    for seed in range(40):
        side = (512, 256, 64)[seed % 3]
        scene = generator.generate_document(np.random.default_rng(seed), side)
        assert scene.image.shape == (side, side, 3)
        assert scene.image.dtype == np.uint8
        assert scene.sidelines.shape == (len(scene.texts), 2, SIDELINE_POINT_COUNT, 2)
        assert ((scene.sidelines >= 0) & (scene.sidelines <= side)).all()
        along = scene.sidelines[:, 0, -1] - scene.sidelines[:, 0, 0]
        down = scene.sidelines[:, 1, 0] - scene.sidelines[:, 0, 0]
        assert (along[:, 0] * down[:, 1] > along[:, 1] * down[:, 0]).all()
        assert all(len(text.split()) == 1 for text in scene.texts)
        word_count += len(scene.texts)
    assert word_count > 500


def test_document_is_independent_of_glyph_cache_and_pickling(generator):
    for seed in range(6):
        expected = generator.generate_document(np.random.default_rng(seed))
        typeface._rasterize_glyph.cache_clear()
        actual = pickle.loads(pickle.dumps(generator)).generate_document(
            np.random.default_rng(seed)
        )
        np.testing.assert_array_equal(actual.image, expected.image)
        np.testing.assert_array_equal(actual.sidelines, expected.sidelines)


def test_labels_cover_all_pixels_of_display_text(generator):
    for seed in range(8):
        region = draw_layout(generator, draw_display, seed)
        assert region.texts
        for (left, top), _, (right, bottom), _ in np.array(region.quadrilaterals).astype(int):
            region.mask[max(top, 0) : bottom, max(left, 0) : right] = 0
        assert not region.mask.any()


def test_illegible_paragraphs_have_no_labels(generator):
    region = draw_layout(generator, illegible.draw_illegible_paragraphs, 0)
    assert region.mask.any()
    assert not region.quadrilaterals


def test_each_token_is_one_label_and_lone_punctuation_is_ignored(font):
    face = typeface.Typeface(font, 20)
    region = create_region()
    region.draw_words(face, face.render_line("I -3.32 - 1,204.50"), 10, 40)
    assert region.texts == ["I", "-3.32", "1,204.50"]
    assert len(region.ignore_regions) == 1
    lefts, rights = np.array(region.quadrilaterals)[:, :2, 0].T
    assert (rights - lefts >= 8).all()
    assert (lefts[1:] > rights[:-1]).all()


@pytest.mark.parametrize(
    ("quarter_turns", "expected_direction"), [(0, (1, 0)), (1, (0, -1)), (3, (0, 1))]
)
def test_top_sideline_follows_reading_direction(font, quarter_turns, expected_direction):
    region = create_region()
    region.draw_label(typeface.Typeface(font, 20), "66.9", (99, 99), quarter_turns)
    start, end, *_ = np.array(region.quadrilaterals[0])
    assert tuple(np.sign(end - start)) == expected_direction


def test_warp_page_moves_points_with_pixels():
    image = cv2.rectangle(np.zeros((200, 200, 3), np.uint8), (40, 60), (49, 69), (255,) * 3, -1)
    image, points = capture.warp_page(image, np.array([[45.0, 65.0]]), np.random.default_rng(0))
    rows, columns = np.nonzero(image.min(axis=2) > 240)
    np.testing.assert_allclose(points[0], (columns.mean() + 0.5, rows.mean() + 0.5), atol=0.6)
