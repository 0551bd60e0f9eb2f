"""Visualization of the regression targets."""

import cv2
import numpy as np

from tf_textdet.images.drawing import PALETTE
from tf_textdet.methods.cohesion.visualization import IGNORE_REGION_GRAY
from tf_textdet.methods.regression.levels import compute_cell_centers
from tf_textdet.methods.regression.targets import OFFSETS, POSITIVE, WEIGHT

_VERTEX_COLOR = (255, 255, 255)


def draw_targets(level_maps: list[np.ndarray], shape_hw: tuple[int, int]) -> np.ndarray:
    """Draw positive cells as dots and their polygons as lines, in one color per level.

    Args:
        level_maps: Each level's (rows, columns, channels) targets, from `split_levels`.
        shape_hw: The shape of the training sample.

    Returns:
        An RGB image of `shape_hw`, with the ignore regions in gray.
    """
    gray = (level_maps[0][..., WEIGHT] == 0).astype(np.uint8) * IGNORE_REGION_GRAY
    image = cv2.resize(np.dstack([gray] * 3), shape_hw[::-1], interpolation=cv2.INTER_NEAREST)
    for level, level_map in enumerate(level_maps):
        color = PALETTE[level % len(PALETTE)]
        cells = level_map.reshape(-1, level_map.shape[-1])
        centers, cell_size_wh = compute_cell_centers(shape_hw, *level_map.shape[:2])
        for index in np.flatnonzero(cells[:, POSITIVE]):
            vertices = cells[index, OFFSETS:].reshape(-1, 2) * cell_size_wh + centers[index]
            polygon = np.rint(vertices).astype(np.int32)
            cv2.polylines(image, [polygon], True, color)
            for vertex in polygon.tolist():
                cv2.circle(image, vertex, 1, _VERTEX_COLOR, cv2.FILLED)
            cv2.circle(image, centers[index].astype(int).tolist(), 1 + level, color, cv2.FILLED)
    return image
