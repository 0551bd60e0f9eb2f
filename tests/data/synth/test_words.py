import re
from random import Random

import numpy as np
from support.helpers import assert_single_line_error, run_textdet

from tf_textdet.data.synth import SyntheticTextGenerator
from tf_textdet.data.synth.values import generate_value
from tf_textdet.data.synth.word_lists import load_user_scripts


def test_word_with_missing_glyph_is_never_rendered(font, tmp_path):
    word_path = tmp_path / "words.txt"
    word_path.write_text("apple pear plum fig lime date a\u4e2db", "utf-8")
    generator = SyntheticTextGenerator(load_user_scripts([word_path], [font]))
    rng = np.random.default_rng(0)

    texts = {text for _ in range(6) for text in generator.generate_scene(rng).texts}

    assert texts == {"apple", "pear", "plum", "fig", "lime", "date"}


def test_script_without_font_is_rejected(font_path, tmp_path):
    word_path = tmp_path / "words.txt"
    word_path.write_text("\u4e2d\u6587", "utf-8")

    result = run_textdet(
        "data", "synth", "--out", tmp_path / "output", "--words", word_path, "--fonts", font_path
    )

    assert_single_line_error(result, "no font has")


def test_generate_value_matches_pattern():
    random = Random(0)
    for _ in range(20):
        value = generate_value("^~,000.9A*", random)
        assert re.fullmatch(r"[+-]\d{1,3},\d{3}\.[1-9][A-Z][a-z]+", value)
