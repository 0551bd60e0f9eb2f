import numpy as np
import pytest
import shapely
from support.helpers import create_arc_polygon

from tf_textdet.geometry.polygons import create_box

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "vertices",
    [create_box(9.2, 20.7, 50.1, 40.3), create_arc_polygon((32, 32), 20, 10, 30, 330, 12)],
    ids=["convex", "concave"],
)
def test_mask_matches_exact_rasterization(vertices):
    from keras import ops

    from tf_textdet.methods.regression.render import render_polygons

    polygon = shapely.Polygon(vertices)
    expected = shapely.contains_xy(polygon, *np.meshgrid(np.arange(64) + 0.5, np.arange(64) + 0.5))

    mask = render_polygons(ops.convert_to_tensor(vertices, "float32")).numpy()

    np.testing.assert_array_equal(mask > 0.5, expected)
    assert mask.sum() == pytest.approx(polygon.area, 0.02)
