import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.helpers import create_arc_polygon

from tf_textdet.geometry.polygons import compute_signed_area, create_box
from tf_textdet.geometry.sidelines import (
    compute_center_line,
    compute_text_heights,
    sidelines_to_polygons,
    to_sidelines,
)


@given(st.integers(0, 13), st.booleans(), st.floats(0, 360), st.floats(40, 300))
def test_arc_sidelines_do_not_depend_on_vertex_order(shift, is_reversed, start_angle, angle_span):
    arc = create_arc_polygon((0, 0), 100, 20, start_angle, start_angle + angle_span)
    polygon = np.roll(arc, shift, axis=0)

    sidelines = to_sidelines(polygon[::-1] if is_reversed else polygon, 7)

    assert np.hypot(*compute_center_line(sidelines).T) == pytest.approx(100, abs=1.5)
    assert compute_text_heights(sidelines) == pytest.approx(20, abs=0.5)
    assert compute_signed_area(sidelines_to_polygons(sidelines)) > 0


@pytest.mark.parametrize(
    "polygon",
    [
        create_box(0, 0, 100, 20),
        [[0, 0], [50, 0], [100, 0], [100, 10], [100, 20], [0, 20], [0, 10]],
        [[0, -8], [100, 4], [100, 16], [0, 28]],
        [[0, 0], [30, -2], [70, -2], [100, 0], [100, 20], [0, 20]],
    ],
)
def test_head_and_tail_are_short_edges(polygon):
    endpoints = compute_center_line(to_sidelines(np.array(polygon), 5))[[0, -1]]
    assert np.array(sorted(endpoints.tolist())) == pytest.approx(np.array([[0, 10], [100, 10]]))
