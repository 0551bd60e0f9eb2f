"""MMOCR: version 1's JSON and version 0's JSON lines."""

from collections.abc import Iterator
from typing import Any

from tf_textdet.data.annotations import AnnotatedImage, TextInstance, create_text_instance
from tf_textdet.data.formats.base import (
    FileFormat,
    LabelFile,
    parse_declared_size,
    report_errors_at,
)
from tf_textdet.data.formats.coco import parse_coco_annotation
from tf_textdet.geometry.polygons import create_box


def _parse_instance(instance: dict[str, Any]) -> TextInstance:
    points = instance.get("polygon") or create_box(*map(float, instance["bbox"]))
    return create_text_instance(points, instance.get("text"), instance.get("ignore"))


def _parse_image(image: dict[str, Any]) -> AnnotatedImage:
    if "instances" in image:  # Version 1.
        name = image["img_path"]
        words = [_parse_instance(instance) for instance in image["instances"]]
    else:
        name = image["file_name"]
        words = [word for item in image["annotations"] for word in parse_coco_annotation(item)]
    size_wh = parse_declared_size(image.get("width"), image.get("height"))
    return AnnotatedImage(str(name), words, size_wh)


def _read_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    for location, document in label_file.iterate_json_objects():
        for number, image in enumerate(document.get("data_list", [document]), 1):
            image_location = f"{location}, image {number}" if "data_list" in document else location
            with report_errors_at(image_location):
                yield _parse_image(image)


def _matches_format(file: LabelFile) -> bool:
    return file.has_json_keys("data_list") or file.has_json_keys("file_name", "annotations")


MMOCR = FileFormat(_matches_format, _read_samples)
