"""FUNSD: one JSON file per form, whose entities list their words."""

from collections.abc import Iterator
from typing import Any

from tf_textdet.data.annotations import AnnotatedImage, TextInstance, create_text_instance
from tf_textdet.data.formats.base import (
    FileFormat,
    LabelFile,
    report_errors_at,
)
from tf_textdet.geometry.polygons import create_box


def _parse_word(word: dict[str, Any]) -> TextInstance:
    box = create_box(*map(float, word["box"]))
    return create_text_instance(box, word["text"], ignore=not word["text"])


def _read_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    for location, document in label_file.iterate_json_objects():
        words: list[TextInstance] = []
        for number, entity in enumerate(document["form"], 1):
            with report_errors_at(f"{location}, entity {number}"):
                words += map(_parse_word, entity["words"])
        yield AnnotatedImage(label_file.stem, words)


FUNSD = FileFormat(lambda file: file.has_json_keys("form"), _read_samples)
