"""Writing ICDAR-style lines, with a sidecar file for the values that a line cannot store."""

import json
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

from tf_textdet.data.annotations import IGNORE_LABEL, TextInstance
from tf_textdet.data.formats.base import (
    LabelFile,
    get_score_field,
    report_errors_at,
    to_json_numbers,
)
from tf_textdet.images.exif import apply_exif_orientation_to_points, get_oriented_size

SIDECAR_SUFFIX = ".meta"  # Appended to the label file's name.
_QUAD_POINT_COUNT = 4
_PENTAGON_POINT_COUNT = 5


def has_only_scores(words: Sequence[TextInstance]) -> bool:
    """Return whether each word has a score from 0 to 1, which can replace its transcription."""
    return all(
        word.score is not None and 0 <= word.score <= 1 and not word.text and not word.ignore
        for word in words
    )


def _quote_text(text: str) -> str:
    """Quote `text` if a reader could parse it as coordinates or strip whitespace from it."""
    is_unambiguous = text[0].isalpha() and "," not in text and text == text.strip()
    if is_unambiguous or text == IGNORE_LABEL:
        return text
    return '"' + text.replace('"', '""') + '"'


def serialize_icdar(
    words: list[TextInstance], size_wh: tuple[int, int], orientation: int, inline_scores: bool
) -> tuple[str, str]:
    """Serialize one image's labels.

    Args:
        words: The words, in coordinates after EXIF orientation.
        size_wh: The image size after EXIF orientation.
        orientation: The EXIF orientation. The format ignores it, so it is undone.
        inline_scores: Whether scores may end the lines, if `has_only_scores(words)`.

    Returns:
        The label file's text, and the sidecar file's text or "" if it needs none.
    """
    stored_size_wh = get_oriented_size(size_wh, orientation)
    inline_scores = inline_scores and has_only_scores(words)
    has_text = any(word.text or word.ignore for word in words)
    lines = []
    records = []
    needs_sidecar = False
    for word in words:
        polygon = apply_exif_orientation_to_points(
            word.polygon, stored_size_wh, orientation, inverse=True
        )
        fields = [str(number) for number in to_json_numbers(polygon.ravel())]
        text = IGNORE_LABEL if word.ignore else " ".join(word.text.splitlines())
        if inline_scores:
            fields.append(f"{word.score:.4f}")
        elif text:
            fields.append(_quote_text(text))
        elif len(polygon) != _QUAD_POINT_COUNT and (
            has_text or len(polygon) <= _PENTAGON_POINT_COUNT
        ):
            fields.append('""')  # Otherwise the last vertex could be read as a transcription.
        lines.append(",".join(fields))
        records.append({"line": lines[-1], "text": word.text, **get_score_field(word)})
        needs_sidecar |= word.text not in (text, "") or (
            word.score is not None and not inline_scores
        )
    sidecar = json.dumps(records) if needs_sidecar else ""
    return "".join(f"{line}\n" for line in lines), sidecar


def apply_sidecar(words: list[TextInstance], lines: Sequence[str], sidecar: LabelFile) -> None:
    """Restore the text and score of each word whose line has not been edited, in place."""
    records = defaultdict[str, deque[dict[str, Any]]](deque)
    with report_errors_at(sidecar.file):
        for record in json.loads(sidecar.text):
            records[record["line"]].append(record)
        for word, line in zip(words, lines, strict=True):
            if records[line]:
                record = records[line].popleft()
                word.text = str(record["text"])
                word.score = float(record["score"]) if "score" in record else None
