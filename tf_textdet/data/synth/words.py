"""Sampling the words of a scene."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from random import Random

import numpy as np

from tf_textdet.data.synth.fonts import Font, FontSampler
from tf_textdet.data.synth.values import generate_value, sample_pattern

_WORD_ATTEMPT_COUNT = 20
# Cumulative probabilities that a Latin word is replaced or extended.
_VALUE_LIMIT = 0.12
_SHORT_WORD_LIMIT = 0.32
_SUFFIX_LIMIT = 0.38
_INITIAL_LIMIT = 0.42
_SHORT_NUMBER_PROBABILITY = 0.4
_SHORT_WORDS = (
    "a I to of in on at is by we it or no up the and for you all new not out are with".split()
)
_SUFFIXES = (",", ".", ":", "!", "'s", ".com")


class LetterCase(Enum):
    """The capitalization of a word."""

    UNCHANGED = 0
    TITLE = 1
    UPPER = 2


def _sample_value(rng: np.random.Generator) -> str:
    """Return one token of a random number, price, date, code or address."""
    random = Random(int(rng.integers(2**63)))
    kinds = ("digit", "integer", "integer") if random.random() < _SHORT_NUMBER_PROBABILITY else ()
    return random.choice(generate_value(sample_pattern(random, *kinds), random).split())


def _vary_latin_word(word: str, random_value: float, rng: np.random.Generator) -> str:
    """Produce the tokens that a word list lacks: values, short words, punctuation and initials."""
    if random_value < _VALUE_LIMIT:
        return _sample_value(rng)
    if random_value < _SHORT_WORD_LIMIT:
        return _SHORT_WORDS[rng.integers(len(_SHORT_WORDS))]
    if random_value < _SUFFIX_LIMIT:
        return word + str(rng.choice(_SUFFIXES))
    if random_value < _INITIAL_LIMIT:
        return word[0].upper()
    return word


@dataclass(frozen=True)
class Script:
    """The words of one writing system, and the fonts that can render them."""

    name: str
    sampling_weight: float
    words: Sequence[str]
    fonts: FontSampler
    right_to_left: bool
    unspaced: bool  # Chinese and Japanese.
    is_standard: bool  # False for the user's words, which are rendered unchanged.

    def sample_word(
        self, font: Font, rng: np.random.Generator, letter_case: LetterCase
    ) -> str | None:
        """Return a random word that `font` can render, or None if every attempt fails."""
        for _ in range(_WORD_ATTEMPT_COUNT):
            word = self._sample_listed_word(rng)
            random_value = rng.random()
            if self.is_standard:
                word = self._vary_word(word, random_value, rng, letter_case)
            if font.can_render(word):
                return word
        return None

    def _sample_listed_word(self, rng: np.random.Generator) -> str:
        return self.words[int(rng.integers(len(self.words)))]

    def _vary_word(
        self, word: str, random_value: float, rng: np.random.Generator, letter_case: LetterCase
    ) -> str:
        if self.unspaced or self.name == "thai":
            word += "".join(self._sample_listed_word(rng) for _ in range(rng.integers(3)))
        elif self.name == "latin":
            word = _vary_latin_word(word, random_value, rng)
        if letter_case is LetterCase.TITLE:
            return word.capitalize()
        return word.upper() if letter_case is LetterCase.UPPER else word
