"""Loading the words of each script, from Debian's word lists or from the user's files."""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import features

from tf_textdet.data.formats.base import LabelFile
from tf_textdet.data.synth.fonts import Font, FontSampler
from tf_textdet.data.synth.words import Script
from tf_textdet.errors import TextdetError
from tf_textdet.utils.file_listing import FileEntry


class WordList(NamedTuple):
    """A script's sampling weight, and the installed file whose `pattern` matches are its words."""

    sampling_weight: float
    path: str
    pattern: str
    encoding: str = "utf-8"


WORD_LISTS = {
    "latin": WordList(0.6, "/usr/share/dict/american-english", r"(?m)^[A-Za-z]{2,12}$"),
    "chinese": WordList(0.13, "/usr/share/rime-data/pinyin_simp.dict.yaml", r"[\u4e00-\u9fff]{2,}"),
    "japanese": WordList(
        0.05, "/usr/share/skk/SKK-JISYO.L", r"[\u3041-\u30fc\u4e00-\u9fff]{2,7}", "euc-jp"
    ),
    "korean": WordList(0.04, "/usr/share/hunspell/ko.dic", r"[\uac00-\ud7a3]{2,}"),
    "cyrillic": WordList(0.03, "/usr/share/hunspell/ru_RU.dic", r"[\u0410-\u044f\u0451]{2,12}"),
    "arabic": WordList(0.04, "/usr/share/hunspell/ar.dic", r"[\u0621-\u064a]{3,}"),
    "devanagari": WordList(0.035, "/usr/share/hunspell/hi_IN.dic", r"[\u0900-\u0963]{3,}"),
    "bengali": WordList(0.03, "/usr/share/hunspell/bn_BD.dic", r"(?m)^[\u0981-\u09df]{2,10}$"),
    "thai": WordList(0.02, "/usr/share/hunspell/th_TH.dic", r"(?m)^[\u0e01-\u0e4d]{3,10}$"),
    "hebrew": WordList(0.0125, "/usr/share/hunspell/he_IL.dic", r"(?m)^[\u05d0-\u05ea]{2,7}\b"),
    # Debian has no Tamil hunspell dictionary. These are the language names of iso-codes.
    "tamil": WordList(
        0.0125,
        "/usr/share/locale/ta/LC_MESSAGES/iso_639-3.mo",
        r"[\u0b85-\u0bb9][\u0b82-\u0bcd]{2,}",
    ),
}
_NEEDS_SHAPING = re.compile(r"[\u0590-\u109f\u1780-\u17ff]")
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff]")
_UNSPACED = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]")
_MAX_WORD_COUNT = 20_000
_MAX_WORD_LENGTH = 40
_PROBE_WORD_COUNT = 40
_MIN_FONT_COVERAGE = 0.7  # The fraction of the probe words that a script's fonts must render.
_BUILTIN_WORD_COUNT = 2000


def _create_script(
    name: str,
    sampling_weight: float,
    words: Sequence[str],
    fonts: Sequence[Font],
    is_standard: bool = True,
) -> Script | None:
    """Return None if no font covers the words, or if they need shaping and Pillow lacks it."""
    words = words[:: len(words) // _MAX_WORD_COUNT + 1]
    probe_words = words[:: len(words) // _PROBE_WORD_COUNT + 1]
    min_count = _MIN_FONT_COVERAGE * len(probe_words)
    usable_fonts = [font for font in fonts if sum(map(font.can_render, probe_words)) > min_count]
    probe_text = "".join(probe_words)
    if not usable_fonts or (_NEEDS_SHAPING.search(probe_text) and not features.check("raqm")):
        return None
    return Script(
        name,
        sampling_weight,
        words,
        FontSampler(usable_fonts),
        right_to_left=bool(_RIGHT_TO_LEFT.search(probe_text)),
        unspaced=bool(_UNSPACED.search(probe_text)),
        is_standard=is_standard,
    )


def create_builtin_scripts(fonts: Sequence[Font]) -> list[Script]:
    """Return a Latin script of random letter strings, or no script if no font can render it."""
    rng = np.random.default_rng(0)
    letters = list(string.ascii_lowercase + "aaeeeiioounnrrsstt")
    words = ["".join(rng.choice(letters, rng.integers(3, 10))) for _ in range(_BUILTIN_WORD_COUNT)]
    script = _create_script("latin", WORD_LISTS["latin"].sampling_weight, words, fonts)
    return [script] if script else []


def load_system_scripts(fonts: Sequence[Font]) -> list[Script]:
    """Return every script whose word list is installed and that one of `fonts` can render.

    Raises:
        TextdetError: There is no such script.
    """
    scripts = []
    for name, word_list in WORD_LISTS.items():
        path = Path(word_list.path)
        if not path.is_file():
            continue
        text = unicodedata.normalize("NFC", path.read_text(word_list.encoding, errors="ignore"))
        words = re.findall(word_list.pattern, text)
        if script := _create_script(name, word_list.sampling_weight, words, fonts):
            scripts.append(script)
    if not any(script.name == "latin" for script in scripts):
        scripts += create_builtin_scripts(fonts)
    if not scripts:
        raise TextdetError(
            "none of the fonts has the letters of any installed word list: pass `word_paths`"
        )
    return scripts


def load_user_scripts(word_paths: Sequence[Path], fonts: Sequence[Font]) -> list[Script]:
    """Return the words of UTF-8 text files, grouped by the script of their first letter.

    Raises:
        TextdetError: The files have no words, or one of their scripts cannot be rendered.
    """
    words_by_script = defaultdict(list)
    for path in word_paths:
        for word in LabelFile(FileEntry(path.parent, path.name)).text.split():
            first_letter = next(filter(str.isalpha, word), "a")
            script_name = unicodedata.name(first_letter, "?").split()[0]
            words_by_script[script_name].append(word[:_MAX_WORD_LENGTH])
    if not words_by_script:
        raise TextdetError(f"{', '.join(map(str, word_paths))}: holds no words")
    scripts = []
    for name, words in words_by_script.items():
        script = _create_script(name, len(words), words, fonts, is_standard=False)
        if script is None:
            raise TextdetError(
                f"cannot render {name.lower()} words such as {words[0]}: no font has their "
                "letters, or they need shaping and libfribidi is not installed"
            )
        scripts.append(script)
    return scripts
