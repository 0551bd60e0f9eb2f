"""Converting arrays and Pillow images to 8-bit RGB."""

import cv2
import numpy as np
from PIL import Image

from tf_textdet.errors import TextdetError

# Inferring the value range of an array. The limits allow for overshoot from resampling.
ZERO_CENTERED_MIN_RATIO = 0.25  # Of the negated minimum to the maximum.
UNIT_RANGE_MAX_FLOAT = 2
BYTE_RANGE_LIMIT = 320

# Selecting the background of a transparent image, from the gray levels of its opaque pixels.
BLACK_BACKGROUND_MIN_MEAN = 140
DARK_MAX_LEVEL = 70
LIGHT_MIN_LEVEL = 185
GRAY_BACKGROUND_MIN_FRACTION = 0.05  # Of both dark and light pixels.


def _infer_value_range(array: np.ndarray) -> tuple[float, float]:
    """Return the black level of `array`, and the distance from it to the white level."""
    minimum, maximum = float(array.min()), float(array.max())
    if not np.isfinite(minimum + maximum):
        raise TextdetError("the image array contains NaN or infinite values")
    if minimum < -ZERO_CENTERED_MIN_RATIO * maximum or maximum < 0:
        return minimum, maximum - minimum or 1.0
    if maximum <= (UNIT_RANGE_MAX_FLOAT if array.dtype.kind == "f" else 1):
        return 0, 1.0
    if maximum < BYTE_RANGE_LIMIT:
        return 0, 255.0
    # Use the effective bit depth, because cameras store 10 or 12 bits in 16.
    return 0, 2.0 ** int(maximum).bit_length() - 1


def _convert_to_uint8(array: np.ndarray) -> np.ndarray:
    if array.dtype == np.uint8:
        is_binary = array[0].max() <= 1 and array.max() == 1  # One row decides for most images.
        return array * np.uint8(255) if is_binary else array
    if array.dtype.kind not in "buif":
        raise TextdetError(
            f"an image array must have a boolean, integer or float dtype, not {array.dtype}"
        )
    black_level, value_range = _infer_value_range(array)
    scaled = (array.astype(np.float32) - np.float32(black_level)) * np.float32(255 / value_range)
    return np.rint(scaled.clip(0, 255, out=scaled), out=scaled).astype(np.uint8)


def _select_background_level(foreground_levels: np.ndarray) -> int:
    """Select white, black or gray, whichever contrasts with these gray levels."""
    if not foreground_levels.size:
        return 255
    dark_fraction = (foreground_levels < DARK_MAX_LEVEL).mean()
    light_fraction = (foreground_levels > LIGHT_MIN_LEVEL).mean()
    if min(dark_fraction, light_fraction) > GRAY_BACKGROUND_MIN_FRACTION:
        return 128
    return 0 if foreground_levels.mean() > BLACK_BACKGROUND_MIN_MEAN else 255


def _composite_on_background(rgba: np.ndarray) -> np.ndarray:
    rgb = cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB)
    alpha = cv2.extractChannel(rgba, 3)
    if alpha.min() == 255:
        return rgb
    foreground_levels = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)[alpha > alpha.max() // 2]
    level = _select_background_level(foreground_levels)
    canvas = Image.new("RGB", rgb.shape[1::-1], (level, level, level))
    canvas.paste(Image.fromarray(rgb), mask=Image.fromarray(alpha))
    return np.asarray(canvas)


def array_to_rgb(array: np.ndarray) -> np.ndarray:
    """Convert an image array, inferring its value range and compositing its transparency.

    Args:
        array: (height, width) or (height, width, 1 to 4): gray, gray and alpha, RGB or RGBA.

    Returns:
        A contiguous (height, width, 3) uint8 RGB array, which may be `array` itself.

    Raises:
        TextdetError: If the shape or dtype is unsupported, or a value is not finite.
    """
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4 or not array.size:
        raise TextdetError(
            f"an image array must be (height, width) or (height, width, 1 to 4), not {array.shape}"
        )
    if array.shape[2] == 2:
        array = array[..., [0, 0, 0, 1]]
    array = np.ascontiguousarray(_convert_to_uint8(array))
    if array.shape[2] == 1:
        return cv2.cvtColor(array, cv2.COLOR_GRAY2RGB)
    return _composite_on_background(array) if array.shape[2] == 4 else array


def pillow_to_rgb(image: Image.Image) -> np.ndarray:
    """Convert a Pillow image of any mode to a (height, width, 3) uint8 RGB array."""
    if image.mode == "F" or image.mode.startswith("I"):
        return array_to_rgb(np.asarray(image))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    pixels = np.asarray(image if image.mode == mode else image.convert(mode))
    return _composite_on_background(pixels) if mode == "RGBA" else pixels
