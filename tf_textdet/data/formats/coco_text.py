"""COCO-Text and TextOCR, which store images and annotations by id in `imgs` and `anns`."""

from collections.abc import Iterator
from typing import Any

from tf_textdet.data.annotations import AnnotatedImage, TextInstance, create_text_instance
from tf_textdet.data.formats.base import (
    FileFormat,
    LabelFile,
    parse_declared_size,
    parse_xywh_box,
    report_errors_at,
)

_TEXTOCR_ILLEGIBLE = "."


def _parse_annotation(annotation: dict[str, Any]) -> TextInstance:
    text = annotation.get("utf8_string")
    if "points" in annotation:  # TextOCR.
        return create_text_instance(annotation["points"], text, text == _TEXTOCR_ILLEGIBLE)
    points = annotation.get("mask") or annotation.get("polygon")  # Versions 2 and 1.4.
    if not points:
        points = parse_xywh_box(annotation["bbox"])
    return create_text_instance(points, text, annotation.get("legibility") == "illegible")


def _read_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    for location, document in label_file.iterate_json_objects():
        images = document["imgs"]
        words: dict[str, list[TextInstance]] = {image_id: [] for image_id in images}
        for annotation_id, annotation in document["anns"].items():
            with report_errors_at(f"{location}, annotation {annotation_id}"):
                words[str(annotation["image_id"])].append(_parse_annotation(annotation))
        for image_id, image in images.items():
            if image.get("set") == "test" and not words[image_id]:
                continue  # The test labels are withheld, so the image is not a negative.
            size_wh = parse_declared_size(image.get("width"), image.get("height"))
            name = image.get("file_name") or image["filename"]
            yield AnnotatedImage(str(name), words[image_id], size_wh)


def _matches_textocr(file: LabelFile) -> bool:
    if not file.has_json_keys("imgs", "anns"):
        return False
    _, document = next(file.iterate_json_objects())
    return "points" in next(iter(document["anns"].values()), {})


TEXTOCR = FileFormat(_matches_textocr, _read_samples)
COCO_TEXT = FileFormat(lambda file: file.has_json_keys("imgs", "anns"), _read_samples)
