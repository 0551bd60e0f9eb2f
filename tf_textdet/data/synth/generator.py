"""The generator of synthetic scenes and documents."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from tf_textdet.data.augmentation.geometric import sample_log_uniform
from tf_textdet.data.augmentation.photometric import apply_degradation, apply_illumination
from tf_textdet.data.synth import layouts
from tf_textdet.data.synth.background import crop_text_free_region, generate_flat_background
from tf_textdet.data.synth.block import TextBlock
from tf_textdet.data.synth.clutter import add_clutter
from tf_textdet.data.synth.colors import sample_color
from tf_textdet.data.synth.documents.page import render_page
from tf_textdet.data.synth.documents.text import TextSource
from tf_textdet.data.synth.font_discovery import find_fonts, load_builtin_fonts
from tf_textdet.data.synth.fonts import Font
from tf_textdet.data.synth.pictograms import Pictograms
from tf_textdet.data.synth.scene import Scene, place_block
from tf_textdet.data.synth.word_lists import (
    WORD_LISTS,
    create_builtin_scripts,
    load_system_scripts,
    load_user_scripts,
)
from tf_textdet.data.synth.words import Script
from tf_textdet.data.training_sample import TrainingSample

_PAGE_PROBABILITY = 0.33  # The other scenes show signs.
_PHOTO_BACKGROUND_PROBABILITY = 0.85
_PHOTO_CLUTTER_PROBABILITY = 0.4  # A flat background always gets clutter.
_HUGE_TEXT_PROBABILITY = 0.12
_HUGE_TEXT_MAX_SIDE_FRACTION = 0.7
_MIN_FONT_SIZE = 11
_PAGE_MAX_FONT_SIZES = (20, 36)
_SIGN_MAX_FONT_SIZE = 72
_BLOCKS_PER_TILE = 7
_TILE_SIDE = 512
_MAX_OCCUPIED_FRACTION = 0.5
_WIRE_PROBABILITY = 0.25
_PAGE_DEGRADATION_PROBABILITY = 0.25
_SIGN_DEGRADATION_PROBABILITY = 0.6


def _generate_background(
    rng: np.random.Generator, side: int, photo: TrainingSample | None
) -> np.ndarray:
    crop = None
    if photo is not None and rng.random() < _PHOTO_BACKGROUND_PROBABILITY:
        crop = crop_text_free_region(photo, side, rng)
    image = generate_flat_background(side, rng) if crop is None else crop
    if crop is None or rng.random() < _PHOTO_CLUTTER_PROBABILITY:
        add_clutter(image, rng)
    return image


def _sample_font_sizes(rng: np.random.Generator, side: int, is_page: bool) -> list[float]:
    """Return one font size per block, in descending order."""
    if rng.random() < _HUGE_TEXT_PROBABILITY:
        max_font_size = side * _HUGE_TEXT_MAX_SIDE_FRACTION
    else:
        max_font_size = rng.choice(_PAGE_MAX_FONT_SIZES) if is_page else _SIGN_MAX_FONT_SIZE
    block_count = _BLOCKS_PER_TILE * max(1, side // _TILE_SIDE) ** 2
    font_sizes = [
        sample_log_uniform(rng, _MIN_FONT_SIZE, max_font_size) for _ in range(block_count)
    ]
    return sorted(font_sizes, reverse=True)


def _apply_outdoor_effects(image: np.ndarray, rng: np.random.Generator) -> None:
    """Add what covers a sign in a photo, in place: sometimes wires, and uneven illumination."""
    if rng.random() < _WIRE_PROBABILITY:
        for start, end in rng.integers(0, len(image), (rng.integers(1, 4), 2, 2)).tolist():
            cv2.line(image, start, end, sample_color(rng), int(rng.integers(1, 3)), cv2.LINE_AA)
    image[:] = apply_illumination(image, rng)


class SyntheticTextGenerator:
    """Generates labeled images of text. The same random generator state gives the same image.

    >>> scene = SyntheticTextGenerator.from_builtin().generate_scene(np.random.default_rng(0))
    >>> scene.image.shape
    (512, 512, 3)

    Args:
        scripts: The words and fonts of each script.
        fonts: The fonts to take pictograms from.
    """

    def __init__(self, scripts: Sequence[Script], fonts: Sequence[Font] = ()) -> None:
        self.scripts = list(scripts)
        self._pictograms = Pictograms(fonts)
        weights = np.array([script.sampling_weight for script in scripts])
        self._script_probabilities = weights / weights.sum()
        self._text_source = TextSource(scripts)

    @classmethod
    def from_system(
        cls, font_paths: Sequence[str | Path] = (), word_paths: Sequence[Path] = ()
    ) -> "SyntheticTextGenerator":
        """Create a generator from installed fonts and word lists.

        Args:
            font_paths: Font files or directories to use instead of the system's.
            word_paths: UTF-8 text files to use instead of the system's word lists.

        Raises:
            TextdetError: A file is missing or unreadable, or no font can render the words.
        """
        fonts = find_fonts(font_paths)
        scripts = load_user_scripts(word_paths, fonts) if word_paths else load_system_scripts(fonts)
        return cls(scripts, fonts)

    @classmethod
    def from_builtin(cls) -> "SyntheticTextGenerator":
        """Create a generator with Pillow's font and random words: the same on every machine."""
        return cls(create_builtin_scripts(load_builtin_fonts()))

    def get_missing_scripts(self) -> list[str]:
        """Return the scripts of the standard word lists that this generator cannot render."""
        available_names = {script.name for script in self.scripts}
        return [name for name in WORD_LISTS if name not in available_names]

    def _generate_block(
        self, rng: np.random.Generator, font_size: float, side: int, is_page: bool
    ) -> TextBlock | None:
        script = self.scripts[rng.choice(len(self.scripts), p=self._script_probabilities)]
        if is_page:
            return layouts.generate_page_block(script, rng, font_size, side)
        return layouts.generate_sign_block(script, rng, font_size, side, self._pictograms)

    def generate_scene(
        self, rng: np.random.Generator, side: int = 512, photo: TrainingSample | None = None
    ) -> Scene:
        """Generate a (side, side, 3) image of signs, or of plain blocks as on a page or screen.

        A text-free region of `photo` may become the background of the signs.
        """
        is_page = rng.random() < _PAGE_PROBABILITY
        scene = Scene(_generate_background(rng, side, None if is_page else photo))
        occupancy = np.zeros((side, side), bool)
        for font_size in _sample_font_sizes(rng, side, is_page):
            if occupancy[::8, ::8].mean() >= _MAX_OCCUPIED_FRACTION:
                break
            if block := self._generate_block(rng, font_size, side, is_page):
                place_block(scene, occupancy, block, font_size, is_page, rng)
        if not is_page:
            _apply_outdoor_effects(scene.image, rng)
        probability = _PAGE_DEGRADATION_PROBABILITY if is_page else _SIGN_DEGRADATION_PROBABILITY
        if rng.random() < probability:
            scene.image = apply_degradation(scene.image, rng)
        return scene

    def generate_document(self, rng: np.random.Generator, side: int = 512) -> Scene:
        """Generate a (side, side, 3) page or screenshot, with text at the fonts' own spacing."""
        return render_page(self._text_source, self._pictograms, rng, side)
