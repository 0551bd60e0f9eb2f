"""CTW1500's old format (a box and 14 offsets) and its XML. Its new test files are polygons."""

from collections.abc import Iterator, Sequence

import numpy as np

from tf_textdet.data.annotations import AnnotatedImage, TextInstance, create_text_instance
from tf_textdet.data.formats.base import FileFormat, LabelFile, LineFormat, report_errors_at
from tf_textdet.data.formats.fields import split_fields

_FIELD_COUNT = 32
# The offsets span their box if its size differs from their extent by at most these two, summed.
_RELATIVE_TOLERANCE = 0.2
_TOLERANCE_PIXELS = 2
_MIN_SPANNING_FRACTION = 0.8


def _parse_points(line: str) -> np.ndarray:
    """Return (16, 2) points: the box's top left and bottom right corners, then the offsets."""
    return np.reshape(split_fields(line).parse_numbers(_FIELD_COUNT), (-1, 2))


def _matches_old_format(lines: Sequence[str]) -> bool:
    """Return whether each line has 32 numbers, and the offsets span the box in most lines."""
    all_fields = map(split_fields, lines)
    if not all(fields.is_numeric and fields.field_count == _FIELD_COUNT for fields in all_fields):
        return False
    points = np.array([_parse_points(line) for line in lines])
    box_sizes_wh = points[:, 1] - points[:, 0]
    offsets = points[:, 2:]
    errors = np.abs(offsets.min(1)) + np.abs(offsets.max(1) - box_sizes_wh)
    spans_box = (errors <= _RELATIVE_TOLERANCE * box_sizes_wh + _TOLERANCE_PIXELS).all(1)
    return bool(spans_box.mean() > _MIN_SPANNING_FRACTION)


def _parse_old_line(line: str) -> TextInstance:
    points = _parse_points(line)
    return create_text_instance(points[2:] + points[0])


def _read_xml_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    for image in label_file.xml.iter("image"):
        words = []
        for number, box in enumerate(image.iter("box"), 1):
            with report_errors_at(f"{label_file.file}, box {number}"):
                points = box.findtext("segs", "").strip().split(",")
                words.append(create_text_instance(points, box.findtext("label", "").strip()))
        yield AnnotatedImage(image.get("file", label_file.stem), words)


CTW1500_OLD = LineFormat(_parse_old_line, _matches_old_format)
CTW1500_XML = FileFormat(lambda file: file.has_xml_element("image[@file]"), _read_xml_samples)
