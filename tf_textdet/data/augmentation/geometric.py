"""Random training crops of a labeled image."""

import math

import cv2
import numpy as np

from tf_textdet.data.augmentation.config import AugmentationSection
from tf_textdet.data.augmentation.photometric import apply_photometric_augmentation
from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.geometry.arc import compute_inverse_arc_map, map_points_to_arc
from tf_textdet.geometry.sidelines import (
    compute_center_line,
    compute_text_heights,
    sidelines_to_polygons,
)

_MAX_WORD_OFFSET = 0.35  # From the crop's center to the chosen word, in crop sides.
_MIN_BORDER_DISTANCE = 0.45  # From the crop's center to the source's border, in crop sides.
_BEND_RADIUS_RANGE = (0.8, 1.8)  # In crop heights, so the circle's center is outside the crop.
_MIN_AREA_SCALE = 0.25  # Below this, bilinear sampling aliases, so the source is halved first.
_POINTS_PER_BENT_EDGE = 4


def sample_log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    """Return a number from `low` to `high` whose logarithm is uniformly distributed."""
    return low * (high / low) ** rng.random()


def _sample_scale_and_center(
    source: TrainingSample,
    scale: float,
    size_wh: np.ndarray,
    options: AugmentationSection,
    rng: np.random.Generator,
) -> tuple[float, np.ndarray]:
    """Return the crop's scale factor, and its (x, y) center in the source."""
    scale *= sample_log_uniform(rng, *options.scale)
    source_size_wh = np.array(source.image.shape[1::-1])
    if len(source.sidelines) and rng.random() < options.near_word:
        word = source.sidelines[rng.integers(len(source.sidelines))]
        height = max(float(compute_text_heights(word)), 1)
        min_height, max_height = options.word_height
        scale = min(max(scale, min_height / height), max_height / height * rng.uniform(0.5, 1))
        offset = rng.uniform(-_MAX_WORD_OFFSET, _MAX_WORD_OFFSET, 2) * size_wh / scale
        center = compute_center_line(word).mean(0) + offset
    else:
        center = rng.random(2) * source_size_wh
    margin = np.minimum(_MIN_BORDER_DISTANCE * size_wh / scale, source_size_wh / 2)
    return scale, np.clip(center, margin, source_size_wh - margin)


def _sample_linear_map(
    scale: float, options: AugmentationSection, rng: np.random.Generator
) -> np.ndarray:
    """Return a (2, 2) matrix: `scale` times a random stretch, shear, rotation and flip."""
    max_degrees = 180 if rng.random() < options.any_rotation else options.rotation
    angle = math.radians(rng.triangular(-1, 0, 1) * max_degrees)
    if options.quarter_turn and rng.random() < options.quarter_turn:
        angle += int(rng.integers(1, 4)) * math.pi / 2
    stretch = math.sqrt(sample_log_uniform(rng, 1 / options.aspect, options.aspect))
    shear_x, shear_y = rng.triangular(-1, 0, 1, 2) * options.shear if options.shear else (0, 0)
    cos, sin = math.cos(angle), math.sin(angle)
    rotation = np.array([[cos, -sin], [sin, cos]])
    linear = scale * rotation @ [[stretch, shear_x], [shear_y, 1 / stretch]]
    if rng.random() < options.mirror:
        linear[0] *= -1
    return linear


def _warp_image(
    image: np.ndarray,
    linear: np.ndarray,
    offset: np.ndarray,
    size_wh: tuple[int, int],
    bend_radius: float,
) -> np.ndarray:
    """Apply an affine map, then bend about the crop's center unless `bend_radius` is 0.

    The map is between continuous coordinates, in which a pixel's center is at one half.
    """
    if abs(np.linalg.det(linear)) < _MIN_AREA_SCALE and min(image.shape[:2]) > 1:
        even_sided = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
        halved = cv2.resize(even_sided, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return _warp_image(halved, 2 * linear, offset, size_wh, bend_radius)
    pixel_matrix = np.column_stack([linear, offset + linear.sum(1) / 2 - 0.5])
    if not bend_radius:
        return cv2.warpAffine(image, pixel_matrix, size_wh)
    xs, ys = (np.arange(side) - (side - 1) / 2 for side in size_wh)
    pixel_matrix[:, 2] += xs[0], ys[0]
    unbent_x, unbent_y = compute_inverse_arc_map(xs, ys, bend_radius)
    source_x, source_y = (
        cv2.addWeighted(unbent_x, x_factor, unbent_y, y_factor, constant)
        for x_factor, y_factor, constant in cv2.invertAffineTransform(pixel_matrix)
    )
    return cv2.remap(image, source_x, source_y, cv2.INTER_LINEAR)


def _subdivide_edges(polygon: np.ndarray) -> np.ndarray:
    """Add vertices along the polygon's edges, so that they can bend."""
    next_vertices = np.roll(polygon, -1, 0)
    points = np.linspace(polygon, next_vertices, _POINTS_PER_BENT_EDGE, endpoint=False, axis=1)
    return points.reshape(-1, 2)


def sample_random_crop(
    source: TrainingSample,
    scale: float,
    options: AugmentationSection,
    rng: np.random.Generator,
    size_wh: tuple[int, int] | None = None,
) -> TrainingSample:
    """Return an augmented crop of `source`. Instances that its border cuts keep their full extent.

    Args:
        source: The labeled image.
        scale: The scale factor that `options.scale` is relative to.
        options: The ranges and probabilities of the distortions.
        rng: The source of all random choices.
        size_wh: The crop's size. By default a square with sides of `options.size`.
    """
    size_wh = size_wh or (options.size, options.size)
    scale, source_center = _sample_scale_and_center(source, scale, np.array(size_wh), options, rng)
    linear = _sample_linear_map(scale, options, rng)
    crop_center = np.divide(size_wh, 2)
    offset = crop_center - linear @ source_center
    bend_radius = 0.0
    if rng.random() < options.bend:
        direction = rng.choice([1, 1, -1])
        bend_radius = direction * size_wh[1] * sample_log_uniform(rng, *_BEND_RADIUS_RANGE)
    image = _warp_image(source.image, linear, offset, size_wh, bend_radius)
    image = apply_photometric_augmentation(image, options, rng)

    def warp_points(points: np.ndarray) -> np.ndarray:
        points = points @ linear.T + offset
        if bend_radius:
            return map_points_to_arc(points - crop_center, bend_radius) + crop_center
        return points

    sidelines = warp_points(source.sidelines)
    if np.linalg.det(linear) < 0:  # Polygons stay clockwise after a flip.
        sidelines = sidelines[:, :, ::-1]
    is_visible = ((sidelines.max((1, 2)) > 0) & (sidelines.min((1, 2)) < size_wh)).all(-1)
    sidelines = sidelines[is_visible]
    is_legible = compute_text_heights(sidelines) >= options.min_height
    ignore_regions = [
        warp_points(_subdivide_edges(polygon) if bend_radius else polygon)
        for polygon in source.ignore_regions
    ]
    ignore_regions.extend(sidelines_to_polygons(sidelines[~is_legible]))
    return TrainingSample(image, sidelines[is_legible], ignore_regions)
