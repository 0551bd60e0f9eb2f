"""The font, spacing and lettering that the words of one block share."""

from dataclasses import dataclass

import numpy as np

from tf_textdet.data.augmentation.geometric import sample_log_uniform
from tf_textdet.data.synth.fonts import Font
from tf_textdet.data.synth.glyphs import (
    Glyphs,
    jitter_glyph,
    join_glyphs,
    measure_min_word_gap,
    render_glyphs,
    render_on_plates,
)
from tf_textdet.data.synth.words import LetterCase, Script

_MAX_SMALL_FONT_SIZE = 24  # Display fonts are rare up to this size.
_MAX_SIGN_WORD_COUNT = 5  # A block with more words per line is running text.
# In the order of `LetterCase`.
_SIGN_CASE_PROBABILITIES = (0.3, 0.3, 0.4)
_RUNNING_TEXT_CASE_PROBABILITIES = (0.7, 0.1, 0.2)
# The spaced scripts whose letters can be rendered one by one.
_SEPARABLE_SCRIPTS = ("latin", "cyrillic", "korean")
_TRACKING_PROBABILITY = 0.16
_UNSPACED_TRACKING_PROBABILITY = 0.3
_JITTER_PROBABILITY = 0.1
_PLATE_PROBABILITY = 0.2
_MIN_PLATE_FONT_SIZE = 32
_DISC_PLATE_PROBABILITY = 0.5
_CENTERED_PROBABILITY = 0.4
_WORD_GAP_PER_TRACKING = 1.7  # Keeps word gaps distinguishable from letter gaps.


@dataclass(frozen=True)
class TextStyle:
    """How a block's words are rendered. Distances are in pixels."""

    font: Font
    font_size: int
    letter_case: LetterCase
    is_vertical: bool
    is_jittered: bool
    has_plates: bool
    has_disc_plates: bool
    is_centered: bool
    tracking: int  # The gap between letters, or 0 for the font's own spacing.
    word_gap: int
    line_gap: int

    def render_word(self, text: str, rng: np.random.Generator) -> Glyphs:
        """Render one word. A vertical word is returned transposed."""
        face = self.font.get_face(self.font_size)
        if not (self.is_vertical or self.tracking or self.is_jittered):
            return render_glyphs(text, face)
        letters = [render_glyphs(letter, face) for letter in text]
        if self.is_jittered:
            letters = [jitter_glyph(letter, rng) for letter in letters]
        if self.has_plates:
            letters = render_on_plates(letters, self.has_disc_plates)
        default_gap = self.font_size // 7 if self.is_vertical else 0
        return join_glyphs(letters, self.tracking or default_gap, self.is_vertical)


def _sample_word_gap(script: Script, font: Font, font_size: int, rng: np.random.Generator) -> float:
    gap_em = rng.uniform(0.9, 1.6) if script.unspaced else sample_log_uniform(rng, 0.2, 0.6)
    return max(font_size * gap_em, font_size * measure_min_word_gap(font) + 1)


def sample_text_style(
    script: Script, rng: np.random.Generator, font_size: int, max_words: int, vertical: bool
) -> TextStyle:
    """Sample a style for lines of up to `max_words` words.

    `vertical` is ignored for scripts whose letters are joined or shaped.
    """
    font = script.fonts.sample_font(rng, large=font_size > _MAX_SMALL_FONT_SIZE)
    is_sign = max_words <= _MAX_SIGN_WORD_COUNT
    case_probabilities = _SIGN_CASE_PROBABILITIES if is_sign else _RUNNING_TEXT_CASE_PROBABILITIES
    letter_case = LetterCase(int(rng.choice(len(LetterCase), p=case_probabilities)))
    is_separable = script.unspaced or script.name in _SEPARABLE_SCRIPTS
    is_vertical = vertical and is_separable

    probability = _UNSPACED_TRACKING_PROBABILITY if script.unspaced else _TRACKING_PROBABILITY
    has_tracking = is_separable and rng.random() < probability
    tracking = 0
    if has_tracking:
        tracking = int(font_size * sample_log_uniform(rng, 0.1, 1.2 if script.unspaced else 0.8))
    is_jittered = is_separable and is_sign and rng.random() < _JITTER_PROBABILITY
    allows_plates = has_tracking and is_sign and font_size >= _MIN_PLATE_FONT_SIZE
    has_plates = allows_plates and rng.random() < _PLATE_PROBABILITY
    has_disc_plates = rng.random() < _DISC_PLATE_PROBABILITY
    if has_plates:
        tracking = tracking // 4 + 1

    word_gap = _sample_word_gap(script, font, font_size, rng) + _WORD_GAP_PER_TRACKING * tracking
    if is_jittered:
        word_gap += font_size / 8
    if has_plates:
        word_gap += font_size / 2
    line_gap = int(font_size * rng.uniform(0.08, 0.5))
    is_centered = rng.random() < _CENTERED_PROBABILITY
    return TextStyle(
        font=font,
        font_size=font_size,
        letter_case=LetterCase.UPPER if is_vertical else letter_case,
        is_vertical=is_vertical,
        is_jittered=is_jittered,
        has_plates=has_plates,
        has_disc_plates=has_disc_plates,
        is_centered=is_centered,
        tracking=tracking,
        word_gap=int(word_gap),
        line_gap=line_gap,
    )
