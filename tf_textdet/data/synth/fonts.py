"""Fonts, their character coverage, and sampling among them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import ImageFont

# For large text, a directory of n families has the total weight n ** (1 + this exponent).
_LARGE_TEXT_FAMILY_EXPONENT = -0.35


@lru_cache(maxsize=512)
def load_face(path: str | None, font_size: int) -> ImageFont.FreeTypeFont:
    """Load the font file at `path`, or Pillow's default font if it is None."""
    face = ImageFont.truetype(path, font_size) if path else ImageFont.load_default(font_size)
    assert isinstance(face, ImageFont.FreeTypeFont)
    return face


@dataclass(frozen=True, eq=False)
class Font:
    """A font file (None for Pillow's default font) and the code points that it has glyphs for."""

    path: str | None
    family: str
    characters: frozenset[int]

    def can_render(self, text: str) -> bool:
        return self.characters.issuperset(map(ord, text))

    def get_face(self, font_size: int) -> ImageFont.FreeTypeFont:
        return load_face(self.path, font_size)


class FontSampler:
    """Samples a family and then a style, so that families with many styles do not dominate.

    Nor does a directory of hundreds of families. Such a collection is mostly display fonts, so it
    has the weight of one family for small text, and a higher weight for large text.
    """

    def __init__(self, fonts: Sequence[Font]) -> None:
        self.fonts = list(fonts)
        fonts_by_family = defaultdict(list)
        for font in fonts:
            fonts_by_family[font.family].append(font)
        self._families = list(fonts_by_family.values())
        directories = [Path(family[0].path or "").parent for family in self._families]
        counts_by_directory = Counter(directories)
        family_counts = np.array([counts_by_directory[path] for path in directories], float)
        small_text_weights = 1 / family_counts
        large_text_weights = family_counts**_LARGE_TEXT_FAMILY_EXPONENT
        self._small_text_probabilities = small_text_weights / small_text_weights.sum()
        self._large_text_probabilities = large_text_weights / large_text_weights.sum()

    def sample_font(self, rng: np.random.Generator, large: bool) -> Font:
        """Return a random font for small or for `large` text."""
        probabilities = self._large_text_probabilities if large else self._small_text_probabilities
        family = self._families[rng.choice(len(self._families), p=probabilities)]
        return family[rng.integers(len(family))]
