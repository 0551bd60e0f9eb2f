"""Detecting which of the formats with one line per word a directory's files have."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from tf_textdet.data.annotations import IGNORE_LABEL
from tf_textdet.data.formats import LINE_FORMATS
from tf_textdet.data.formats.base import LabelFile
from tf_textdet.data.formats.fields import split_fields
from tf_textdet.data.formats.polygons import has_only_coordinates, is_ambiguous_pentagon
from tf_textdet.errors import TextdetError

_MIN_NUMBERS_PER_LINE = 4
_SCRIPT_BEFORE_IGNORE_LABEL = re.compile(rf"[0-9],[^\W\d]+,{IGNORE_LABEL}$")
_GENERAL_FORMATS = ("polygons", "icdar2015")  # They also parse other formats' lines, incorrectly.
_FORMATS_DETECTED_PER_FILE = ("yolo", "mlt", "icdar2013")
_FORMATS_DETECTED_BY_MAJORITY = ("yolo", "mlt", "td500")


def _collect_lines(label_files: Sequence[LabelFile]) -> list[tuple[LabelFile, int, str]]:
    """Return (file, line number, line). A malformed line is excluded: parsing reports it."""
    return [
        (label_file, line_number, line)
        for label_file in label_files
        for line_number, line in label_file.lines
        if len(split_fields(line).numbers) >= _MIN_NUMBERS_PER_LINE
    ]


def _matches_format(name: str, lines: Sequence[str]) -> bool:
    matches_format = LINE_FORMATS[name].matches_format
    return bool(lines and matches_format and matches_format(lines))


def _detect_common_format(label_files: list[LabelFile], directory: Path) -> str:
    """Return the format that all lines match, or else "polygons"."""
    if all(label_file.suffix == ".gt" for label_file in label_files):
        return "td500"
    lines = [line for _, _, line in _collect_lines(label_files)]
    names = [name for name in LINE_FORMATS if _matches_format(name, lines)]
    if "yolo" in names:  # In any other format, all words would be smaller than two pixels.
        return "yolo"
    if len(names) > 1:
        raise TextdetError(f"{directory}: could be {' or '.join(names)}: select one with `format`")
    return names[0] if names else "polygons"


def _detect_own_format(label_file: LabelFile) -> str | None:
    """Return the format of a file that cannot be meant as polygons, or None."""
    lines = [line for _, _, line in _collect_lines([label_file])]
    name = next((name for name in _FORMATS_DETECTED_PER_FILE if _matches_format(name, lines)), None)
    if name == "icdar2013" and all(line.endswith(IGNORE_LABEL) for line in lines):
        return None  # Line segments are written like this.
    return name


def _reject_outlier_line(label_files: list[LabelFile]) -> None:
    """Raise if most lines have a specific format, which one line must not change for all."""
    rows = _collect_lines(label_files)
    for name in _FORMATS_DETECTED_BY_MAJORITY:
        outliers = [row for row in rows if not _matches_format(name, [row[2]])]
        if 0 < len(outliers) < len(rows) / 2:
            label_file, line_number, _ = outliers[0]
            raise TextdetError(
                f"{label_file.file}, line {line_number}: is not {name}, unlike most lines: "
                "correct it, or select the format with `format`"
            )


def _reject_ambiguous_line(label_files: list[LabelFile]) -> None:
    rows = _collect_lines(label_files)
    is_transcribed = not has_only_coordinates([line for _, _, line in rows])
    for label_file, line_number, line in rows:
        if is_ambiguous_pentagon(line, is_transcribed):
            raise TextdetError(
                f"{label_file.file}, line {line_number}: ends in a transcription or a vertex: "
                "pass `format` icdar2015 for a transcription, or `format` polygons for a vertex"
            )


def _reject_unknown_script(label_files: list[LabelFile]) -> None:
    """Raise at a line such as "...,Thai,###", which would be read as a word."""
    for label_file, line_number, line in _collect_lines(label_files):
        if _SCRIPT_BEFORE_IGNORE_LABEL.search(line):
            raise TextdetError(
                f"{label_file.file}, line {line_number}: has a field before {IGNORE_LABEL}: "
                "pass `format` mlt if it is a script, or quote the transcription"
            )


def group_files_by_format(
    label_files: list[LabelFile], directory: Path
) -> dict[str, list[LabelFile]]:
    """Detect the format from the lines of all files together, and separate files that differ.

    Args:
        label_files: The line files of one directory.
        directory: That directory, for error messages.

    Returns:
        The files of each format, by its key in `LINE_FORMATS`.

    Raises:
        TextdetError: The format of the directory or of a line is ambiguous.
    """
    name = _detect_common_format(label_files, directory)
    if name not in _FORMATS_DETECTED_BY_MAJORITY:
        _reject_outlier_line(label_files)
    if name not in _GENERAL_FORMATS:
        return {name: label_files}
    groups: dict[str, list[LabelFile]] = defaultdict(list)
    for label_file in label_files:
        groups[_detect_own_format(label_file) or name].append(label_file)
    if len(groups) > 1 and name in groups:
        remaining_files = groups.pop(name)
        groups[_detect_common_format(remaining_files, directory)] += remaining_files
    _reject_ambiguous_line(groups.get("polygons", []))
    _reject_unknown_script([file for key in _GENERAL_FORMATS for file in groups.get(key, [])])
    return groups
