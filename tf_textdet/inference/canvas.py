"""Inference on several crops of an image in one pass, each crop at its own scale factor."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from tf_textdet.detections import Detections
from tf_textdet.geometry.polygons import to_shapely_polygons
from tf_textdet.inference.postprocessing import clip_to_image
from tf_textdet.inference.tiling import compute_boundary_distances, detect_tiled
from tf_textdet.runtimes.base import Runtime
from tf_textdet.settings import Settings

# Lengths in network input pixels.
CANVAS_SIDE_MULTIPLE = 64  # Limits the number of input shapes, each of which a runtime prepares.
CROP_SPACING = 8
MIN_BOUNDARY_DISTANCE = 4  # A detection nearer to its crop's interior boundary is truncated.


class Crop(NamedTuple):
    """A resized part of an image.

    Attributes:
        pixels: (height, width, 3) uint8 RGB.
        box: Its left, top, right and bottom in image coordinates.
    """

    pixels: np.ndarray
    box: np.ndarray


def _pack_rows(sizes_wh: np.ndarray, canvas_width: int) -> np.ndarray:
    """Return the (n, 2) top left corners of n rectangles, by first-fit decreasing height."""
    origins = np.zeros_like(sizes_wh)
    row_cursors: list[list[int]] = []
    next_row_top = 0
    for index in np.argsort(-sizes_wh[:, 1], kind="stable"):
        width, height = sizes_wh[index].tolist()
        cursor = next((xy for xy in row_cursors if xy[0] + width <= canvas_width), None)
        if cursor is None:
            cursor = [0, next_row_top]
            row_cursors.append(cursor)
            next_row_top += height + CROP_SPACING
        origins[index] = cursor
        cursor[0] += width + CROP_SPACING
    return origins


def pack_rectangles(
    sizes_wh: np.ndarray, cell_size_wh: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """Pack rectangles into a small canvas whose size is a multiple of `cell_size_wh`.

    Args:
        sizes_wh: (n, 2) integer sizes.
        cell_size_wh: The steps of the canvas's width and height.

    Returns:
        The (n, 2) top left corners, and the canvas's width and height.
    """
    min_width = sizes_wh[:, 0].max()
    max_width = max(min_width, 2 * math.isqrt(sizes_wh.prod(1).sum()))
    cell_width = cell_size_wh[0]
    layouts = []
    for width in range(min_width + -min_width % cell_width, max_width + cell_width, cell_width):
        origins = _pack_rows(sizes_wh, width)
        extent_wh = (origins + sizes_wh).max(0)
        layouts.append((origins, extent_wh + -extent_wh % cell_size_wh))
    return min(layouts, key=lambda layout: layout[1].prod())


def map_to_image(detections: Detections, crop: Crop, image_size_wh: tuple[int, int]) -> Detections:
    """Map detections from `crop.pixels` to the image, and drop those that the crop truncates."""
    scale_xy = crop.pixels.shape[1::-1] / (crop.box[2:] - crop.box[:2])
    polygons = [polygon / scale_xy + crop.box[:2] for polygon in detections.polygons]
    mapped = Detections.from_unchecked(polygons, detections.scores, *image_size_wh)
    distances = compute_boundary_distances(mapped, crop.box) * scale_xy.mean()
    return clip_to_image(mapped[distances >= MIN_BOUNDARY_DISTANCE])


def detect_in_crops(
    runtime: Runtime, settings: Settings, crops: list[Crop], image_size_wh: tuple[int, int]
) -> list[Detections]:
    """Pack `crops` into one canvas, and return each one's detections in image coordinates."""
    sizes_wh = np.array([crop.pixels.shape[1::-1] for crop in crops])
    cell_height, cell_width = runtime.fixed_shape_hw or (CANVAS_SIDE_MULTIPLE,) * 2
    origins, canvas_size_wh = pack_rectangles(sizes_wh, (cell_width, cell_height))
    if runtime.fixed_shape_hw:  # Tiles overlap, so padding could add a row or column of them.
        canvas_size_wh = (origins + sizes_wh).max(0)
    canvas = np.zeros((*canvas_size_wh[::-1], 3), np.uint8)
    for crop, (left, top), (width, height) in zip(crops, origins, sizes_wh, strict=True):
        canvas[top : top + height, left : left + width] = crop.pixels

    packed = detect_tiled(runtime, settings, canvas)
    boxes = shapely.bounds(to_shapely_polygons(packed.polygons))
    centers = (boxes[:, :2] + boxes[:, 2:]) / 2
    results = []
    for crop, origin, size_wh in zip(crops, origins, sizes_wh, strict=True):
        inside = packed[((centers >= origin) & (centers < origin + size_wh)).all(1)]
        local = inside.with_polygons([xy - origin for xy in inside.polygons], inside.scores)
        results.append(map_to_image(local, crop, image_size_wh))
    return results
