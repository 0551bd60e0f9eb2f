import numpy as np

from tf_textdet.data.synth.background import crop_text_free_region
from tf_textdet.data.synth.block import create_empty_sidelines
from tf_textdet.data.synth.walls import generate_wall_shading
from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.geometry.polygons import create_box


def test_background_crops_avoid_labels():
    image = np.zeros((300, 400, 3), np.uint8)
    image[100:150, 50:150] = 255
    photo = TrainingSample(image, create_empty_sidelines(), [create_box(50, 100, 150, 150)])
    rng = np.random.default_rng(0)

    results = [crop_text_free_region(photo, 64, rng) for _ in range(30)]

    crops = [crop for crop in results if crop is not None]
    assert len(crops) > 15
    assert not np.any(crops)


def test_wall_shading_has_contrast_at_every_font_size():
    rng = np.random.default_rng(0)
    for font_size in np.geomspace(8, 200, 40):
        shading = generate_wall_shading((200, 300), font_size, rng)
        assert shading.shape == (200, 300)
        assert 0 <= shading.min() < shading.max() - 0.2 < 0.81
