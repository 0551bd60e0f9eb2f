"""HierText: paragraphs of lines of words. Only the words are read."""

from collections.abc import Iterator
from typing import Any

from tf_textdet.data.annotations import (
    AnnotatedImage,
    TextInstance,
    create_text_instance,
    parse_flag,
)
from tf_textdet.data.formats.base import (
    FileFormat,
    LabelFile,
    parse_declared_size,
    report_errors_at,
)


def _parse_word(word: dict[str, Any]) -> TextInstance:
    is_legible = parse_flag(word.get("legible", True))
    return create_text_instance(word["vertices"], word.get("text"), ignore=not is_legible)


def _read_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    for location, document in label_file.iterate_json_objects():
        for number, image in enumerate(document["annotations"], 1):
            with report_errors_at(f"{location}, image {number}"):
                words = [
                    _parse_word(word)
                    for paragraph in image["paragraphs"]
                    for line in paragraph["lines"]
                    for word in line["words"]
                ]
                size_wh = parse_declared_size(image.get("image_width"), image.get("image_height"))
                yield AnnotatedImage(str(image["image_id"]), words, size_wh)


def _matches_format(file: LabelFile) -> bool:
    if not file.has_json_keys("annotations"):
        return False
    _, document = next(file.iterate_json_objects())
    images = document["annotations"]
    return isinstance(images, list) and any("paragraphs" in image for image in images[:1])


HIERTEXT = FileFormat(_matches_format, _read_samples)
