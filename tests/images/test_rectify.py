import numpy as np
import pytest
from support.helpers import create_arc_polygon

from tf_textdet import Detections
from tf_textdet.geometry.polygons import create_box, rotate_points

# The red and green values of each pixel are its x and y coordinates.
COORDINATE_IMAGE = np.dstack([*np.meshgrid(range(256), range(256)), np.zeros((256, 256))]).astype(
    np.uint8
)


def crop_polygon(image, polygon, height):
    (crop,) = Detections([polygon], [1], 256, 256).crops(image, height=height, margin=0)
    return crop


def quantize_direction(vector):
    return tuple(np.round(vector / 12).clip(-1, 1))


@pytest.mark.parametrize(
    ("polygon", "expected_x_axis", "expected_y_axis"),
    [
        (create_box(50, 100, 200, 130), (1, 0), (0, 1)),
        (rotate_points(create_box(50, 100, 200, 130), -0.7), (1, -1), (1, 1)),
        (create_box(100, 40, 130, 200), (0, 1), (-1, 0)),
        (create_box(100, 100, 120, 130), (1, 0), (0, 1)),
        (rotate_points(create_box(100, 100, 120, 135), 0.1), (1, 0), (0, 1)),
        (rotate_points(create_box(100, 100, 150, 130), -0.9), (1, -1), (1, 1)),
        (create_arc_polygon((128, 128), 80, 24, -70, 70), (1, 0), (0, 1)),
        (create_arc_polygon((128, 128), 80, 24, 110, 250), (1, 0), (0, 1)),
    ],
)
@pytest.mark.parametrize("shift", range(4))
@pytest.mark.parametrize("step", [1, -1], ids=["clockwise", "counterclockwise"])
def test_crop_follows_reading_direction(polygon, expected_x_axis, expected_y_axis, shift, step):
    crop = crop_polygon(COORDINATE_IMAGE, np.roll(polygon, shift, 0)[::step], height=32)

    source_points = crop[..., :2].astype(int)
    center_row = source_points[16]
    center_column = source_points[:, crop.shape[1] // 2]
    assert len(crop) == 32
    assert quantize_direction(center_row[-1] - center_row[0]) == expected_x_axis
    assert quantize_direction(center_column[-1] - center_column[0]) == expected_y_axis


def test_crop_rectifies_arc():
    radii = np.hypot(*np.meshgrid(np.arange(256) - 127.5, np.arange(256) - 127.5))
    polygon = create_arc_polygon((128, 128), 80, 24, -80, 80, 9)

    crop = crop_polygon(radii.astype(np.uint8), polygon, height=24)

    assert crop.shape[1] == pytest.approx(80 * np.radians(160), rel=0.05)
    assert np.abs(crop[..., 0] - np.linspace(91, 68, 24)[:, None]).max() < 3.5
