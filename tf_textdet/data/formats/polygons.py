"""Plain polygons: `x1,y1,x2,y2,...`, with or without a transcription."""

import re
from collections.abc import Sequence

import numpy as np
import shapely

from tf_textdet.data.annotations import TextInstance, create_text_instance
from tf_textdet.data.formats.base import LineFormat
from tf_textdet.data.formats.fields import LineFields, is_number, split_fields

QUAD_COORDINATE_COUNT = 8
_CTW1500_COORDINATE_COUNT = 28
_CTW1500_TEXT_PREFIX = "####"
_LEADING_ZERO = re.compile(r"0[0-9]")
_PRICE = re.compile(r"-?[0-9]{1,3},[0-9]{2,3}")  # "12,50" or "1,250".
_PARALLELOGRAM_TOLERANCE = 0.25  # A fraction of the shortest side.
# After a full quadrilateral, a transcription may contain this many separate numbers.
_MAX_NUMBERS_IN_TEXT = 2


def _is_last_pair_text(fields: LineFields, count: int) -> bool:
    """Return whether the last two of `count` numbers are text, as in "1,000" or "12,14,Main St".

    They are if the second has a leading zero, if as a vertex they would lie far from the others,
    or if they end the line, look like a price and would make a valid polygon self-intersect.
    """
    x_text, y_text = fields.numbers[count - 2 : count]
    is_zero_padded = any(map(_LEADING_ZERO.match, fields.numbers[:QUAD_COORDINATE_COUNT]))
    if _LEADING_ZERO.match(y_text) and not is_zero_padded:
        return True
    points = np.array(fields.parse_numbers(count)).reshape(-1, 2)
    top_left = points[:-1].min(0)
    bottom_right = points[:-1].max(0)
    margin = (bottom_right - top_left).max()
    if ((points[-1] < top_left - margin) | (points[-1] > bottom_right + margin)).any():
        return True
    if fields.field_count > count or not _PRICE.fullmatch(f"{x_text},{y_text}"):
        return False
    return shapely.Polygon(points[:-1]).is_valid and not shapely.Polygon(points).is_valid


def count_coordinates(fields: LineFields, is_transcribed: bool = True) -> int:
    """Return how many of a line's leading numbers are coordinates and not its transcription."""
    count = len(fields.numbers) // 2 * 2
    if count == len(fields.numbers) and fields.is_quoted(count):
        return count
    while is_transcribed and count > QUAD_COORDINATE_COUNT and _is_last_pair_text(fields, count):
        count -= 2
    return count


def is_ambiguous_pentagon(line: str, is_transcribed: bool) -> bool:
    """Return whether a pentagon may as well be a word's box with a transcription such as "3,25"."""
    fields = split_fields(line)
    count = QUAD_COORDINATE_COUNT + 2
    if fields.separator != "," or not fields.is_numeric or fields.field_count != count:
        return False
    if (
        not _PRICE.fullmatch(",".join(fields.numbers[-2:]))
        or count_coordinates(fields, is_transcribed) < count
    ):
        return False
    corners = np.reshape(fields.parse_numbers(QUAD_COORDINATE_COUNT), (4, 2))
    sides = np.roll(corners, -1, axis=0) - corners
    tolerance = _PARALLELOGRAM_TOLERANCE * np.linalg.norm(sides, axis=1).min()
    return bool(np.linalg.norm(sides[0] + sides[2]) < tolerance)


def has_only_coordinates(lines: Sequence[str]) -> bool:
    """Return whether every line is an even count of numbers, without a transcription."""
    all_fields = map(split_fields, lines)
    return all(fields.is_numeric and fields.field_count % 2 == 0 for fields in all_fields)


def _has_mistyped_coordinate(fields: LineFields, count: int) -> bool:
    """Return whether too many numbers follow a non-numeric field for it to be a transcription."""
    if fields.is_numeric:
        return False
    later_fields = fields.get_remainder(count).split(fields.separator)[1:]
    max_number_count = _MAX_NUMBERS_IN_TEXT if count >= QUAD_COORDINATE_COUNT else 0
    return sum(map(is_number, later_fields)) > max_number_count


def _parse_line(line: str, is_transcribed: bool = True) -> TextInstance:
    fields = split_fields(line)
    count = count_coordinates(fields, is_transcribed)
    is_quoted = line.endswith('"')
    if count < 2 or (not is_quoted and _has_mistyped_coordinate(fields, count)):
        raise ValueError(f"expected x1,y1,x2,y2,... and a transcription: {fields.excerpt}")
    if count < QUAD_COORDINATE_COUNT and len(fields.numbers) % 2 and not fields.is_numeric:
        raise ValueError(f"an odd number of coordinates: {fields.excerpt}")
    text = fields.get_remainder(count)
    if count == _CTW1500_COORDINATE_COUNT:
        text = text.removeprefix(_CTW1500_TEXT_PREFIX)
    return create_text_instance(fields.parse_numbers(count), text)


def _parse_untranscribed_line(line: str) -> TextInstance:
    return _parse_line(line, is_transcribed=False)


def _parse_yx_line(line: str) -> TextInstance:
    word = _parse_untranscribed_line(line)
    word.polygon = word.polygon[:, ::-1]
    return word


POLYGONS = LineFormat(_parse_line)
UNTRANSCRIBED_POLYGONS = LineFormat(_parse_untranscribed_line)
POLYGONS_YX = LineFormat(_parse_yx_line)
