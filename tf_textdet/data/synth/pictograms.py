"""Logos and ornaments: hard negatives that are painted like text, and often beside it."""

from collections.abc import Sequence

import numpy as np

from tf_textdet.data.synth.fonts import Font
from tf_textdet.data.synth.glyphs import render_glyphs

# Unicode's weather, dingbats, plants, food and animals, without the symbols that resemble letters.
_CODE_POINT_RANGES = (
    (0x2600, 0x2607),
    (0x2654, 0x2668),
    (0x2722, 0x2753),
    (0x1F300, 0x1F3D0),
    (0x1F400, 0x1F499),
)
_CODE_POINTS = frozenset(code for start, stop in _CODE_POINT_RANGES for code in range(start, stop))


class Pictograms:
    """The pictograms that `fonts` have glyphs for. There may be none."""

    def __init__(self, fonts: Sequence[Font]) -> None:
        fonts_by_code = {code: font for font in fonts for code in _CODE_POINTS & font.characters}
        self._glyphs = sorted(fonts_by_code.items())

    def __len__(self) -> int:
        return len(self._glyphs)

    def sample_glyph_mask(self, rng: np.random.Generator, font_size: int) -> np.ndarray:
        """Return the tightly cropped uint8 mask of a random pictogram."""
        code, font = self._glyphs[rng.integers(len(self))]
        return render_glyphs(chr(code), font.get_face(font_size)).mask
