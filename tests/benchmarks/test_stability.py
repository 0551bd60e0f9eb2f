import numpy as np
from stability import measure_stability

from tf_textdet import Detections
from tf_textdet.geometry.polygons import create_box


def test_measure_stability_counts_lost_words_of_each_perturbation():
    image = np.zeros((400, 400, 3), np.uint8)
    image[300:304, 300:340] = 255

    def detect(pixels):
        ys, xs = np.nonzero(pixels[..., 0] > 127)
        polygons = [create_box(xs.min(), ys.min(), xs.max() + 1, ys.max() + 1)]
        if pixels.shape == image.shape:
            polygons += [create_box(0, 0, 50, 50), create_box(0, 100, 50, 150)]
        return Detections(polygons, np.ones(len(polygons)), *pixels.shape[1::-1])

    assert measure_stability(detect, [image]) == {"changed_by_resize": 50, "changed_by_shift": 0}
