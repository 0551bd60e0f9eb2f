import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tf_textdet.geometry.polygons import compute_signed_area, create_box
from tf_textdet.geometry.repair import repair_polygon
from tf_textdet.geometry.sidelines import to_sidelines

BOX = create_box(0, 0, 10, 4)
POINT_LISTS = st.lists(st.tuples(st.integers(-9, 30), st.integers(-9, 30)), min_size=1, max_size=10)


@pytest.mark.parametrize(
    ("points", "expected_area", "expected_is_usable", "expected_defects"),
    [
        (BOX, 40, True, []),
        (BOX[::-1], 40, True, ["counter-clockwise"]),
        (BOX[[0, 1, 1, 2, 3, 0]], 40, True, ["repeated point"]),
        (BOX[[0, 1, 3, 2]], 40, True, ["self-crossing"]),
        (BOX[[0, 2, 1, 3]], 40, True, ["self-crossing"]),
        (create_box(-3, 0, 10, 4), 40, True, ["out of frame"]),
        (create_box(-30, 0, 10, 4), 40, False, ["out of frame"]),
        ([[0, 0], [9, 0]], 10, False, ["under three points"]),
        ([[0, 0], [4, 0], [9, 0]], 10, False, ["no area"]),
    ],
)
def test_repair_polygon_fixes_defect(points, expected_area, expected_is_usable, expected_defects):
    polygon, is_usable, defects = repair_polygon(np.array(points, float), (50, 50))
    assert compute_signed_area(polygon) == pytest.approx(expected_area)
    assert (is_usable, defects) == (expected_is_usable, expected_defects)


@given(POINT_LISTS)
def test_repaired_polygon_is_valid_and_clockwise(points):
    polygon, _, _ = repair_polygon(np.array(points, float), (20, 20))
    assert shapely.Polygon(polygon).is_valid
    assert compute_signed_area(polygon) > 0


@given(POINT_LISTS)
def test_repaired_polygon_has_finite_sidelines(points):
    polygon, _, _ = repair_polygon(np.array(points, float), (20, 20))
    assert np.isfinite(to_sidelines(polygon, 6)).all()


@pytest.mark.parametrize(("point_count", "jitter"), [(300, 300), (10_000, 2)])
def test_large_self_intersecting_polygon_keeps_its_extent(point_count, jitter):
    angles = np.linspace(0, 2 * np.pi, point_count, endpoint=False)
    points = 200 * np.column_stack([np.cos(angles), np.sin(angles)])
    points += np.random.default_rng(0).uniform(-jitter, jitter, points.shape)
    polygon, is_usable, defects = repair_polygon(points)
    assert (is_usable, defects) == (True, ["self-crossing"])
    assert shapely.Polygon(polygon).is_valid
    assert shapely.Polygon(polygon).contains(shapely.Point(0, 0).buffer(190))
    assert shapely.MultiPoint(points).convex_hull.buffer(1).contains(shapely.Polygon(polygon))
