"""LabelMe and X-AnyLabeling: one JSON file per image."""

import base64
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from tf_textdet.data.annotations import (
    IGNORE_LABEL,
    AnnotatedImage,
    TextInstance,
    create_text_instance,
)
from tf_textdet.data.formats.base import (
    FileFormat,
    LabelFile,
    get_score_field,
    parse_declared_size,
    report_errors_at,
    to_json_numbers,
)
from tf_textdet.geometry.polygons import create_box
from tf_textdet.utils.file_listing import FileEntry

_CIRCLE_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
UNIT_CIRCLE = np.column_stack([np.cos(_CIRCLE_ANGLES), np.sin(_CIRCLE_ANGLES)])
_GENERIC_LABEL = "text"  # A class name. Any other label is read as the transcription.


@dataclass(frozen=True, slots=True, kw_only=True)
class _EmbeddedImage(FileEntry):
    """The image in the `imageData` of `label_file`, which is decoded on demand."""

    label_file: FileEntry

    def read(self) -> bytes:
        with report_errors_at(self.label_file):
            return base64.b64decode(json.loads(self.label_file.read())["imageData"])


def _create_embedded_image(label_file: LabelFile, image_name: str) -> FileEntry:
    """Return an entry that is named after the label file, with the suffix of `image_name`."""
    file = label_file.file
    name = label_file.stem + (PurePath(image_name).suffix or ".png")
    return _EmbeddedImage(file.root, name, file.is_zipped, label_file=file)


def _parse_shape(shape: dict[str, Any]) -> TextInstance:
    points = np.array(shape["points"], float)
    shape_type = shape.get("shape_type") or "polygon"
    if shape_type in ("rectangle", "mask") and len(points) == 2:
        points = create_box(*points.ravel())
    elif shape_type == "circle":
        points = points[0] + UNIT_CIRCLE * np.linalg.norm(points[1] - points[0])
    label = str(shape.get("label") or "")
    text = shape.get("description") or ("" if label == _GENERIC_LABEL else label)
    has_no_area = shape_type in ("point", "points", "line", "linestrip")
    ignore = has_no_area or shape.get("difficult")
    return create_text_instance(points, text, ignore, shape.get("score"), label)


def _read_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    for location, document in label_file.iterate_json_objects():
        words = []
        for number, shape in enumerate(document["shapes"], 1):
            with report_errors_at(f"{location}, shape {number}"):
                words.append(_parse_shape(shape))
        name = str(document.get("imagePath") or label_file.stem)
        size_wh = parse_declared_size(document.get("imageWidth"), document.get("imageHeight"))
        image = _create_embedded_image(label_file, name) if document.get("imageData") else None
        yield AnnotatedImage(name, words, size_wh, is_exif_oriented=True, embedded_image=image)


LABELME = FileFormat(lambda file: file.has_json_keys("shapes"), _read_samples)


def _build_shape(word: TextInstance) -> dict[str, Any]:
    return {
        "label": IGNORE_LABEL if word.ignore else _GENERIC_LABEL,
        "points": to_json_numbers(word.polygon),
        "group_id": None,
        "description": word.text,
        "shape_type": {1: "point", 2: "line"}.get(len(word.polygon), "polygon"),
        "flags": {},
        **get_score_field(word),
    }


def serialize_labelme(
    image_name: str, size_wh: tuple[int, int], words: list[TextInstance], image_bytes: bytes | None
) -> str:
    """Return one image's JSON file, which embeds the encoded image if `image_bytes` is given."""
    document: dict[str, Any] = {
        "version": "5.5.0",
        "flags": {},
        "shapes": [_build_shape(word) for word in words],
        "imagePath": image_name,
        "imageData": base64.b64encode(image_bytes).decode() if image_bytes else None,
        "imageWidth": size_wh[0],
        "imageHeight": size_wh[1],
    }
    return json.dumps(document, indent=1)
