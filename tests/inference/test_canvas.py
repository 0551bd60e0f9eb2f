import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tf_textdet import Detections
from tf_textdet.geometry.polygons import create_box
from tf_textdet.inference.canvas import Crop, map_to_image, pack_rectangles


@given(st.lists(st.tuples(st.integers(1, 900), st.integers(1, 900)), min_size=1, max_size=20))
def test_packed_rectangles_are_disjoint_and_inside_canvas(sizes):
    sizes_wh = np.array(sizes)
    origins, canvas_size_wh = pack_rectangles(sizes_wh, (64, 32))
    union = shapely.union_all(shapely.box(*origins.T, *(origins + sizes_wh).T))
    assert union.area == sizes_wh.prod(1).sum()
    assert shapely.box(0, 0, *canvas_size_wh).covers(union)
    assert (canvas_size_wh % (64, 32)).tolist() == [0, 0]


def test_map_to_image_drops_words_at_interior_boundaries_only():
    crop = Crop(np.zeros((100, 200, 3), np.uint8), np.array([0, 300, 100, 350]))
    at_image_border = create_box(0, 20, 60, 40)
    truncated = create_box(150, 20, 199, 40)
    detections = Detections([at_image_border, truncated], np.ones(2), 200, 100)
    assert map_to_image(detections, crop, (500, 500)).boxes.tolist() == [[0, 310, 30, 320]]
