from dataclasses import replace
from string import ascii_letters, digits

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

from tf_textdet.data.synth import font_discovery
from tf_textdet.data.synth.font_discovery import find_fonts
from tf_textdet.data.synth.fonts import FontSampler
from tf_textdet.data.synth.pictograms import Pictograms


def write_dingbat_font(path, blank_characters=""):
    """Write a font whose letters and digits are diamonds. `blank_characters` have no outline."""
    names = {ord(character): f"uni{ord(character):04X}" for character in ascii_letters + digits}
    glyphs = {}
    for code, name in {0: ".notdef", **names}.items():
        pen = TTGlyphPen(None)
        if chr(code) not in blank_characters:
            pen.moveTo((0, 350))
            for point in (350, 700), (700, 350), (350, 0):
                pen.lineTo(point)
            pen.closePath()
        glyphs[name] = pen.glyph()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(names)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (750, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Diamonds", "styleName": "Regular"})
    builder.save(path)


def test_glyph_without_outline_is_missing(tmp_path):
    write_dingbat_font(tmp_path / "dingbats.ttf", blank_characters="3")

    (font,) = find_fonts([tmp_path])

    assert font.can_render("a2")
    assert not font.can_render("a3")


def test_system_dingbat_font_is_skipped(font_path, monkeypatch):
    write_dingbat_font(font_path.with_name("dingbats.ttf"))
    monkeypatch.setattr(font_discovery, "SYSTEM_FONT_DIRECTORIES", [font_path.parent])

    assert [font.path for font in find_fonts()] == [None, str(font_path)]


def test_user_dingbat_font_is_kept(font_path):
    write_dingbat_font(font_path.with_name("dingbats.ttf"))

    assert len(find_fonts([font_path.parent])) == 2


@pytest.mark.parametrize(
    ("large", "min_frequency", "max_frequency"), [(False, 0.45, 0.55), (True, 0.08, 0.2)]
)
def test_font_collection_does_not_dominate_sampling(font, large, min_frequency, max_frequency):
    collection = [
        replace(font, path=f"display/{index}.ttf", family=str(index)) for index in range(20)
    ]
    sampler = FontSampler([font, *collection])
    rng = np.random.default_rng(0)

    frequency = np.mean([sampler.sample_font(rng, large) is font for _ in range(1000)])

    assert min_frequency < frequency < max_frequency


def test_pictograms_require_font_with_glyph(font):
    font_with_star = replace(font, characters=font.characters | {0x2605})
    assert len(Pictograms([font])) == 0
    assert len(Pictograms([font, font_with_star])) == 1


def test_invalid_font_date_is_not_logged(tmp_path, caplog):
    path = tmp_path / "undated.ttf"
    write_dingbat_font(path)
    with TTFont(path) as font:
        font["head"].created = 1
        font.save(path)
    caplog.clear()

    assert len(find_fonts([path])) == 1
    assert not caplog.records
