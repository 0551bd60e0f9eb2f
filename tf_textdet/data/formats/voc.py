"""Pascal VOC, with the rotated boxes of roLabelImg and CVAT."""

import math
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from tf_textdet.data.annotations import AnnotatedImage, TextInstance, create_text_instance
from tf_textdet.data.formats.base import (
    FileFormat,
    LabelFile,
    parse_declared_size,
    report_errors_at,
)
from tf_textdet.geometry.polygons import create_box, rotate_points


def _parse_numbers(element: Element, box_tag: str, *tags: str) -> list[float]:
    values = {child.tag: child.text or "" for child in element.findall(f"{box_tag}/*")}
    return [float(values[tag]) for tag in tags]


def _parse_object(element: Element) -> TextInstance:
    attributes = {
        attribute.findtext("name", "").lower(): attribute.findtext("value", "").strip()
        for attribute in element.findall("attributes/attribute")
    }
    if element.find("robndbox") is None:
        box = create_box(*_parse_numbers(element, "bndbox", "xmin", "ymin", "xmax", "ymax"))
        radians = math.radians(float(attributes.get("rotation") or 0))
    else:
        x, y, width, height, radians = _parse_numbers(
            element, "robndbox", "cx", "cy", "w", "h", "angle"
        )
        box = create_box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
    return create_text_instance(
        rotate_points(box, radians) if radians else box,
        attributes.get("text") or attributes.get("transcription"),
        ignore=element.findtext("difficult"),
        class_name=element.findtext("name"),
    )


def _read_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    root = label_file.xml
    words = []
    for number, element in enumerate(root.findall("object"), 1):
        with report_errors_at(f"{label_file.file}, object {number}"):
            words.append(_parse_object(element))
    size_wh = parse_declared_size(root.findtext("size/width"), root.findtext("size/height"))
    # The format pairs files by stem. Its `filename` element is stale after a rename.
    yield AnnotatedImage(label_file.stem, words, size_wh, is_exif_oriented=True)


def _matches_format(file: LabelFile) -> bool:
    has_elements = file.has_xml_element("size") or file.has_xml_element("object/bndbox")
    return has_elements and file.xml.tag == "annotation"


VOC = FileFormat(_matches_format, _read_samples)
