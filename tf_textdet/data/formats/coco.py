"""COCO instances, with polygons, boxes or ABCNet's Bezier curves."""

import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from tf_textdet.data.annotations import (
    AnnotatedImage,
    TextInstance,
    create_text_instance,
    parse_flag,
)
from tf_textdet.data.formats.base import (
    FileFormat,
    LabelFile,
    get_score_field,
    parse_declared_size,
    parse_xywh_box,
    report_errors_at,
    to_json_numbers,
)
from tf_textdet.geometry.polygons import compute_signed_area, rotate_points

_POINTS_PER_CURVE = 8
_CURVE_PARAMETERS = np.linspace(0, 1, _POINTS_PER_CURVE)[:, None]
# The (8, 4) cubic Bernstein basis: C(3, i) t^i (1 - t)^(3 - i).
_BERNSTEIN_BASIS = (
    np.array([1, 3, 3, 1])
    * _CURVE_PARAMETERS ** np.arange(4)
    * (1 - _CURVE_PARAMETERS) ** np.arange(3, -1, -1)
)
_TEXT_KEYS = ("text", "transcription", "utf8_string")
_ABCNET_UNKNOWN_CODE = 95  # Lower codes are printable ASCII from the space. Higher are padding.
_TEXT_CATEGORY = {"id": 1, "name": "text"}


def _decode_abcnet_text(codes: list[int]) -> str:
    return "".join(
        chr(ord(" ") + code) if code < _ABCNET_UNKNOWN_CODE else "\ufffd"
        for code in codes
        if code <= _ABCNET_UNKNOWN_CODE
    )


def _parse_polygons(annotation: dict[str, Any]) -> list[Any]:
    if annotation.get("bezier_pts"):
        return [_BERNSTEIN_BASIS @ np.reshape(annotation["bezier_pts"], (2, 4, 2))]
    segmentation = annotation.get("segmentation")
    if segmentation and isinstance(segmentation, list):  # A dict is a run-length encoded mask.
        polygons = segmentation if isinstance(segmentation[0], list) else [segmentation]
        if any(polygons):
            return [polygon for polygon in polygons if polygon]
    box = parse_xywh_box(annotation["bbox"])
    degrees = float(annotation.get("attributes", {}).get("rotation") or 0)  # From CVAT.
    return [rotate_points(box, math.radians(degrees)) if degrees else box]


def _is_ignore_region(annotation: dict[str, Any]) -> bool:
    attributes = annotation.get("attributes", {})
    # CVAT, which writes "occluded", sets `iscrowd` on every mask to mark its encoding.
    is_cvat_mask = "occluded" in attributes and isinstance(annotation.get("segmentation"), dict)
    is_crowd = parse_flag(annotation.get("iscrowd")) and not is_cvat_mask
    is_flagged = any(parse_flag(attributes.get(key)) for key in ("ignore", "difficult"))
    return is_crowd or is_flagged or parse_flag(annotation.get("ignore"))


def parse_coco_annotation(annotation: dict[str, Any], class_name: Any = "") -> list[TextInstance]:
    """Return one word for each polygon of `annotation`."""
    polygons = _parse_polygons(annotation)
    fields = {**annotation.get("attributes", {}), **annotation}
    text = next((fields[key] for key in _TEXT_KEYS if key in fields), "")
    if not text and "rec" in annotation:
        text = _decode_abcnet_text(annotation["rec"])
    ignore = _is_ignore_region(annotation)
    score = annotation.get("score")
    return [create_text_instance(polygon, text, ignore, score, class_name) for polygon in polygons]


def _read_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    for location, document in label_file.iterate_json_objects():
        samples = {
            image["id"]: AnnotatedImage(
                str(image["file_name"]),
                words=[],
                size_wh=parse_declared_size(image.get("width"), image.get("height")),
                is_exif_oriented=True,
            )
            for image in document["images"]
        }
        if len(samples) < len(document["images"]):
            raise ValueError("two images have the same id")
        class_names = {item["id"]: item.get("name") for item in document.get("categories") or []}
        for number, annotation in enumerate(document["annotations"], 1):
            with report_errors_at(f"{location}, annotation {number}"):
                image_id = annotation["image_id"]
                if image_id not in samples:
                    raise ValueError(f"no image has the id {image_id}")
                category_id = annotation.get("category_id")
                class_name = class_names.get(category_id) or category_id
                samples[image_id].words += parse_coco_annotation(annotation, class_name)
        yield from samples.values()


COCO = FileFormat(lambda file: file.has_json_keys("images", "annotations"), _read_samples)


def _build_annotation(word: TextInstance) -> dict[str, Any]:
    top_left = word.polygon.min(0)
    return {
        "category_id": _TEXT_CATEGORY["id"],
        "segmentation": [to_json_numbers(word.polygon.ravel())],
        "bbox": to_json_numbers(np.concatenate([top_left, word.polygon.max(0) - top_left])),
        "area": round(abs(float(compute_signed_area(word.polygon))), 2),
        "iscrowd": int(word.ignore),
        "text": word.text,
        **get_score_field(word),
    }


class CocoSerializer:
    """Collects the labels of a dataset into one annotations.json."""

    filename = "annotations.json"

    def __init__(self) -> None:
        self._images: list[dict[str, Any]] = []
        self._annotations: list[bytes] = []  # Encoded JSON takes far less memory than objects.

    def add_image(self, name: str, size_wh: tuple[int, int], words: list[TextInstance]) -> None:
        """Buffer the labels of the image at the relative path `name`."""
        image_id = len(self._images) + 1
        width, height = size_wh
        self._images.append({"id": image_id, "file_name": name, "width": width, "height": height})
        for word in words:
            ids = {"id": len(self._annotations) + 1, "image_id": image_id}
            self._annotations.append(json.dumps(ids | _build_annotation(word)).encode())

    def iterate_chunks(self) -> Iterator[str]:
        """Yield the file's text."""
        document = {
            "info": {},
            "categories": [_TEXT_CATEGORY],
            "images": self._images,
            "annotations": self._annotations,
        }
        # The encoder calls `default` on each bytes object, so one annotation is decoded at a time.
        yield from json.JSONEncoder(default=json.loads).iterencode(document)
        yield "\n"
