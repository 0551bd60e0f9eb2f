from itertools import pairwise

import numpy as np
import pytest
import shapely
from support.helpers import create_arc_polygon

from tf_textdet import Detections, TextdetError
from tf_textdet.geometry.polygons import create_box, rotate_points

ARC_WORDS = [create_arc_polygon((200, 200), 150, 24, x, x + 36) for x in (-80, -40, 0, 40)]


def create_detections(polygons):
    return Detections(polygons, np.ones(len(polygons)), 600, 400)


def create_line(left, right, top):
    starts = np.linspace(left, right + 8, 4)
    return [create_box(start, top, stop - 8, top + 20) for start, stop in pairwise(starts)]


def test_merge_lines_gives_box_and_mean_score_per_line():
    words = [*create_line(0, 200, 50), *create_line(0, 100, 0)]
    lines = Detections(words, [0.6, 0.7, 0.8, 0.9, 0.95, 1.0], 600, 400).merge_lines()
    assert lines.boxes.tolist() == [[0, 0, 100, 20], [0, 50, 200, 70]]
    assert lines.scores == pytest.approx([0.95, 0.7])


def test_merge_lines_follows_curve():
    (polygon,) = create_detections(ARC_WORDS).merge_lines().polygons
    actual = shapely.Polygon(polygon)
    expected = shapely.Polygon(create_arc_polygon((200, 200), 150, 24, -80, 76, 40))
    assert actual.intersection(expected).area / actual.union(expected).area > 0.93


def test_crop_of_curved_line_is_rectified():
    words = create_detections(ARC_WORDS)
    (crop,) = words.merge_lines().crops(words.mask(0), height=24, margin=0)
    is_word_column = crop[4:-4, :, 0].min(0) > 127
    assert crop.shape[1] == pytest.approx(np.radians(156) * 150, rel=0.1)
    assert is_word_column.mean() > 0.85
    assert np.count_nonzero(np.diff(is_word_column[5:-5])) == 6  # Two edges per word space.


def test_merge_blocks_separates_title_columns_and_paragraphs():
    words = create_line(100, 480, 0)
    for left, right, top in [(0, 260, 30), (0, 120, 55), (30, 260, 80), (0, 260, 105)]:
        words += create_line(left, right, top)
    for top in 30, 55, 80, 150:
        words += create_line(320, 580, top)
    assert create_detections(words).merge_blocks().boxes.tolist() == [
        [100, 0, 480, 20],
        [0, 30, 260, 75],
        [0, 80, 260, 125],
        [320, 30, 580, 100],
        [320, 150, 580, 170],
    ]


def test_merge_blocks_keeps_centered_lines_together():
    words = [*create_line(0, 300, 0), *create_line(60, 240, 25), *create_line(0, 300, 50)]
    assert create_detections(words).merge_blocks().boxes.tolist() == [[0, 0, 300, 70]]


@pytest.mark.parametrize("level", ["line", "block"])
@pytest.mark.parametrize("seed", range(3))
def test_merged_polygons_are_valid_and_cover_words(level, seed):
    rng = np.random.default_rng(seed)
    words = [
        rotate_points(create_box(x, y, x + rng.uniform(10, 80), y + 20), rng.normal(0, 0.3))
        for x, y in rng.uniform(0, 400, (150, 2))
    ]
    merged = create_detections(words).merge_to_level(level)
    shapes = [shapely.Polygon(polygon) for polygon in merged.polygons]
    assert len(shapes) < len(words)
    assert all(shape.is_valid and shape.exterior.is_ccw for shape in shapes)  # The y axis is down.
    assert shapely.union_all(shapes).buffer(1.5).covers(shapely.multipoints(np.vstack(words)))


@pytest.mark.parametrize("polygon", [np.zeros((4, 2)), [[0, 0], [5, 0], [9, 0]]])
def test_degenerate_polygons_are_accepted(polygon):
    words = create_detections([np.add(polygon, (10 * x, y)) for x in range(6) for y in range(4)])
    assert 1 <= len(words.merge_blocks()) <= len(words.merge_lines()) <= len(words)


def test_merge_to_level_rejects_unknown_level():
    with pytest.raises(TextdetError, match="not page"):
        create_detections([]).merge_to_level("page")
