"""A server's response: the five maps as one 16-bit grayscale PNG.

The low four bits of a pixel are the thresholded up, down, left and right maps. The other bits are
the skeleton probability times 1023, or zero where it is below its lowest threshold. It is rounded
up, though never across a threshold.
"""

from typing import Any

import cv2
import numpy as np

from tf_textdet.detections import Detections
from tf_textdet.methods.cohesion.channels import (
    DIRECTION_COUNT,
    MAP_COUNT,
    MAPS_OUTPUT,
    SKELETON,
    UP,
)
from tf_textdet.methods.cohesion.decode import decode_outputs

_RESPONSE_KEY = "maps_bytes"
_PROBABILITY_SCALE = 1023


def encode_response(
    maps: Any,
    skeleton_threshold: float,
    direction_threshold: float,
    faint_threshold: float | None = None,
) -> dict[str, Any]:
    """Encode one image's maps in a TensorFlow graph. The thresholds are `decode_outputs`'s.

    Args:
        maps: (height, width, 5) probabilities.

    Returns:
        "maps_bytes", a scalar string tensor with the PNG.
    """
    import tensorflow as tf

    skeleton, *directions = tf.unstack(maps, MAP_COUNT, axis=-1)
    quantized = tf.math.ceil(skeleton * _PROBABILITY_SCALE)
    low_values = tf.minimum(quantized, int(skeleton_threshold * _PROBABILITY_SCALE))
    low_values = tf.where(skeleton > (faint_threshold or skeleton_threshold), low_values, 0.0)
    codes = (1 << DIRECTION_COUNT) * tf.where(skeleton > skeleton_threshold, quantized, low_values)
    for bit, direction in enumerate(directions):
        codes += tf.where(direction > direction_threshold, float(1 << bit), 0.0)
    return {_RESPONSE_KEY: tf.io.encode_png(tf.cast(codes, tf.uint16)[..., None], compression=3)}


def _decode_png(png: bytes) -> np.ndarray:
    """Return (height, width, 5) maps that decode to the same polygons as the original maps."""
    codes = np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED))
    text_indices = np.flatnonzero(codes)
    text_codes = codes.ravel()[text_indices]
    maps = np.zeros((codes.size, MAP_COUNT), np.float32)
    maps[text_indices, SKELETON] = (text_codes >> DIRECTION_COUNT) / _PROBABILITY_SCALE
    maps[text_indices, UP:] = (text_codes[:, None] >> np.arange(DIRECTION_COUNT)) & 1
    return maps.reshape(*codes.shape, MAP_COUNT)


def decode_response(
    response: dict[str, np.ndarray], shape_hw: tuple[int, int], min_score: float, **options: Any
) -> Detections:
    """Decode the result of `encode_response`. The other arguments are `decode_outputs`'s."""
    maps = _decode_png(response[_RESPONSE_KEY].item())
    return decode_outputs({MAPS_OUTPUT: maps}, shape_hw, min_score, **options)
