"""MSRA-TD500: `index difficult x y width height angle`, rotated about the box's center."""

from tf_textdet.data.annotations import TextInstance, create_text_instance
from tf_textdet.data.formats.base import LineFormat
from tf_textdet.data.formats.fields import split_fields
from tf_textdet.geometry.polygons import create_box, rotate_points

_FIELD_COUNT = 7
_MAX_ANGLE_RADIANS = 3.2
_MIN_SIDE_PIXELS = 1.5  # Excludes YOLO's normalized coordinates.


def _is_valid_line(line: str) -> bool:
    fields = split_fields(line)
    if not fields.is_numeric or fields.field_count != _FIELD_COUNT:
        return False
    _, difficult, _, _, width, height, angle = fields.parse_numbers(_FIELD_COUNT)
    is_in_pixels = max(width, height) > _MIN_SIDE_PIXELS
    return difficult in (0, 1) and abs(angle) < _MAX_ANGLE_RADIANS and is_in_pixels


def _parse_line(line: str) -> TextInstance:
    _, difficult, x, y, width, height, angle = split_fields(line).parse_numbers(_FIELD_COUNT)
    box = create_box(x, y, x + width, y + height)
    return create_text_instance(rotate_points(box, angle), ignore=difficult)


TD500 = LineFormat(_parse_line, lambda lines: all(map(_is_valid_line, lines)))
