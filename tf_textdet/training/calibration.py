"""Activation ranges: all that int8 export needs to know about the data."""

from collections.abc import Iterable

import keras
import numpy as np

from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.layers.base import Tensor
from tf_textdet.settings import Settings

CALIBRATION_IMAGE_COUNT = 24
_CROP_SIDE = 512
_MAX_UNTRIMMED_ROWS = 8
_OUTPUT_MARGIN = 1.2


def _crop_center(image: LazyImage, settings: Settings) -> np.ndarray:
    """Return the (1, side, side, 3) float32 center of `image` at its detection scale.

    A small image is repeated to fill the crop, as black padding inflates the deep layers' ranges.
    """
    pixels = image.get_scaled_pixels(settings.compute_scale(image.height, image.width))
    top, left = (max((side - _CROP_SIDE) // 2, 0) for side in pixels.shape[:2])
    crop = pixels[top : top + _CROP_SIDE, left : left + _CROP_SIDE]
    padding = [(0, _CROP_SIDE - side) for side in crop.shape[:2]]
    return np.pad(crop, [*padding, (0, 0)], "wrap")[None].astype(np.float32)


def _measure_interior_range(maps: Tensor) -> tuple[float, float]:
    """Return the extremes without the maps' borders, whose corners reach five times the rest."""
    values = keras.ops.convert_to_numpy(maps)[0]
    interior = values[1:-1, 1:-1] if len(values) > _MAX_UNTRIMMED_ROWS else values
    return interior.min(), interior.max()


def measure_activation_ranges(
    model: keras.Model, settings: Settings, images: Iterable[LazyImage]
) -> dict[str, list[float]]:
    """Measure the typical minimum and maximum of each layer's output.

    Rare extremes would coarsen the quantization of all other values, so the range is the median
    over the images. The model's outputs instead get a margin beyond all observed values, because
    a clipped offset would shorten a word.

    Args:
        model: An inference model that accepts any input size.
        settings: Gives each image's detection scale.
        images: At least one image.

    Returns:
        [minimum, maximum] by layer name.
    """
    layers = model.layers[1:]
    probe_model = keras.Model(model.input, [layer.output for layer in layers])
    image_ranges = [
        [_measure_interior_range(maps) for maps in probe_model(_crop_center(image, settings))]
        for image in images
    ]
    layer_extremes = np.array(image_ranges, float).transpose(1, 2, 0)  # (layers, 2, images)
    ranges = {}
    for layer, (minima, maxima) in zip(layers, layer_extremes, strict=True):
        if any(layer.output is output for output in model.outputs):
            bounds = _OUTPUT_MARGIN * minima.min(), _OUTPUT_MARGIN * maxima.max()
        else:
            bounds = np.median(minima), np.median(maxima)
        ranges[layer.name] = [float(bound) for bound in bounds]
    return ranges
