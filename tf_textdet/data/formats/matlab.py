"""MATLAB files: Total-Text's `polygt` and SynthText's gt.mat."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np

from tf_textdet.data.annotations import AnnotatedImage, create_text_instance
from tf_textdet.data.formats.base import FileFormat, LabelFile, report_errors_at
from tf_textdet.data.formats.totaltext import parse_totaltext_record
from tf_textdet.errors import TextdetError, format_error

_SYNTHTEXT_VARIABLES = ("imnames", "wordBB", "txt")
_VARIABLE_NAMES = ["polygt", "gt", *_SYNTHTEXT_VARIABLES]


def _load_variables(label_file: LabelFile) -> dict[str, Any]:
    from scipy.io import loadmat

    try:
        return loadmat(io.BytesIO(label_file.file.read()), variable_names=_VARIABLE_NAMES)
    except Exception as error:
        raise TextdetError(
            f"{label_file.file}: not a MATLAB 5 file ({format_error(error)})"
        ) from error


def _get_cell_text(cell: np.ndarray) -> str:
    return str(cell.flat[0]) if cell.size else ""


def _parse_totaltext(label_file: LabelFile, variables: dict[str, Any]) -> AnnotatedImage:
    """Parse rows of the form ("x:", x values, "y:", y values, transcription, orientation)."""
    words = []
    for number, row in enumerate(variables["gt" if "gt" in variables else "polygt"], 1):
        with report_errors_at(f"{label_file.file}, row {number}"):
            text = _get_cell_text(row[4])
            orientation = _get_cell_text(row[5]) if len(row) > 5 else ""
            words.append(parse_totaltext_record(row[1].ravel(), row[3].ravel(), text, orientation))
    return AnnotatedImage(label_file.stem, words)


def _parse_synthtext(label_file: LabelFile, variables: dict[str, Any]) -> Iterator[AnnotatedImage]:
    columns = (variables[key].ravel() for key in _SYNTHTEXT_VARIABLES)
    for number, (name, boxes, strings) in enumerate(zip(*columns, strict=True), 1):
        with report_errors_at(f"{label_file.file}, image {number}"):
            # `boxes` is (2, 4, word_count), or (2, 4) for one word.
            quadrilaterals = boxes.reshape(2, 4, -1).T
            texts = " ".join(map(str, strings.ravel())).split()  # A string may hold several words.
            words = [
                create_text_instance(points, text)
                for points, text in zip(quadrilaterals, texts, strict=True)
            ]
            yield AnnotatedImage(_get_cell_text(name), words)


def _read_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    variables = _load_variables(label_file)
    if "wordBB" in variables:
        yield from _parse_synthtext(label_file, variables)
    else:
        yield _parse_totaltext(label_file, variables)


MATLAB = FileFormat(lambda file: file.suffix == ".mat", _read_samples)
