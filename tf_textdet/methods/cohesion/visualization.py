"""Visualization of the TextCohesion targets."""

import numpy as np

from tf_textdet.methods.cohesion.channels import MAP_COUNT, WEIGHT

# Skeleton white, up red, down blue, left green, right yellow.
_MAP_COLORS = np.array([[255, 255, 255], [230, 40, 40], [40, 90, 255], [0, 170, 0], [200, 170, 0]])
IGNORE_REGION_GRAY = 110


def draw_targets(targets: np.ndarray) -> np.ndarray:
    """Return (height, width, 7) targets as an RGB image. Overlapping maps average their colors."""
    maps = targets[..., :MAP_COUNT].astype(np.float32)
    image = maps @ _MAP_COLORS / np.maximum(maps.sum(-1, keepdims=True), 1)
    image[targets[..., WEIGHT] == 0] = IGNORE_REGION_GRAY
    return image.astype(np.uint8)
