"""Types and helpers that the format modules share."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from tf_textdet.data.annotations import AnnotatedImage, TextInstance
from tf_textdet.errors import TextdetError, format_error
from tf_textdet.geometry.polygons import create_box
from tf_textdet.utils.file_listing import FileEntry

TEXT_SUFFIXES = (".txt", ".gt", ".csv", ".tsv")
LABEL_SUFFIXES = (*TEXT_SUFFIXES, ".json", ".jsonl", ".ndjson", ".xml", ".mat")
_BLANK_CHARACTERS = " \t,;\ufeff\x1a"  # Separators, the byte order mark and DOS's end of file.
_PARSE_ERRORS = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    SyntaxError,
    RecursionError,
    ArithmeticError,
)
_OUTPUT_DECIMALS = 4


@contextmanager
def report_errors_at(location: object) -> Iterator[None]:
    """Raise a parse error in the block as a `TextdetError` that starts with `location`."""
    try:
        yield
    except TextdetError:
        raise
    except KeyError as error:
        raise TextdetError(f"{location}: {error} is missing") from error
    except UnicodeDecodeError as error:
        line_number = error.object.count(b"\n", 0, error.start) + 1
        message = f"{location}, line {line_number}: not UTF-8 text: save it as UTF-8"
        raise TextdetError(message) from error
    except _PARSE_ERRORS as error:
        raise TextdetError(f"{location}: {format_error(error)}") from error


class LabelFile:
    """A label file, parsed on demand as text, JSON or XML. Parse errors are `TextdetError`."""

    def __init__(self, file: FileEntry) -> None:
        self.file = file
        self.suffix = file.suffix
        self.stem = os.path.splitext(file.name)[0]

    @cached_property
    def text(self) -> str:
        """The content, decoded as UTF-8 with an optional byte order mark."""
        with report_errors_at(self.file):
            return self.file.read().decode("utf-8-sig")

    @cached_property
    def lines(self) -> list[tuple[int, str]]:
        """The (line number, stripped line) of each line that contains more than separators."""
        lines = self.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        return [
            (line_number, line.strip())
            for line_number, line in enumerate(lines, 1)
            if line.strip(_BLANK_CHARACTERS)
        ]

    @cached_property
    def json_records(self) -> list[tuple[str, Any]]:
        """The (location, value) of the JSON document, or of each line of a JSON Lines file."""
        if self.suffix in (".xml", ".mat") or not self.lines:
            return []
        _, first_line = self.lines[0]
        if first_line.startswith("{") and first_line.endswith("}"):
            sources = [(f"{self.file}, line {number}", line) for number, line in self.lines]
        elif self.suffix in TEXT_SUFFIXES:
            return []
        else:
            sources = [(str(self.file), self.text)]
        records = []
        for location, source in sources:
            with report_errors_at(location):
                records.append((location, json.loads(source)))
        return records

    @cached_property
    def xml(self) -> Element:
        """The XML root element. Entity definitions are rejected."""
        from defusedxml.ElementTree import fromstring

        with report_errors_at(self.file):
            return fromstring(self.file.read())

    def has_json_keys(self, *keys: str) -> bool:
        """Return whether the file is JSON whose first object has all of `keys`."""
        value = self.json_records[0][1] if self.json_records else None
        if isinstance(value, list) and value:
            value = value[0]
        return isinstance(value, dict) and all(key in value for key in keys)

    def has_xml_element(self, xpath: str) -> bool:
        """Return whether the file is XML with an element that matches `xpath`."""
        return self.suffix == ".xml" and self.xml.find(xpath) is not None

    def iterate_json_objects(self) -> Iterator[tuple[str, Any]]:
        """Yield (location, object) for each top-level object: alone, in a list or one per line."""
        for location, value in self.json_records:
            if isinstance(value, list):
                for item_number, item in enumerate(value, 1):
                    yield f"{location}, item {item_number}", item
            else:
                yield location, value

    def parse_words(self, parse_line: Callable[[str], TextInstance]) -> list[TextInstance]:
        """Parse each line as one word."""
        words = []
        for line_number, line in self.lines:
            with report_errors_at(f"{self.file}, line {line_number}"):
                words.append(parse_line(line))
        return words


@dataclass(frozen=True)
class FileFormat:
    """A format that can be detected from a single file."""

    matches_format: Callable[[LabelFile], bool]
    read: Callable[[LabelFile], Iterable[AnnotatedImage]]


@dataclass(frozen=True)
class LineFormat:
    """A format with one file per image and one line per word.

    Attributes:
        parse_line: Parses one word, or raises `ValueError`.
        matches_format: Detects the format from the lines of all files in a directory, because
            one file is often ambiguous. None if the format is never detected.
        is_exif_oriented: See `AnnotatedImage`.
        is_normalized: See `AnnotatedImage`.
    """

    parse_line: Callable[[str], TextInstance]
    matches_format: Callable[[Sequence[str]], bool] | None = None
    is_exif_oriented: bool = False
    is_normalized: bool = False


def parse_declared_size(width: Any, height: Any) -> tuple[int, int] | None:
    """Convert numbers or numeric strings to (width, height), or to None if one is missing."""
    size_wh = int(float(width or 0)), int(float(height or 0))
    return size_wh if all(size_wh) else None


def parse_xywh_box(values: Iterable[Any]) -> np.ndarray:
    """Convert left, top, width and height, as numbers or numeric strings, to (4, 2) corners."""
    x, y, width, height = map(float, values)
    return create_box(x, y, x + width, y + height)


def to_json_numbers(values: np.ndarray) -> list[Any]:
    """Round `values` for output, as nested lists. They are `int` if all are integers."""
    rounded = values.astype(float).round(_OUTPUT_DECIMALS)
    if (rounded % 1 == 0).all():
        rounded = rounded.astype(int)
    return list(rounded.tolist())


def get_score_field(word: TextInstance) -> dict[str, float]:
    """Return the "score" entry of the word's JSON object, or {} if it has no score."""
    return {} if word.score is None else {"score": round(word.score, _OUTPUT_DECIMALS)}
