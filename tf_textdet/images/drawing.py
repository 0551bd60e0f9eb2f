"""Drawing polygons on an image."""

from collections.abc import Sequence
from itertools import cycle

import cv2
import numpy as np

from tf_textdet.geometry.raster import FIXED_POINT_BITS, to_fixed_point

Color = tuple[int, int, int]
PALETTE: tuple[Color, ...] = (
    (0, 230, 118),
    (255, 64, 129),
    (0, 176, 255),
    (255, 196, 0),
    (190, 110, 255),
)
GRAY: Color = (160, 160, 160)
BLACK: Color = (0, 0, 0)

FILL_OPACITY = 0.18
TEXT_HEIGHT_PER_LINE_WIDTH = 12
IMAGE_SIDE_PER_MAX_LINE_WIDTH = 400


def _draw_contour(canvas: np.ndarray, contour: np.ndarray, color: Color, line_width: int) -> None:
    cv2.polylines(canvas, [contour], True, color, line_width, cv2.LINE_AA, FIXED_POINT_BITS)


def draw_polygons(
    image: np.ndarray, polygons: Sequence[np.ndarray], colors: Sequence[Color] = PALETTE
) -> np.ndarray:
    """Draw each polygon with a translucent fill and a contour.

    Args:
        image: (height, width, 3) uint8 RGB. It is not modified.
        polygons: (n, 2) arrays in image coordinates.
        colors: The polygons' RGB colors, repeated cyclically.

    Returns:
        The annotated copy of `image`.
    """
    contours = [to_fixed_point(polygon, 1) for polygon in polygons]
    filled = image.copy()
    for contour, color in zip(contours, cycle(colors), strict=False):
        cv2.fillPoly(filled, [contour], color, cv2.LINE_8, FIXED_POINT_BITS)
    canvas = image.copy()
    cv2.addWeighted(filled, FILL_OPACITY, canvas, 1 - FILL_OPACITY, 0, canvas)

    mean_side = np.sqrt(image.shape[0] * image.shape[1])
    max_line_width = max(2, round(mean_side / IMAGE_SIDE_PER_MAX_LINE_WIDTH))
    for contour, color in zip(contours, cycle(colors), strict=False):
        text_height = min(cv2.minAreaRect(contour)[1]) / (1 << FIXED_POINT_BITS)
        line_width = int(np.clip(text_height / TEXT_HEIGHT_PER_LINE_WIDTH, 1, max_line_width))
        if line_width > 1:  # A black border keeps the line visible on any background.
            _draw_contour(canvas, contour, BLACK, line_width + 1)
        _draw_contour(canvas, contour, color, line_width)
    return canvas
