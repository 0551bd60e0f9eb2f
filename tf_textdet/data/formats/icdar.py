"""ICDAR 2013 (a box and a word), ICDAR 2015 (a quadrilateral and a word) and MLT (a script too)."""

from collections.abc import Sequence

from tf_textdet.data.annotations import TextInstance, create_text_instance
from tf_textdet.data.formats.base import LineFormat
from tf_textdet.data.formats.fields import split_fields
from tf_textdet.data.formats.polygons import QUAD_COORDINATE_COUNT, count_coordinates
from tf_textdet.geometry.polygons import create_box

_BOX_COORDINATE_COUNT = 4
_MLT_SCRIPTS = frozenset(
    "arabic latin chinese japanese korean bangla hindi symbols mixed none null".split()
)


def _matches_2013(lines: Sequence[str]) -> bool:
    """Return whether each line is a box, with a word that may be a number, and not a YOLO box."""
    rows = [split_fields(line).numbers for line in lines]
    if not all(len(row) in (_BOX_COORDINATE_COUNT, _BOX_COORDINATE_COUNT + 1) for row in rows):
        return False
    return not all(0 <= float(number) <= 1 for row in rows for number in row[1:])


def _parse_2013_line(line: str) -> TextInstance:
    fields = split_fields(line)
    box = create_box(*fields.parse_numbers(_BOX_COORDINATE_COUNT))
    return create_text_instance(box, fields.get_remainder(_BOX_COORDINATE_COUNT))


def _has_script_field(line: str) -> bool:
    fields = split_fields(line)
    if len(fields.numbers) != QUAD_COORDINATE_COUNT:
        return False
    script, _, _ = fields.get_remainder(QUAD_COORDINATE_COUNT).partition(fields.separator)
    is_known_script = script.strip('" ').lower() in _MLT_SCRIPTS
    # In "Latin,x" the script is part of a quoted transcription, and in "Latin","x" it is a field.
    is_in_text = (
        fields.is_quoted(QUAD_COORDINATE_COUNT) and f'"{script}"' not in line and '"' not in script
    )
    return is_known_script and not is_in_text and fields.has_field(QUAD_COORDINATE_COUNT + 1)


def _matches_mlt(lines: Sequence[str]) -> bool:
    return all(map(_has_script_field, lines))


def _matches_2015(lines: Sequence[str]) -> bool:
    """Return whether each line is a transcribed quadrilateral.

    Ten numbers are a pentagon or end in a word such as "1,250", so the other lines decide.
    """
    unambiguous_count = 0
    for fields in map(split_fields, lines):
        if fields.is_numeric and fields.field_count == QUAD_COORDINATE_COUNT + 2:
            continue
        has_text = fields.field_count > QUAD_COORDINATE_COUNT
        if not has_text or count_coordinates(fields) != QUAD_COORDINATE_COUNT:
            return False
        unambiguous_count += 1
    return unambiguous_count > len(lines) / 2 and not _matches_mlt(lines)


def _parse_2015_line(line: str) -> TextInstance:
    fields = split_fields(line)
    text = fields.get_remainder(QUAD_COORDINATE_COUNT)
    return create_text_instance(fields.parse_numbers(QUAD_COORDINATE_COUNT), text)


def _parse_mlt_line(line: str) -> TextInstance:
    fields = split_fields(line)
    text = fields.get_remainder(QUAD_COORDINATE_COUNT + 1)  # Skips the script.
    return create_text_instance(fields.parse_numbers(QUAD_COORDINATE_COUNT), text)


ICDAR_2013 = LineFormat(_parse_2013_line, _matches_2013)
ICDAR_2015 = LineFormat(_parse_2015_line, _matches_2015)
MLT = LineFormat(_parse_mlt_line, _matches_mlt)
