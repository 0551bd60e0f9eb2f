import cv2
import numpy as np
import pytest
from support.helpers import rasterize_sidelines

from tf_textdet.data.synth import layouts, text_style
from tf_textdet.data.synth.block import bend_block
from tf_textdet.data.synth.glyphs import (
    Glyphs,
    measure_min_word_gap,
    render_glyphs,
    render_on_plates,
)
from tf_textdet.data.synth.pictograms import Pictograms
from tf_textdet.data.synth.typesetting import typeset_block
from tf_textdet.geometry.raster import fill_polygon, to_fixed_point


def typeset_sign(script, **options):
    rng = np.random.default_rng(3)
    return typeset_block(
        script, rng, font_size=40, max_width=500, max_lines=2, max_words=3, **options
    )


def rasterize_labels(block):
    return rasterize_sidelines(block.sidelines, block.glyph_mask.shape)


def compute_labeled_fraction(block):
    return block.glyph_mask[rasterize_labels(block)].sum() / block.glyph_mask.sum()


@pytest.fixture(scope="module", params=["straight", "vertical", "arch", "inverted_arch"])
def block(request, script):
    block = typeset_sign(script, vertical=request.param == "vertical")
    angle = {"arch": 2.5, "inverted_arch": -2}.get(request.param)
    return bend_block(block, angle) if angle else block


def test_labels_cover_glyphs(block):
    assert compute_labeled_fraction(block) > 0.995


def test_labels_are_tight(block):
    is_near_glyph = cv2.dilate(block.glyph_mask, np.ones((25, 25))) > 0
    assert is_near_glyph[rasterize_labels(block)].mean() > 0.95


def test_panel_contains_glyphs(block):
    panel_mask = np.zeros_like(block.glyph_mask)
    fill_polygon(panel_mask, to_fixed_point(block.panel, 1), 1)
    assert panel_mask[block.glyph_mask > 127].all()
    assert not panel_mask.all()


def test_logo_has_no_label(script):
    logo = np.full((30, 30), 255, np.uint8)

    block = typeset_sign(script, logo=logo)

    assert ((block.glyph_mask > 127) & ~rasterize_labels(block)).sum() == logo.size
    assert len(block.sidelines) == len(block.texts) > 1


def test_min_word_gap_is_at_least_space_advance(font):
    assert measure_min_word_gap(font) >= font.get_face(48).getlength(" ") / 48


def test_word_gaps_are_at_least_min_word_gap(script, monkeypatch):
    monkeypatch.setattr(text_style, "measure_min_word_gap", lambda font: 1)

    block = typeset_block(
        script, np.random.default_rng(0), font_size=40, max_width=4000, max_lines=1, max_words=8
    )

    gaps = block.sidelines[1:, 0, 0, 0] - block.sidelines[:-1, 0, -1, 0]
    assert len(gaps) > 2
    assert gaps.min() > 30


@pytest.mark.parametrize("is_disc", [False, True])
def test_plate_contains_entire_letter(font, is_disc):
    letters = [render_glyphs(letter, font.get_face(40)) for letter in "Wij"]
    blank = Glyphs(np.zeros((1, 1), np.uint8), 0)

    *plates, blank_plate = render_on_plates([*letters, blank], is_disc)

    for letter, plate in zip(letters, plates, strict=True):
        assert int(blank_plate.mask.sum()) - int(plate.mask.sum()) == letter.mask.sum()


def test_table_words_start_in_columns(script):
    block = layouts.generate_table_block(script, np.random.default_rng(0), 16, 512)

    top_left, bottom_left = block.sidelines[:, :, 0].transpose(1, 0, 2)
    label_margins = (bottom_left - top_left)[:, 1] * 0.09 / 1.18
    starts = top_left[:, 0] + label_margins
    assert len(starts) > 30
    assert 3 <= len(np.unique(starts.round())) <= 7


def test_labels_cover_glyphs_in_every_sign_style(script):
    rng = np.random.default_rng(0)
    for _ in range(60):
        block = layouts.generate_sign_block(script, rng, 40, 512, Pictograms([]))
        assert compute_labeled_fraction(block) > 0.96
