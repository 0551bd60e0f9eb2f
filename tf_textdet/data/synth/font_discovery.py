"""Finding font files, and rejecting those whose glyphs do not look like text."""

import contextlib
import io
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageFont

from tf_textdet.data.synth.fonts import Font, load_face
from tf_textdet.errors import TextdetError
from tf_textdet.utils.imports import import_optional

SYSTEM_FONT_DIRECTORIES = ("/usr/share/fonts", "/System/Library/Fonts", "C:/Windows/Fonts")
_FONT_SUFFIXES = (".ttf", ".otf", ".ttc")
_PROBE_CHARACTERS = "CLOTU7cov"  # They have the same shape in nearly every font.
_PROBE_FONT_SIZE = 24
_DESCRIPTOR_SIDE = 5
_MIN_SIMILARITY = 0.28  # Debian's dingbat fonts fall below it, and a few ornate fonts with them.
_MIN_WEIGHT_CLASS = 300  # OpenType's "Light". Thinner fonts are hairlines.
_VISIBLE_ASCII = range(33, 127)


def _compute_probe_descriptors(face: ImageFont.FreeTypeFont) -> np.ndarray:
    """Return each probe character as 5 x 5 pixels, flattened, with zero mean and unit norm.

    They keep their side bearings: tightly cropped, italic and narrow fonts score like dingbats.
    """
    descriptors = np.zeros((len(_PROBE_CHARACTERS), _DESCRIPTOR_SIDE**2))
    for descriptor, mask in zip(descriptors, map(face.getmask, _PROBE_CHARACTERS), strict=True):
        if all(mask.size):
            image = Image.frombytes("L", mask.size, bytes(mask))
            thumbnail = image.resize((_DESCRIPTOR_SIDE, _DESCRIPTOR_SIDE), Image.Resampling.BOX)
            descriptor[:] = np.asarray(thumbnail).ravel()
    descriptors -= descriptors.mean(1, keepdims=True)
    return descriptors / (np.linalg.norm(descriptors, axis=1, keepdims=True) + 1e-9)


def _is_legible(font: Font, reference_descriptors: np.ndarray) -> bool:
    """Return whether its Latin letters, if any, resemble the reference's. Dingbats do not."""
    if not font.can_render(_PROBE_CHARACTERS):
        return True
    descriptors = _compute_probe_descriptors(font.get_face(_PROBE_FONT_SIZE))
    return bool((descriptors * reference_descriptors).sum(1).mean() > _MIN_SIMILARITY)


def _is_symbol_font(glyph_names: dict[int, str]) -> bool:
    name = glyph_names.get(ord("a"), "a")
    return name not in ("a", "A") and not name.startswith(("a.", "cid", "glyph", "uni"))


def _list_characters(tables: Any, glyph_names: dict[int, str]) -> frozenset[int]:
    """Return the code points that have a glyph in the fontTools font `tables`."""
    characters = frozenset(code for code, name in glyph_names.items() if name != ".notdef")
    if "loca" not in tables:
        return characters
    # A display font may map digits and punctuation to glyphs without an outline.
    offsets = tables["loca"]
    glyph_ids = {
        code: tables.getGlyphID(glyph_names[code])
        for code in characters.intersection(_VISIBLE_ASCII)
    }
    return characters - {
        code for code, glyph_id in glyph_ids.items() if offsets[glyph_id] == offsets[glyph_id + 1]
    }


def _read_font(path: Path | None) -> Font | None:
    """Read a font file, or Pillow's default font. Return None for a hairline or symbol font."""
    source = path or io.BytesIO(load_face(None, _PROBE_FONT_SIZE).font_bytes)
    font_tools = import_optional("fontTools.ttLib", "train")
    with font_tools.TTFont(source, fontNumber=0, lazy=True) as tables:
        glyph_names = tables.getBestCmap() or {}
        if _is_symbol_font(glyph_names):
            return None
        if "OS/2" in tables and tables["OS/2"].usWeightClass < _MIN_WEIGHT_CLASS:
            return None
        family = " ".join(str(tables["name"].getBestFamilyName()).split()[:2])
        return Font(str(path) if path else None, family, _list_characters(tables, glyph_names))


def _read_scalable_font(path: Path) -> Font | None:
    load_face(str(path), _PROBE_FONT_SIZE)  # Raises for bitmap fonts, such as color emoji.
    font_tools_logger = logging.getLogger("fontTools")
    previous_level = font_tools_logger.level
    font_tools_logger.setLevel(logging.ERROR)  # It warns of harmless flaws, such as invalid dates.
    try:
        return _read_font(path)
    finally:
        font_tools_logger.setLevel(previous_level)


def _list_font_files(path: Path) -> list[Path]:
    paths = [path] if path.is_file() else sorted(path.rglob("*"))
    return [path for path in paths if path.suffix.lower() in _FONT_SUFFIXES]


def load_builtin_fonts() -> list[Font]:
    """Return Pillow's default font, which every machine has."""
    font = _read_font(None)
    return [font] if font else []


def _find_system_fonts() -> list[Font]:
    fonts = load_builtin_fonts()
    reference_descriptors = _compute_probe_descriptors(load_face(None, _PROBE_FONT_SIZE))
    for directory in SYSTEM_FONT_DIRECTORIES:
        for path in _list_font_files(Path(directory)):
            with contextlib.suppress(Exception):  # Unusable system fonts are skipped.
                font = _read_scalable_font(path)
                if font and _is_legible(font, reference_descriptors):
                    fonts.append(font)
    return fonts


def find_fonts(font_paths: Sequence[str | Path] = ()) -> list[Font]:
    """Return the fonts in these files and directories, or by default the system's legible ones.

    Raises:
        TextdetError: A path does not exist, a font is unreadable, or there is no text font.
    """
    import_optional("fontTools", "train")
    if not font_paths:
        return _find_system_fonts()
    fonts = []
    for root in map(Path, font_paths):
        if not root.exists():
            raise TextdetError(f"{root}: no such font file or directory")
        for path in _list_font_files(root):
            try:
                font = _read_scalable_font(path)
            except Exception as error:
                raise TextdetError(f"{path}: not a usable font ({error})") from error
            if font:
                fonts.append(font)
    if not fonts:
        paths = ", ".join(map(str, font_paths))
        raise TextdetError(f"{paths}: holds no .ttf, .otf or .ttc text font")
    return fonts
