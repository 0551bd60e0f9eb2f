"""The run-length encoding of Label Studio's brush masks."""

import io
from collections.abc import Iterator

import numpy as np

from tf_textdet.geometry.polygons import create_box

_CHANNEL_COUNT = 4  # The mask is an RGBA image.


def _iterate_nonzero_runs(encoded: list[int]) -> Iterator[tuple[int, int]]:
    """Yield the first and last index of each run of nonzero values."""
    bits = io.StringIO("".join(f"{byte:08b}" for byte in bytes(iter(encoded))))

    def read_integer(bit_count: int) -> int:
        if len(digits := bits.read(bit_count)) < bit_count:
            raise ValueError("the brush mask is truncated")
        return int(digits, 2)

    value_count = read_integer(32)
    value_bit_count = read_integer(5) + 1
    length_bit_counts = [read_integer(4) + 1 for _ in range(4)]
    index = 0
    while index < value_count:
        is_repeated = read_integer(1)
        length = read_integer(length_bit_counts[read_integer(2)]) + 1
        step = length if is_repeated else 1
        for start in range(index, index + length, step):
            if read_integer(value_bit_count):
                yield start, start + step - 1
        index += length


def decode_brush_box(encoded: list[int], image_width: int) -> np.ndarray:
    """Return the (4, 2) bounding box of a mask, or raise `ValueError` if the mask is empty."""
    runs = np.array(list(_iterate_nonzero_runs(encoded)))
    if not runs.size:
        raise ValueError("the brush mask is empty")
    rows, columns = np.divmod(runs // _CHANNEL_COUNT, image_width)
    columns[rows[:, 0] != rows[:, 1]] = 0, image_width - 1  # These runs wrap around.
    return create_box(columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)
