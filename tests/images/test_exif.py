import io

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps
from support.helpers import render_sign
from support.images import encode_pillow_image

from tf_textdet import load_image
from tf_textdet.images.exif import apply_exif_orientation_to_points

pytestmark = pytest.mark.parametrize("orientation", range(1, 9))
IMAGE, _ = render_sign()
PIXEL_CENTER = np.array([[2.5, 0.5]])


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_load_image_applies_exif_orientation(format, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    data = encode_pillow_image(IMAGE, format, exif=exif)
    expected_pixels = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))

    assert expected_pixels.shape[0] == (480 if orientation > 4 else 260)
    assert np.array_equal(load_image(data), expected_pixels)
    assert np.array_equal(load_image(Image.open(io.BytesIO(data))), expected_pixels)


def test_points_are_oriented_like_pixels(orientation):
    image = Image.new("L", (7, 4))
    image.putpixel((2, 0), 255)
    image.getexif()[ExifTags.Base.Orientation] = orientation

    points = apply_exif_orientation_to_points(PIXEL_CENTER, image.size, orientation)

    assert np.argwhere(load_image(image)[..., 0]).tolist() == (points[:, ::-1] - 0.5).tolist()


def test_inverse_orientation_restores_points(orientation):
    oriented = apply_exif_orientation_to_points(PIXEL_CENTER, (7, 4), orientation)
    restored = apply_exif_orientation_to_points(oriented, (7, 4), orientation, inverse=True)
    assert restored.tolist() == PIXEL_CENTER.tolist()
