"""Splitting a label line into its leading numbers and the remaining text."""

import re
from functools import lru_cache

from tf_textdet.data.annotations import IGNORE_LABEL

_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_FIRST_SEPARATOR = re.compile(rf'"?{_NUMBER}"?(?: *([,;\t])|( ))')
_NUMERIC_FIELD = re.compile(rf'\s*("?)({_NUMBER})\1\s*')
_ESCAPED_QUOTE = re.compile(r'""|\\"(?!")')
_MAX_EXCERPT_LENGTH = 60


class LineFields:
    """A line split at the separator that follows its first number.

    Attributes:
        separator: A comma, semicolon, tab or space. A space stands for any run of whitespace.
        field_count: The number of fields, without trailing empty ones.
        numbers: The leading fields that are numbers, as strings without quotation marks. A quoted
            field is text, unless the first field is quoted too.
    """

    def __init__(self, line: str) -> None:
        self._line = line
        match = _FIRST_SEPARATOR.match(line)
        self.separator = (match[1] or match[2]) if match else ","
        fields = self._split_line()
        while fields and not fields[-1].strip():
            fields.pop()
        self.field_count = len(fields)
        self.numbers: list[str] = []
        for field in fields:
            number = _NUMERIC_FIELD.fullmatch(field)
            if not number or (number[1] and not line.startswith('"')):
                break
            self.numbers.append(number[2])

    @property
    def is_numeric(self) -> bool:
        """Whether every field is a number."""
        return len(self.numbers) == self.field_count

    @property
    def excerpt(self) -> str:
        """The start of the line, for error messages."""
        return self._line[:_MAX_EXCERPT_LENGTH]

    def parse_numbers(self, count: int) -> list[float]:
        """Return the first `count` numbers, or raise `ValueError` if there are fewer."""
        if len(self.numbers) < count:
            raise ValueError(f"expected {count} numbers, found {len(self.numbers)}: {self.excerpt}")
        return [float(number) for number in self.numbers[:count]]

    def get_remainder(self, count: int) -> str:
        """Return the text after the first `count` fields, without enclosing quotation marks."""
        fields = self._split_line(count)
        text = fields[count].strip() if len(fields) > count else ""
        stripped = text.rstrip(self.separator)
        if len(stripped) > 1 and stripped[0] == stripped[-1] == '"':
            return _ESCAPED_QUOTE.sub('"', stripped[1:-1])
        has_empty_cells = text.endswith(self.separator * 2)  # As a spreadsheet exports them.
        return stripped if has_empty_cells or stripped == IGNORE_LABEL else text

    def has_field(self, index: int) -> bool:
        """Return whether the line has a field at `index`, even an empty one."""
        return len(self._split_line(index)) > index

    def is_quoted(self, index: int) -> bool:
        """Return whether the field at `index` starts with a quotation mark, unlike the first."""
        fields = self._split_line(index)
        return (
            len(fields) > index and fields[index].lstrip().startswith('"') and self._line[0] != '"'
        )

    def _split_line(self, max_splits: int = -1) -> list[str]:
        return self._line.split(None if self.separator == " " else self.separator, max_splits)


# Cached, because format detection splits each line once per candidate format.
split_fields = lru_cache(maxsize=1 << 15)(LineFields)


def is_number(text: str) -> bool:
    """Return whether `text` is a decimal number, optionally in quotation marks."""
    return _NUMERIC_FIELD.fullmatch(text) is not None
