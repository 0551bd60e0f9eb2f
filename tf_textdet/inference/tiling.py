"""Inference on an image of any size, in overlapping tiles if it is too large for one pass."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import shapely

from tf_textdet.detections import Detections
from tf_textdet.geometry.polygons import to_shapely_polygons
from tf_textdet.inference.postprocessing import clip_to_image, concatenate_detections
from tf_textdet.inference.single_pass import detect_single_pass
from tf_textdet.inference.tile_merging import merge_tiles
from tf_textdet.runtimes.base import Runtime
from tf_textdet.settings import Settings

MAX_UNTILED_AREA = 1536 * 1536
MAX_UNTILED_SIDE = 8191
MAX_TILE_SIDE = 1280
TILE_SIDE_MULTIPLE = 32
TILE_OVERLAP = 192
MIN_TILE_TO_OVERLAP_RATIO = 3  # Reduces the overlap for a model with a small fixed input shape.
# Tiles are decoded at this fraction of `min_score`, because a low-confidence fragment can
# complete a word that crosses a tile boundary.
LOW_CONFIDENCE_RATIO = 0.6


def compute_tile_intervals(length: int, max_tile_length: int) -> list[tuple[int, int]]:
    """Return the fewest equally long, overlapping (start, stop) intervals that cover `length`."""
    if length <= max_tile_length:
        return [(0, length)]
    overlap = min(TILE_OVERLAP, max_tile_length // MIN_TILE_TO_OVERLAP_RATIO)
    tile_count = math.ceil((length - overlap) / (max_tile_length - overlap))
    min_tile_length = (length - overlap) / tile_count + overlap
    aligned_length = math.ceil(min_tile_length / TILE_SIDE_MULTIPLE) * TILE_SIDE_MULTIPLE
    tile_length = min(aligned_length, max_tile_length)
    starts = np.linspace(0, length - tile_length, tile_count, dtype=int)
    return [(start, start + tile_length) for start in starts]


def compute_boundary_distances(detections: Detections, tile_box: np.ndarray) -> np.ndarray:
    """Return each detection's distance to the nearest tile boundary that is not an image border.

    `tile_box` is left, top, right, bottom. The distance is infinite if there is no such boundary.
    """
    boxes = shapely.bounds(to_shapely_polygons(detections.polygons))
    distances = (boxes - tile_box) * (1, 1, -1, -1)
    is_interior = tile_box != (0, 0, detections.width, detections.height)
    return distances[:, is_interior].min(1, initial=np.inf)


def detect_tiled(runtime: Runtime, settings: Settings, pixels: np.ndarray) -> Detections:
    """Detect without scaling. Words that cross a tile boundary are merged.

    Args:
        runtime: The loaded model. Its fixed input shape, if any, is the maximum tile shape.
        settings: The padding and decoding parameters.
        pixels: (height, width, 3) uint8 RGB.

    Returns:
        Detections in the coordinates of `pixels`, which may extend beyond the image.
    """
    height, width = pixels.shape[:2]
    fits_one_pass = height * width <= MAX_UNTILED_AREA and max(height, width) <= MAX_UNTILED_SIDE
    if runtime.fixed_shape_hw is None and fits_one_pass:
        return detect_single_pass(runtime, settings, pixels)

    max_tile_height, max_tile_width = runtime.fixed_shape_hw or (MAX_TILE_SIDE, MAX_TILE_SIDE)
    tile_settings = replace(settings, min_score=LOW_CONFIDENCE_RATIO * settings.min_score)
    tile_detections = []
    boundary_distances = []
    for (top, bottom), (left, right) in product(
        compute_tile_intervals(height, max_tile_height),
        compute_tile_intervals(width, max_tile_width),
    ):
        tile_pixels = pixels[top:bottom, left:right]
        local_detections = clip_to_image(detect_single_pass(runtime, tile_settings, tile_pixels))
        polygons = [polygon + (left, top) for polygon in local_detections.polygons]
        detections = Detections.from_unchecked(polygons, local_detections.scores, width, height)
        tile_detections.append(detections)
        tile_box = np.array([left, top, right, bottom])
        boundary_distances.append(compute_boundary_distances(detections, tile_box))
    return merge_tiles(
        concatenate_detections(*tile_detections),
        np.concatenate(boundary_distances),
        settings.min_score,
    )
