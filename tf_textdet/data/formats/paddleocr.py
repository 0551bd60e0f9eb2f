"""PaddleOCR and PPOCRLabel: an image's path, a tab, and its words as JSON, on each line."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tf_textdet.data.annotations import (
    IGNORE_LABEL,
    AnnotatedImage,
    TextInstance,
    create_text_instance,
)
from tf_textdet.data.formats.base import (
    TEXT_SUFFIXES,
    FileFormat,
    LabelFile,
    get_score_field,
    report_errors_at,
    to_json_numbers,
)

_LINE_PATTERN = re.compile(r"(?P<name>.*?\S)\s+(?P<items>\[\s*(?:\{.*)?\])$")
_QUOTED_LINE_PATTERN = re.compile(r'(?P<name>.+?)[\t,;]"?(?P<items>(?<=")\[.*\](?=")|\[\])"?')
_IGNORE_MARKERS = (IGNORE_LABEL, "*")
_IGNORED_TEXT_KEY = "ignored_transcription"
_DETECTION_LINE_COUNT = 20  # The format is detected from this many lines.


def _unquote_line(line: str) -> str:
    """Undo the quoting and the empty cells of a line that a spreadsheet saved."""
    line = line.rstrip("\t,;")
    if match := _QUOTED_LINE_PATTERN.fullmatch(line):
        return match["name"].strip('"') + "\t" + match["items"].replace('""', '"')
    return line


def _is_label_line(line: str) -> bool:
    line = _unquote_line(line)
    if not line.endswith("]") or not _LINE_PATTERN.match(line):
        return False
    return '"points"' in line or line.endswith("\t[]")


def _matches_format(label_file: LabelFile) -> bool:
    if label_file.suffix not in TEXT_SUFFIXES:
        return False
    return any(_is_label_line(line) for _, line in label_file.lines[:_DETECTION_LINE_COUNT])


def _parse_item(item: dict[str, Any]) -> TextInstance:
    points = item["points"]
    text = item.get("transcription")
    ignore = text in _IGNORE_MARKERS or item.get("difficult")
    if text == IGNORE_LABEL:
        text = item.get(_IGNORED_TEXT_KEY, text)
    return create_text_instance(points, text, ignore, item.get("score"))


def _read_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    for line_number, line in label_file.lines:
        with report_errors_at(f"{label_file.file}, line {line_number}"):
            if not (match := _LINE_PATTERN.match(_unquote_line(line))):
                raise ValueError("expected an image path, a tab and a JSON list")
            words = [_parse_item(item) for item in json.loads(match["items"])]
        # Both tools load images with OpenCV, which applies the EXIF orientation.
        yield AnnotatedImage(match["name"], words, is_exif_oriented=True)


PADDLEOCR = FileFormat(_matches_format, _read_samples)


def _build_item(word: TextInstance) -> dict[str, Any]:
    """PaddleOCR's training disregards `difficult`, so an ignore region needs a marker."""
    needs_marker = word.ignore and word.text not in _IGNORE_MARKERS
    return {
        "transcription": IGNORE_LABEL if needs_marker else word.text,
        "points": to_json_numbers(word.polygon),
        "difficult": word.ignore,
        **({_IGNORED_TEXT_KEY: word.text} if needs_marker and word.text else {}),
        **get_score_field(word),
    }


class PaddleOcrSerializer:
    """Collects the labels of a dataset into one Label.txt."""

    filename = "Label.txt"

    def __init__(self, output_directory: Path) -> None:
        self._output_directory = output_directory
        self._rows: list[tuple[str, str]] = []

    def add_image(self, name: str, size_wh: tuple[int, int], words: list[TextInstance]) -> None:
        """Buffer the labels of the image at the relative path `name`. No size is stored."""
        items = json.dumps([_build_item(word) for word in words], ensure_ascii=False)
        self._rows.append((name, items))

    def iterate_chunks(self) -> Iterator[str]:
        """Yield the file's text."""
        keys = [self._get_image_key(name) for name, _ in self._rows]
        key_counts = Counter(keys)
        for key, (name, items) in zip(keys, self._rows, strict=True):
            yield f"{key if key_counts[key] == 1 else name}\t{items}\n"

    def _get_image_key(self, name: str) -> str:
        """Return <directory>/<file>, as PPOCRLabel expects, unless `name` is in a subdirectory."""
        if "/" in name and not name.startswith("../"):
            return name
        path = Path(os.path.abspath(self._output_directory / name))
        return f"{path.parent.name}/{path.name}"
