"""Total-Text's own text files: `x: [[...]], y: [[...]], ornt: [...], transcriptions: [...]`."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from tf_textdet.data.annotations import (
    IGNORE_LABEL,
    AnnotatedImage,
    TextInstance,
    create_text_instance,
)
from tf_textdet.data.formats.base import TEXT_SUFFIXES, FileFormat, LabelFile, report_errors_at

_RECORD_START = re.compile(r"x:\s*\[\[", re.IGNORECASE)
_RECORD = re.compile(
    r"x:\s*\[\[(?P<x>[^\]]*)\]\],\s*y:\s*\[\[(?P<y>[^\]]*)\]\],\s*ornt:\s*\[(?P<orientation>[^\]]*)\],"
    r"""\s*transcriptions:\s*\[(?:u?(?P<quote>['"])(?P<text>.*)(?P=quote))?\]""",
    re.IGNORECASE,
)
_DETECTION_LENGTH = 200  # The format is detected from this many characters.


def parse_totaltext_record(
    x_values: Any, y_values: Any, text: str, orientation: str
) -> TextInstance:
    """Return one word of Total-Text's text or MATLAB format, where "#" marks an ignore region."""
    if len(x_values) != len(y_values):
        raise ValueError(f"{len(x_values)} x values but {len(y_values)} y values")
    points = np.array([x_values, y_values], float).T
    return create_text_instance(points, IGNORE_LABEL if (text or orientation) == "#" else text)


def _collect_records(label_file: LabelFile) -> list[tuple[int, str]]:
    """Return the (first line number, text) of each record. A record may span several lines."""
    records: list[tuple[int, list[str]]] = []
    for line_number, line in label_file.lines:
        if _RECORD_START.match(line) or not records:
            records.append((line_number, []))
        records[-1][1].append(line)
    return [(line_number, " ".join(lines)) for line_number, lines in records]


def _parse_record(record: str) -> TextInstance:
    if not (match := _RECORD.fullmatch(record)):
        raise ValueError("expected x: [[...]], y: [[...]], ornt: [...], transcriptions: [...]")
    x_values, y_values = (match[axis].replace(",", " ").split() for axis in "xy")
    orientation = match["orientation"].strip("u'\" ")
    return parse_totaltext_record(x_values, y_values, match["text"] or "", orientation)


def _read_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    words = []
    for line_number, record in _collect_records(label_file):
        with report_errors_at(f"{label_file.file}, line {line_number}"):
            words.append(_parse_record(record))
    yield AnnotatedImage(label_file.stem, words)


def _matches_format(label_file: LabelFile) -> bool:
    if label_file.suffix not in TEXT_SUFFIXES:
        return False
    return bool(_RECORD_START.search(label_file.text[:_DETECTION_LENGTH]))


TOTAL_TEXT = FileFormat(_matches_format, _read_samples)
