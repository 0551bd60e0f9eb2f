"""One inference pass: pad, run the network, decode."""

import cv2
import numpy as np

from tf_textdet.detections import Detections
from tf_textdet.methods import get_decoder, get_response_decoder
from tf_textdet.runtimes.base import Runtime
from tf_textdet.settings import Settings


def detect_single_pass(runtime: Runtime, settings: Settings, pixels: np.ndarray) -> Detections:
    """Run the network once, without scaling or tiling.

    Args:
        runtime: The loaded model.
        settings: The padding and decoding parameters.
        pixels: (height, width, 3) uint8 RGB, no larger than the runtime's fixed shape, if any.

    Returns:
        Detections in the coordinates of `pixels`, not clipped to the image.
    """
    height, width = pixels.shape[:2]
    input_height, input_width = runtime.fixed_shape_hw or settings.compute_padded_shape(
        height, width
    )
    if (input_height, input_width) != (height, width):
        pixels = cv2.copyMakeBorder(
            pixels, 0, input_height - height, 0, input_width - width, cv2.BORDER_CONSTANT
        )
    outputs = runtime(np.ascontiguousarray(pixels), settings.min_score)
    # A fixed-shape model pads its input inside the graph.
    padded_shape_hw = settings.compute_padded_shape(input_height, input_width)
    if runtime.returns_encoded_response:
        decode = get_response_decoder(settings.method)
    else:
        decode = get_decoder(settings.method)
    detections = decode(outputs, padded_shape_hw, settings.min_score, **settings.decode)
    return Detections.from_unchecked(detections.polygons, detections.scores, width, height)
