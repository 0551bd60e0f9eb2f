"""YOLO: a class, then a polygon (or a box's center and size) in fractions of the image."""

from collections.abc import Sequence

from tf_textdet.data.annotations import (
    IGNORE_LABEL,
    AnnotatedImage,
    TextInstance,
    create_text_instance,
)
from tf_textdet.data.formats.base import LabelFile, LineFormat
from tf_textdet.data.formats.fields import split_fields
from tf_textdet.geometry.polygons import create_box
from tf_textdet.utils.file_listing import FileEntry

_MIN_FIELD_COUNT = 5  # A class and a box.
# A polygon may extend outside the image by half its size.
_MIN_COORDINATE = -0.5
_MAX_COORDINATE = 1.5
_CLASS_LIST_FILENAMES = ("classes.txt", "obj.names")


def _is_valid_line(line: str) -> bool:
    fields = split_fields(line)
    if not fields.is_numeric or fields.field_count < _MIN_FIELD_COUNT:
        return False
    class_id, *values = fields.parse_numbers(fields.field_count)
    are_normalized = all(_MIN_COORDINATE <= value <= _MAX_COORDINATE for value in values)
    return class_id.is_integer() and are_normalized


def _parse_line(line: str) -> TextInstance:
    fields = split_fields(line)
    class_id, *values = fields.parse_numbers(max(fields.field_count, _MIN_FIELD_COUNT))
    score = values.pop() if len(values) % 2 else None
    if len(values) == 4:
        x, y, width, height = values
        box = create_box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        return create_text_instance(box, score=score, class_name=f"{class_id:g}")
    return create_text_instance(values, score=score, class_name=f"{class_id:g}")


def apply_class_names(samples: list[AnnotatedImage], files: Sequence[FileEntry]) -> None:
    """Replace class indices with names, in place, if the class lists among `files` agree."""
    class_lists = {
        tuple(line for _, line in LabelFile(file).lines)
        for file in files
        if file.basename.lower() in _CLASS_LIST_FILENAMES
    }
    if len(class_lists) != 1:
        return
    names = {str(index): name for index, name in enumerate(class_lists.pop())}
    for sample in samples:
        for word in sample.words:
            word.class_name = names.get(word.class_name, word.class_name)
            word.ignore |= word.class_name == IGNORE_LABEL


YOLO = LineFormat(
    _parse_line,
    lambda lines: all(map(_is_valid_line, lines)),
    is_exif_oriented=True,
    is_normalized=True,
)
