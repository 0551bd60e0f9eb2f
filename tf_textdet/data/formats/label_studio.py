"""Label Studio's JSON and JSON-MIN exports, whose coordinates are percentages."""

import math
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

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
    parse_declared_size,
    report_errors_at,
)
from tf_textdet.data.formats.label_studio_brush import decode_brush_box
from tf_textdet.data.formats.labelme import UNIT_CIRCLE
from tf_textdet.geometry.polygons import create_box, rotate_points
from tf_textdet.images.decoding import IMAGE_SUFFIXES

_GEOMETRY_KEYS = ("points", "rle", "x", "y", "width", "height", "radiusX", "radiusY", "rotation")
_IMAGE_KEYS = ("image", "ocr")


def _is_shape(value: Any) -> bool:
    return isinstance(value, dict) and any(key in value for key in ("points", "rle", "x", "width"))


def _parse_points(region: dict[str, Any]) -> np.ndarray:
    pixels_per_percent = (
        np.array([region["original_width"], region["original_height"]], float) / 100
    )
    if "points" in region:
        return np.array(region["points"], float) * pixels_per_percent
    if "rle" in region:
        return decode_brush_box(region["rle"], int(region["original_width"]))
    origin = np.array([region["x"], region["y"]], float)  # An ellipse's center, or a box's corner.
    if "radiusX" in region:
        offsets = UNIT_CIRCLE * (float(region["radiusX"]), float(region["radiusY"]))
    elif "height" in region:
        offsets = create_box(0, 0, float(region["width"]), float(region["height"]))
    else:  # A key point.
        offsets = np.zeros((1, 2))
    points = (offsets + origin) * pixels_per_percent
    radians = math.radians(float(region.get("rotation") or 0))
    return rotate_points(points, radians, pivot=origin * pixels_per_percent)


def _parse_region(region: dict[str, Any]) -> TextInstance:
    points = _parse_points(region)
    labels = [label for key, value in region.items() if key.endswith("labels") for label in value]
    ignore = IGNORE_LABEL in labels or len(points) == 1
    text = " ".join(region.get("text", []))
    return create_text_instance(points, text, ignore, class_name=next(iter(labels), ""))


def _collect_regions(results: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Merge the results that share an id (shape, label, transcription), and keep the shapes."""
    regions: dict[Any, dict[str, Any]] = {}
    for index, result in enumerate(results):
        region = regions.setdefault(result.get("id", index), {})
        region.update({**result, **result.get("value", {})})
    return [region for region in regions.values() if _is_shape(region)]


def _parse_image_name(task_data: dict[str, Any]) -> str:
    """Return the path in the image's URL. Local storage puts it in the query parameter `d`."""
    urls = [task_data.get(key) for key in _IMAGE_KEYS] + list(task_data.values())
    names = [unquote(url).split("?d=")[-1].split("?")[0] for url in urls if isinstance(url, str)]
    return next((name for name in names if name.lower().endswith(tuple(IMAGE_SUFFIXES))), names[0])


def _build_sample(task_data: dict[str, Any], regions: list[dict[str, Any]]) -> AnnotatedImage:
    first_region = regions[0] if regions else {}
    size_wh = parse_declared_size(
        first_region.get("original_width"), first_region.get("original_height")
    )
    words = [_parse_region(region) for region in regions]
    return AnnotatedImage(_parse_image_name(task_data), words, size_wh, is_exif_oriented=True)


def _read_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    for location, task in label_file.iterate_json_objects():
        with report_errors_at(location):
            completed = [item for item in task["annotations"] if not item.get("was_cancelled")]
            if completed:
                yield _build_sample(task["data"], _collect_regions(completed[-1]["result"]))


def _collect_min_regions(row: dict[str, Any]) -> list[dict[str, Any]]:
    """Merge the shapes of a JSON-MIN row. It has no region ids, so their geometry is compared."""
    fields = [value for value in row.values() if isinstance(value, list)]
    regions: dict[str, dict[str, Any]] = {}
    for field in sorted(fields, key=len, reverse=True):  # The longest has the regions' order.
        for shape in filter(_is_shape, field):
            geometry = repr([shape.get(key) for key in _GEOMETRY_KEYS])
            regions.setdefault(geometry, {}).update(shape)
    texts = row.get("transcription", [])
    texts = texts if isinstance(texts, list) else [texts]
    if texts and len(texts) != len(regions):
        raise ValueError(
            f"{len(texts)} transcriptions for {len(regions)} regions: export as JSON, not JSON-MIN"
        )
    for region, text in zip(regions.values(), texts, strict=False):
        region["text"] = text["text"] if isinstance(text, dict) else [text]
    return list(regions.values())


def _read_min_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    samples = {}  # By task id: each annotation is a row, and the last one is kept.
    for location, row in label_file.iterate_json_objects():
        with report_errors_at(location):
            if row.get("annotation_id") or row.get("annotator"):
                samples[row["id"]] = _build_sample(row, _collect_min_regions(row))
    yield from samples.values()


def _matches_min_format(file: LabelFile) -> bool:
    rows = (row for _, row in file.iterate_json_objects() if isinstance(row, dict))
    return file.has_json_keys("id") and any("annotator" in row for row in rows)


LABEL_STUDIO = FileFormat(lambda file: file.has_json_keys("annotations", "data"), _read_samples)
LABEL_STUDIO_MIN = FileFormat(_matches_min_format, _read_min_samples)
