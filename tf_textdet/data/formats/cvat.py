"""CVAT for images 1.1 and CVAT for video 1.1."""

import math
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from tf_textdet.data.annotations import (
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
from tf_textdet.data.formats.labelme import UNIT_CIRCLE
from tf_textdet.geometry.polygons import create_box, rotate_points


def _parse_points(shape: Element) -> np.ndarray:
    def parse_attributes(*keys: str) -> list[float]:
        return [float(shape.attrib[key]) for key in keys]

    if shape.tag == "box":
        return create_box(*parse_attributes("xtl", "ytl", "xbr", "ybr"))
    if shape.tag == "ellipse":
        return UNIT_CIRCLE * parse_attributes("rx", "ry") + parse_attributes("cx", "cy")
    if shape.tag == "mask":
        box = create_box(0, 0, *parse_attributes("width", "height"))
        return box + parse_attributes("left", "top")
    if shape.tag == "skeleton":
        return np.concatenate([_parse_points(child) for child in shape.findall("points")])
    if shape.tag == "cuboid":  # Its front face.
        return create_box(*parse_attributes("xtl1", "ytl1", "xbr1", "ybr1"))
    return np.array([pair.split(",") for pair in shape.attrib["points"].split(";")], float)


def _parse_shape(shape: Element, class_name: str | None) -> TextInstance:
    points = _parse_points(shape)
    if degrees := float(shape.get("rotation", 0)):
        points = rotate_points(points, math.radians(degrees))
    attributes = {
        element.get("name", "").lower(): (element.text or "").strip()
        for element in shape.iter("attribute")
    }
    is_flagged = any(attributes.get(key, "").lower() == "true" for key in ("ignore", "difficult"))
    has_no_area = shape.tag in ("polyline", "points", "skeleton")
    text = attributes.get("text") or attributes.get("transcription")
    return create_text_instance(points, text, is_flagged or has_no_area, class_name=class_name)


def _read_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    for image in label_file.xml.iter("image"):
        name = image.attrib["name"]
        words = []
        for number, shape in enumerate(image, 1):
            with report_errors_at(f"{label_file.file}, {name}, shape {number}"):
                if shape.tag != "tag":  # A tag labels the whole image.
                    words.append(_parse_shape(shape, shape.get("label")))
        size_wh = parse_declared_size(image.get("width"), image.get("height"))
        if subset := image.get("subset"):
            name = f"{subset}/{name}"
        yield AnnotatedImage(name, words, size_wh, is_exif_oriented=True)


def _read_video_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    """Yield each frame that has a shape. The export includes the interpolated shapes."""
    words_by_frame: dict[str, list[TextInstance]] = defaultdict(list)
    for number, track in enumerate(label_file.xml.findall("track"), 1):
        directory = f"{track.get('subset')}/" if track.get("subset") else ""
        with report_errors_at(f"{label_file.file}, track {number}"):
            for shape in track.findall("*[@frame]"):
                if shape.get("outside") != "1":
                    name = f"{directory}frame_{int(shape.attrib['frame']):06d}"
                    words_by_frame[name].append(_parse_shape(shape, track.get("label")))
    size_wh = None
    if len(sizes := label_file.xml.findall("meta//original_size")) == 1:
        size_wh = parse_declared_size(sizes[0].findtext("width"), sizes[0].findtext("height"))
    for name, words in sorted(words_by_frame.items()):
        yield AnnotatedImage(name, words, size_wh, is_exif_oriented=True)


CVAT_VIDEO = FileFormat(lambda file: file.has_xml_element("track[@label]"), _read_video_samples)
CVAT = FileFormat(lambda file: file.has_xml_element("image[@name]"), _read_samples)
