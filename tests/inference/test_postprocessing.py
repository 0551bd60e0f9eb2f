import numpy as np

from tf_textdet import Detections
from tf_textdet.geometry.polygons import create_box, estimate_text_height, rotate_points
from tf_textdet.inference.postprocessing import estimate_text_heights


def test_estimate_text_heights_matches_scalar_estimate():
    polygons = [rotate_points(create_box(0, 0, 90, 20), 0.4), np.array([[0, 0], [9, 0], [4, 8]])]
    text_heights = estimate_text_heights(Detections(polygons, np.ones(2), 100, 100))
    np.testing.assert_allclose(text_heights, list(map(estimate_text_height, polygons)), rtol=1e-5)
