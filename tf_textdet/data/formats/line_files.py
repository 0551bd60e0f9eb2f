"""Reading the formats that have one line per word."""

import re
from collections.abc import Set
from dataclasses import replace
from pathlib import Path

from tf_textdet.data.annotations import AnnotatedImage, TextInstance
from tf_textdet.data.formats import LINE_FORMATS
from tf_textdet.data.formats.base import TEXT_SUFFIXES, LabelFile
from tf_textdet.data.formats.fields import is_number, split_fields
from tf_textdet.data.formats.icdar_writer import SIDECAR_SUFFIX, apply_sidecar
from tf_textdet.data.formats.polygons import UNTRANSCRIBED_POLYGONS, has_only_coordinates
from tf_textdet.data.name_index import get_image_key
from tf_textdet.utils.file_listing import FileEntry

_STARTS_WITH_NUMBERS = re.compile(
    rb'^\W{0,9}([0-9][0-9.eE+-]{0,30}["\t ,;-]{1,30}){2}[0-9]', re.MULTILINE
)
# Only column names that confirm the formats' order of coordinates. Any other header is an error.
_HEADER = re.compile(
    r"(x_?\d+ y_?\d+ ){2,}(?![xy]_?\d)|x_?min y_?min x_?max y_?max |left top right bottom "
)
_HEADER_SEPARATORS = re.compile(r'["\s,;]+')
_MIN_LINES_WITH_SPARE_SEPARATOR = 2  # A single transcription may end in a comma.


def _remove_header(label_file: LabelFile) -> None:
    if label_file.lines:
        _, first_line = label_file.lines[0]
        if _HEADER.match(_HEADER_SEPARATORS.sub(" ", first_line.lower() + " ").lstrip()):
            del label_file.lines[0]


def _collect_lines(label_files: list[LabelFile]) -> list[str]:
    return [line for label_file in label_files for _, line in label_file.lines]


def _remove_spare_separators(label_files: list[LabelFile]) -> None:
    """Remove the empty columns that end every line of `label_files`."""
    lines = _collect_lines(label_files)
    if len(lines) < _MIN_LINES_WITH_SPARE_SEPARATOR or not lines[0].endswith((",", ";")):
        return
    if count := min(len(line) - len(line.rstrip(split_fields(line).separator)) for line in lines):
        for label_file in label_files:
            label_file.lines[:] = [(number, line[:-count]) for number, line in label_file.lines]


def remove_table_formatting(label_files: list[LabelFile]) -> None:
    """Remove header rows and empty last columns from the lines of one directory's files."""
    for label_file in label_files:
        _remove_header(label_file)
    _remove_spare_separators(label_files)
    for label_file in label_files:
        _remove_spare_separators([label_file])


def _convert_texts_to_scores(words: list[TextInstance], lines: list[str]) -> None:
    """Reinterpret the texts as scores if all are unquoted and from 0 to 1, and one is a decimal."""
    are_fractions = all(is_number(word.text) and 0 <= float(word.text) <= 1 for word in words)
    if not are_fractions or not all(split_fields(line).is_numeric for line in lines):
        return
    if any("." in word.text for word in words):
        for word in words:
            word.score = float(word.text)
            word.text = ""


def read_line_files(
    label_files: list[LabelFile], format_name: str, all_files: Set[FileEntry]
) -> list[AnnotatedImage]:
    """Return one sample per file, or raise `TextdetError` with the first invalid line.

    Args:
        label_files: The files of one directory that have the same format.
        format_name: A key of `LINE_FORMATS`.
        all_files: The dataset's files, among which sidecar files are looked up.
    """
    format = LINE_FORMATS[format_name]
    lines = _collect_lines(label_files)
    if format_name == "polygons" and has_only_coordinates(lines):
        format = UNTRANSCRIBED_POLYGONS
    samples = [
        AnnotatedImage(
            label_file.stem,
            label_file.parse_words(format.parse_line),
            is_exif_oriented=format.is_exif_oriented,
            is_normalized=format.is_normalized,
            label_file=label_file.file,
        )
        for label_file in label_files
    ]
    _convert_texts_to_scores([word for sample in samples for word in sample.words], lines)
    for sample, label_file in zip(samples, label_files, strict=True):
        sidecar = replace(label_file.file, name=label_file.file.name + SIDECAR_SUFFIX)
        if sidecar in all_files:
            apply_sidecar(sample.words, _collect_lines([label_file]), LabelFile(sidecar))
    return samples


def is_line_file(label_file: LabelFile, image_keys: set[str]) -> bool:
    """Distinguish labels from other text files, such as a README or a file list.

    Args:
        label_file: The file to classify.
        image_keys: The `get_image_key` of each image in the dataset.

    Returns:
        Whether it is a text file that is named after an image, has a label prefix such as "gt_",
        is empty, or has a line that starts with numbers.
    """
    if label_file.suffix not in TEXT_SUFFIXES:
        return False
    content = label_file.file.read()
    key = get_image_key(label_file.stem)
    has_label_name = key in image_keys or key != Path(label_file.stem).name.casefold()
    if has_label_name or not content.strip():
        return True
    # Without its null bytes UTF-16 matches too, so its encoding is reported instead of skipped.
    return bool(_STARTS_WITH_NUMBERS.search(content.replace(b"\0", b"")))
