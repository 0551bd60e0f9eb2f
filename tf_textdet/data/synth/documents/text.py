"""Sampling the scripts, fonts and tokens of documents."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random

from tf_textdet.data.synth.documents.sampling import sample_key, sample_log_uniform
from tf_textdet.data.synth.documents.typeface import Typeface
from tf_textdet.data.synth.fonts import Font
from tf_textdet.data.synth.values import generate_value, sample_pattern
from tf_textdet.data.synth.words import Script

# Font categories, as patterns of family or file names. A category without fonts uses all fonts.
_FAMILY_PATTERNS = {
    "office": r"Liberation S|Nimbus (Sans|Roman)|DejaVu S|Carlito|FreeS|Arial|Times|Helvetica",
    "text": r"Noto S|Roboto|Open Sans|Lato|Caladea|CMU (Serif|Sans|Bright|Concrete)|C059|P052|URW"
    r"|Libertine|Garamond|Vollkorn|Old Standard|^Cabin$|Karla|Oxygen-|Gillius|Baskervald|DIN"
    r"|Routed|Georgia|Verdana|Segoe",
    "monospace": r"Mono|Courier|Typewriter|Hack|Inconsolata|OCR B|OCRA$|Consolas|Menlo",
    "typewriter": r"Courier|Typewriter|Nimbus Mono|FreeMono|Liberation Mono",
    "handwriting": r"Script|Breip|Rufscript|Delphine|Steve|Humor|Comic|Domestic|Because|Z003",
    "display": r"",
}
_BODY_CATEGORY_WEIGHTS = {"office": 42, "text": 36, "monospace": 17, "handwriting": 2, "display": 3}
_SCAN_CATEGORY_WEIGHTS = {"office": 50, "text": 12, "typewriter": 38}
_EXCLUDED_FILE_PATTERN = r"Math|_K$|_I$"  # Mathematical, keycap and initial-letter fonts.
_STYLE_WEIGHTS = {r"(?i)ital|obli|it$": 0.2, r"(?i)bold|black|heavy": 0.45, r"(?i)light": 0.4}
_UNSHAPED_SCRIPTS = ("latin", "cyrillic", "korean", "LATIN", "CYRILLIC", "GREEK", "HANGUL")
_LATIN_PROBABILITY = 0.78
_HINTING_PROBABILITY = 0.3
_MAX_HINTED_FONT_SIZE = 16
_SHORT_WORD_PROBABILITY = 0.42
_VALUE_PROBABILITY = 0.06
_CAPITALIZATION_PROBABILITY = 0.16
_PUNCTUATION_PROBABILITY = 0.16
_FLAT_CHARACTER_PROBABILITY = 0.2
_SHAPED_VOCABULARY_SIZE = 24  # Shaping is slow, so a page repeats a few words.
_SHORT_WORDS = (
    "a a a I I the the the of of to to and and in in is it if on at as by we be or an no so up for "
    "you all not are was but its has our will with that this from have i.e. e.g. it's I'm & - A"
).split()
_PUNCTUATION_FORMATS = (
    '{}, {}, {}, {}, {}. {}. {}. {}: {}; {}? {}! ({}) "{}" \u201c{}\u201d {}\'s {}- {}). [{}]'
).split() + ["{}-{}", "{}-{}", "{}/{}"]


def _compute_font_weights(
    fonts: Sequence[Font], family_pattern: str
) -> tuple[list[Font], list[float]]:
    """Return the matching fonts, with weights that balance families and prefer regular styles."""
    stems = {font: Path(font.path or "").stem for font in fonts}
    matches = [
        font
        for font in fonts
        if any(re.search(family_pattern, name) for name in (font.family, stems[font]))
        and not re.search(_EXCLUDED_FILE_PATTERN, stems[font])
    ] or list(fonts)
    weights = dict.fromkeys(matches, 1.0)
    family_totals: dict[str, float] = defaultdict(float)
    for font in matches:
        for pattern, factor in _STYLE_WEIGHTS.items():
            if re.search(pattern, stems[font]):
                weights[font] *= factor
        family_totals[font.family] += weights[font]
    return matches, [weights[font] / family_totals[font.family] for font in matches]


class TextSource:
    """The scripts of a generator, with the fonts of each by category."""

    def __init__(self, scripts: Sequence[Script]) -> None:
        latin_scripts = [script for script in scripts if script.name.lower() == "latin"]
        self.primary_script = (latin_scripts or scripts)[0]
        self.other_scripts = [script for script in scripts if script is not self.primary_script]
        self.cjk_scripts = [script for script in scripts if script.unspaced]
        self._fonts = {
            (script.name, category): _compute_font_weights(
                script.fonts.fonts, pattern if script is self.primary_script else ""
            )
            for script in scripts
            for category, pattern in _FAMILY_PATTERNS.items()
        }

    def sample_script(self, random: Random) -> Script:
        if not self.other_scripts or random.random() < _LATIN_PROBABILITY:
            return self.primary_script
        weights = [script.sampling_weight**0.5 for script in self.other_scripts]
        return random.choices(self.other_scripts, weights)[0]

    def sample_font(self, script: Script, category: str, random: Random) -> Font:
        return random.choices(*self._fonts[script.name, category])[0]


class TextSampler:
    """Random typefaces and tokens in one script."""

    def __init__(self, source: TextSource, script: Script, random: Random, is_scan: bool) -> None:
        self.source = source
        self.script = script
        self.random = random
        self.is_scan = is_scan
        self._shaped = not script.unspaced and script.name not in _UNSHAPED_SCRIPTS
        self._words = script.words
        if self._shaped:
            self._words = [self._sample_shaped_token() for _ in range(_SHAPED_VOCABULARY_SIZE)]

    def _sample_shaped_token(self) -> str:
        word_count = self.random.randint(1, 4) if self.script.name == "thai" else 1
        return "".join(self.random.choices(self.script.words, k=word_count))

    def switch_script(self, script: Script | None = None) -> "TextSampler":
        """Return a sampler for `script`, which defaults to the primary script."""
        script = script or self.source.primary_script
        return TextSampler(self.source, script, self.random, self.is_scan)

    def sample_font_size(self) -> float:
        ranges = [(9, 14), (14, 22)] if self.is_scan else [(10, 30), (8, 48)]
        font_size = sample_log_uniform(self.random, *self.random.choices(ranges, (4, 1))[0])
        return font_size if self.script is self.source.primary_script else max(1.15 * font_size, 12)

    def sample_typeface(self, font_size: float = 0, category: str = "") -> Typeface:
        """Return a typeface: by default, one for body text, of a random size."""
        weights = _SCAN_CATEGORY_WEIGHTS if self.is_scan else _BODY_CATEGORY_WEIGHTS
        category = category or sample_key(self.random, weights)
        font_size = font_size or self.sample_font_size()
        if category in ("display", "handwriting"):
            font_size = max(font_size, 15)
        font = self.source.sample_font(self.script, category, self.random)
        can_hint = category == "office" and font_size < _MAX_HINTED_FONT_SIZE and not self.is_scan
        hinted = can_hint and self.random.random() < _HINTING_PROBABILITY
        return Typeface(font, font_size, hinted=hinted, shaped=self._shaped)

    def sample_word(self) -> str:
        """Return the shorter of two listed words, since word lists overrepresent long words."""
        word = min(self.random.choice(self._words), self.random.choice(self._words), key=len)
        return word.lower() if self.script.name == "latin" else word

    def sample_value(self, *kinds: str) -> str:
        return generate_value(sample_pattern(self.random, *kinds), self.random)

    def sample_run(self, length: int) -> str:
        """Return `length` characters without spaces, often with a flat one at an end or inside."""
        characters: list[str] = []
        while len(characters) < length:
            characters += self.sample_word()
        for index in (0, self.random.randrange(length), length - 1):
            if self.random.random() < _FLAT_CHARACTER_PROBABILITY:
                characters[index] = self.random.choice("\u4e00\u4e00\u4e00\u4e00\u4e8c\u4e09")
        return "".join(characters[:length])

    def sample_token(self) -> str:
        """Return a token of running text, with its punctuation."""
        random = self.random
        token = self.sample_word()
        if self._shaped or self.script.unspaced:
            return token
        if random.random() < _VALUE_PROBABILITY:
            token = self.sample_value().split()[-1]
        elif self.script.name == "latin" and random.random() < _SHORT_WORD_PROBABILITY:
            return random.choice(_SHORT_WORDS)
        elif random.random() < _CAPITALIZATION_PROBABILITY:
            token = token.capitalize()
        if random.random() < _PUNCTUATION_PROBABILITY:
            token = random.choice(_PUNCTUATION_FORMATS).format(token, self.sample_word())
        return token

    def sample_phrase(self, max_word_count: int, uppercase: bool = False) -> str:
        word_count = 1 if self.script.unspaced else self.random.randint(1, max_word_count)
        phrase = " ".join(self.sample_word() for _ in range(word_count))
        return phrase.upper() if uppercase else phrase.capitalize()
