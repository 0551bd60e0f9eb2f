"""Isolated characters and technical drawings."""

import math
import string

import cv2
import numpy as np

from tf_textdet.data.synth.documents.region import Point, Region
from tf_textdet.data.synth.documents.sampling import sample_log_uniform
from tf_textdet.data.synth.documents.text import TextSampler

_LONE_CHARACTERS = string.ascii_letters + string.ascii_uppercase + 4 * string.digits + "II11"
_SINGLE_CHARACTER_PROBABILITY = 0.2
_FRAME_PROBABILITY = 0.15


def draw_lone_characters(region: Region, text: TextSampler) -> None:
    """Draw one character, or a grid of characters that may have frames."""
    random = region.random
    text = text.switch_script()
    is_single = region.sample_event(_SINGLE_CHARACTER_PROBABILITY)
    base_size = sample_log_uniform(random, 12, 130 if is_single else 56)
    base_size = min(base_size, 0.7 * min(region.width, region.height))
    typefaces = [text.sample_typeface(base_size * random.uniform(0.8, 1.3)) for _ in range(3)]
    cell_size = base_size * random.uniform(2.6, 5)
    column_count = 1 if is_single else max(int(region.width / cell_size), 1)
    row_count = 1 if is_single else max(int(region.height / cell_size), 1)
    framed = region.sample_event(_FRAME_PROBABILITY)
    for row_index, column_index in np.ndindex(row_count, column_count):
        typeface = random.choice(typefaces)
        x = (column_index + random.uniform(0.3, 0.7)) * region.width / column_count
        y = (row_index + random.uniform(0.3, 0.7)) * region.height / row_count
        region.draw_label(typeface, random.choice(_LONE_CHARACTERS), (x, y))
        radius = int(0.8 * typeface.font_size)
        if framed and random.choice([True, False]):
            cv2.circle(region.mask, (int(x), int(y)), radius, 255, 1, cv2.LINE_AA)
        elif framed:
            region.draw_rectangle((x - radius, y - radius), (x + radius, y + radius))


def _draw_arrow(region: Region, start: Point, tip: Point, head_length: float) -> None:
    region.draw_segment(start, tip)
    angle = math.atan2(start[1] - tip[1], start[0] - tip[0])
    for direction in (angle - 0.3, angle + 0.3):
        x = tip[0] + head_length * math.cos(direction)
        region.draw_segment(tip, (x, tip[1] + head_length * math.sin(direction)))


def _draw_dimension(region: Region, start: Point, end: Point, em: float) -> None:
    """Draw a horizontal or vertical dimension line, with arrowheads and extension lines."""
    dx, dy = (0.0, em) if start[1] == end[1] else (em, 0.0)
    for tail, (x, y) in ((start, end), (end, start)):
        _draw_arrow(region, tail, (x, y), 0.6 * em)
        region.draw_segment((x - 0.4 * dx, y - 0.4 * dy), (x + dx, y + dy))


def _draw_dimensioned_part(
    region: Region, origin_xy: Point, size_wh: Point, em: float, thickness: int
) -> list[tuple[Point, int]]:
    """Draw a part with a hole and three dimensions. Return each label's center and rotation."""
    random = region.random
    left, top = origin_xy[0] + 3 * em, origin_xy[1] + 3 * em
    right = left + (size_wh[0] - 4 * em) * random.uniform(0.6, 1)
    bottom = top + (size_wh[1] - 6 * em) * random.uniform(0.6, 1)
    x = left + (right - left) * random.uniform(0.4, 1)
    y = top + (bottom - top) * random.uniform(0, 0.6)
    notch = random.choice([(x, y), (right, y)])
    corners = [(left, top), (x, top), notch, (right, y), (right, bottom), (left, bottom)]
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        region.draw_segment(start, end, thickness)
    center = int(random.uniform(0.7 * left + 0.3 * x, x - em)), int((y + bottom) / 2)
    radius = int(max(em * random.uniform(0.9, 2.2), 14))
    cv2.circle(region.mask, center, radius, 255, thickness, cv2.LINE_AA)
    offset = em * random.uniform(0.5, 0.9) + 2
    _draw_dimension(region, (left, top - 1.3 * em), (x, top - 1.3 * em), em)
    _draw_dimension(region, (left - 1.3 * em, top), (left - 1.3 * em, bottom), em)
    _draw_dimension(region, (left, bottom + 2.4 * em), (right, bottom + 2.4 * em), -em)
    return [
        (((left + x) / 2, top - 1.3 * em - offset), 0),
        ((left - 1.3 * em - offset, (top + bottom) / 2), random.choice([1, 1, 1, 3])),
        (((left + right) / 2, bottom + 2.4 * em - offset), 0),
        ((random.uniform(left, right), random.uniform(top, bottom)), 0),
    ]


def draw_technical_drawing(region: Region, text: TextSampler) -> None:
    """Draw a grid of mechanical parts with their dimensions."""
    random = region.random
    text = text.switch_script()
    typeface = text.sample_typeface(min(text.sample_font_size(), 24))
    em = typeface.font_size
    thickness = random.randint(1, 3)
    column_count = max(int(region.width / em / random.uniform(11, 22)), 1)
    row_count = max(int(region.height / em / random.uniform(10, 20)), 1)
    width, height = region.width / column_count, region.height / row_count
    labels = []
    for row_index, column_index in np.ndindex(row_count, column_count):
        origin_xy = column_index * width, row_index * height
        labels += _draw_dimensioned_part(region, origin_xy, (width, height), em, thickness)
    for center_xy, quarter_turns in labels:
        value = text.sample_value("integer", "decimal", "decimal", "unit", "digit")
        region.draw_label(typeface, value, center_xy, quarter_turns)
