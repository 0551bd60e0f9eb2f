"""EXIF orientation of pixels, points and sizes."""

from typing import NamedTuple

import cv2
import numpy as np
from PIL import ExifTags, Image

IDENTITY_ORIENTATION = 1


class _Transform(NamedTuple):
    """The operations that display a stored image, in the order in which they are applied."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False


_TRANSFORMS = {
    2: _Transform(flip_x=True),
    3: _Transform(flip_x=True, flip_y=True),
    4: _Transform(flip_y=True),
    5: _Transform(transpose=True),
    6: _Transform(transpose=True, flip_x=True),
    7: _Transform(transpose=True, flip_x=True, flip_y=True),
    8: _Transform(transpose=True, flip_y=True),
}
_OPENCV_FLIP_CODES = {(True, False): 1, (False, True): 0, (True, True): -1}  # By flip_x, flip_y.


def _get_transform(orientation: int) -> _Transform:
    """Return the transform of an EXIF orientation. An invalid value is the identity."""
    return _TRANSFORMS.get(orientation, _Transform())


def get_exif_orientation(image: Image.Image) -> int:
    """Return the EXIF orientation that remains to be applied. Pillow itself applies a TIFF's."""
    if image.format == "TIFF":
        return IDENTITY_ORIENTATION
    return image.getexif().get(ExifTags.Base.Orientation, IDENTITY_ORIENTATION)


def get_oriented_size(size_wh: tuple[int, int], orientation: int) -> tuple[int, int]:
    """Swap width and height if `orientation` transposes the image. This is its own inverse."""
    return (size_wh[1], size_wh[0]) if _get_transform(orientation).transpose else size_wh


def apply_exif_orientation(pixels: np.ndarray, orientation: int) -> np.ndarray:
    """Transpose and flip stored (height, width, channels) pixels as `orientation` specifies."""
    transpose, flip_x, flip_y = _get_transform(orientation)
    if transpose:
        pixels = cv2.transpose(pixels)
    if flip_x or flip_y:
        pixels = cv2.flip(pixels, _OPENCV_FLIP_CODES[flip_x, flip_y])
    return pixels


def apply_exif_orientation_to_points(
    points: np.ndarray, stored_size_wh: tuple[int, int], orientation: int, inverse: bool = False
) -> np.ndarray:
    """Map points from the stored image to the oriented image.

    Args:
        points: (n, 2) x, y coordinates.
        stored_size_wh: The image size before orientation.
        orientation: The EXIF orientation, from 1 to 8.
        inverse: Map from the oriented image to the stored image instead.

    Returns:
        (n, 2) mapped points.
    """
    transpose, flip_x, flip_y = _get_transform(orientation)
    if transpose and not inverse:
        points = points[:, ::-1]
    oriented_size_wh = np.array(get_oriented_size(stored_size_wh, orientation))
    points = np.where((flip_x, flip_y), oriented_size_wh - points, points)
    return points[:, ::-1] if transpose and inverse else points
