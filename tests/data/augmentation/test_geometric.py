from collections import Counter

import numpy as np
import pytest
import shapely
from support.helpers import rasterize_sidelines

from tf_textdet.data.augmentation.config import AugmentationSection
from tf_textdet.data.augmentation.geometric import sample_random_crop
from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.geometry.polygons import compute_signed_area, create_box
from tf_textdet.geometry.raster import fill_polygon, to_fixed_point
from tf_textdet.geometry.sidelines import sidelines_to_polygons, to_sidelines


@pytest.fixture
def source():
    """A black image with one white word."""
    image = np.zeros((500, 700, 3), np.uint8)
    image[200:260, 250:450] = 255
    return TrainingSample(image, to_sidelines(create_box(250, 200, 450, 260), 12)[None], [])


@pytest.mark.parametrize("scale", [0.3, 1, 2])
@pytest.mark.parametrize(
    "warps", [{}, {"mirror": 1}, {"bend": 1, "mirror": 0.5}, {"quarter_turn": 1}], ids=str
)
def test_labels_follow_pixels(source, scale, warps):
    rng = np.random.default_rng(0)
    options = AugmentationSection(
        colour=0, degrade=0, near_word=1, any_rotation=0.5, shear=0.3, **warps
    )
    tolerance = 2.5 if options.bend else 0.5  # A label's two ends stay straight.
    for _ in range(10):
        crop = sample_random_crop(source, scale, options, rng)
        text_mask = crop.image[..., 0] > 127
        label_mask = rasterize_sidelines(crop.sidelines, (320, 320))
        polygon = sidelines_to_polygons(crop.sidelines)[0]
        visible_label = shapely.Polygon(polygon) & shapely.box(0, 0, 320, 320)
        text_center = np.argwhere(text_mask).mean(0)[::-1] + 0.5
        assert text_center == pytest.approx(visible_label.centroid.coords[0], abs=tolerance)
        assert (text_mask & label_mask).sum() > 0.85 * (text_mask | label_mask).sum()
        assert compute_signed_area(polygon) > 0


def test_quarter_turn_rotates_by_each_multiple_of_90_degrees(source):
    rng = np.random.default_rng(0)
    options = AugmentationSection(
        size=64, near_word=1, rotation=0, any_rotation=0, quarter_turn=0.75
    )
    angle_counts = Counter()
    for _ in range(200):
        top_sideline = sample_random_crop(source, 1, options, rng).sidelines[0, 0]
        dx, dy = top_sideline[-1] - top_sideline[0]
        angle_counts[round(np.degrees(np.arctan2(dy, dx))) % 360] += 1
    assert angle_counts == pytest.approx({0: 50, 90: 50, 180: 50, 270: 50}, abs=18)


def test_ignore_region_bends_with_pixels():
    rng = np.random.default_rng(0)
    image = np.zeros((320, 320, 3), np.uint8)
    image[145:175, 30:290] = 255
    source = TrainingSample(image, np.zeros((0, 2, 6, 2)), [create_box(30, 145, 290, 175)])
    options = AugmentationSection(
        colour=0, degrade=0, scale=(1, 1), rotation=0, any_rotation=0, bend=1
    )
    for _ in range(10):
        crop = sample_random_crop(source, 1, options, rng)
        ignore_mask = np.zeros((320, 320), np.uint8)
        fill_polygon(ignore_mask, to_fixed_point(crop.ignore_regions[0], 1), 1)
        text_mask = crop.image[..., 0] > 127
        assert ignore_mask[text_mask].mean() > 0.93
        assert text_mask.any(1).sum() > 40
