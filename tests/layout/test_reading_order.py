import numpy as np
import pytest
from support.helpers import create_arc_polygon

from tf_textdet.geometry.polygons import create_box, rotate_points
from tf_textdet.layout.reading_order import compute_reading_order


def create_grid(row_count, column_count, left=0, top=0):
    xs = range(left, left + 70 * column_count, 70)
    ys = range(top, top + 30 * row_count, 30)
    return [create_box(x, y, x + 60, y + 20) for y in ys for x in xs]


def create_rotated_grid(radians):
    return [rotate_points(polygon, radians, np.zeros(2)) for polygon in create_grid(3, 4)]


def create_arc_words(*start_angles):
    return [create_arc_polygon((0, 0), 100, 20, angle, angle + 34) for angle in start_angles]


def rotate_page(polygons, degrees):
    return [rotate_points(polygon, np.radians(degrees), np.zeros(2)) for polygon in polygons]


def create_cells(xs, ys):
    return [create_box(x, y, x + 60, y + 20) for y in ys for x in xs]


COLUMNS = [*create_grid(6, 3), *create_grid(6, 3, left=280)]
RAGGED_PAGE = [
    word
    for row, count in enumerate([5, 3, 4, 2, 5])
    for word in create_grid(1, count, top=30 * row)
]

# Each layout's polygons in reading order, and its word count per line.
LAYOUTS = {
    "horizontal": (create_grid(3, 3), [3, 3, 3]),
    "rotated counterclockwise": (create_rotated_grid(-0.5), [4, 4, 4]),
    "rotated clockwise": (create_rotated_grid(0.6), [4, 4, 4]),
    "circular": (
        [
            *create_arc_words(-80, -40, 0, 40),
            create_box(-40, -5, 40, 15),
            *create_arc_words(183, 143),
        ],
        [4, 1, 2],
    ),
    "vertical": ([create_box(0, 0, 20, 80), create_box(0, 90, 20, 170)], [2]),
    "narrow word": (
        [create_box(0, 0, 60, 20), create_box(68, 0, 79, 20), create_box(87, 0, 150, 20)],
        [3],
    ),
    "columns": (
        [*create_grid(1, 7, top=-80), *create_grid(4, 3), *create_grid(4, 3, left=280)],
        [7] + [3] * 8,
    ),
    "narrow gutter": ([*create_grid(6, 3), *create_grid(6, 3, left=220)], [3] * 12),
    "close title and caption": (
        [*create_grid(1, 7, top=-30), *COLUMNS, *create_grid(1, 4, left=100, top=180)],
        [7] + [3] * 12 + [4],
    ),
    "title over two of three columns": (
        [*create_grid(1, 7, top=-30), *COLUMNS, *create_grid(7, 3, left=560, top=-30)],
        [7] + [3] * 19,
    ),
    "figure at the top of the first column": (
        [*create_grid(1, 7, top=-30), *create_grid(3, 3, top=120), *create_grid(7, 3, left=280)],
        [7] + [3] * 10,
    ),
    "table across the gutter": (
        [*COLUMNS, *create_cells([0, 130, 280, 410], [210, 240, 270])],
        [3] * 12 + [1] * 12,
    ),
    "table with text labels": (
        [
            word
            for top in range(0, 150, 30)
            for word in [*create_grid(1, 3, top=top), *create_cells([300, 420], [top])]
        ],
        [3, 1, 1] * 5,
    ),
    "side-by-side blocks": (
        [*create_grid(3, 2), *create_grid(3, 1, left=220, top=14)],
        [2] * 3 + [1] * 3,
    ),
    "clockwise page": (rotate_page(RAGGED_PAGE, 90), [5, 3, 4, 2, 5]),
    "counterclockwise page": (rotate_page(RAGGED_PAGE, -90), [5, 3, 4, 2, 5]),
    "skewed columns": (rotate_page(COLUMNS, 8), [3] * 12),
    "vertical lines from the right": (
        [create_box(x, 0, x + 20, 300 - x) for x in (120, 80, 40, 0)],
        [1] * 4,
    ),
    "table": (
        [create_box(x, y, x + 60, y + 20) for y in range(0, 120, 30) for x in (0, 300)],
        [1] * 8,
    ),
}


@pytest.mark.parametrize(("polygons", "expected_word_counts"), LAYOUTS.values(), ids=LAYOUTS)
def test_reading_order_restores_shuffled_layout(polygons, expected_word_counts):
    permutation = np.random.default_rng(0).permutation(len(polygons))

    lines = compute_reading_order([polygons[index].astype(np.float32) for index in permutation])

    assert [permutation[index] for line in lines for index in line] == list(range(len(polygons)))
    assert list(map(len, lines)) == expected_word_counts


def test_flush_right_page_is_read_from_the_top():
    mirrored = [(polygon * (-1, 1)).astype(np.float32) for polygon in RAGGED_PAGE]
    assert [len(line) for line in compute_reading_order(mirrored)] == [5, 3, 4, 2, 5]
