"""A synthetic image with its labels, and placing text blocks in it."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from tf_textdet.data.augmentation.geometric import sample_log_uniform
from tf_textdet.data.synth.block import TextBlock, create_empty_sidelines
from tf_textdet.data.synth.painter import TextPainter
from tf_textdet.geometry.polygons import create_box, rotate_points
from tf_textdet.images.resize import resize_image

_ASPECT_SCALE_RANGE = (0.6, 1.35)
_LARGE_ROTATION_PROBABILITY = 0.15
_MAX_ROTATION = 1.6  # In radians.
_EFFECT_MARGIN_EM = 0.2  # For shadows and glows.
_MIN_FONT_SIZE = 8  # A block that must shrink below this to fit is omitted.
_PLACEMENT_ATTEMPT_COUNT = 12
_MAX_OVERSAMPLING = 1.3  # A larger glyph mask is downsampled before the warp, to avoid aliasing.


@dataclass
class Scene:
    """An RGB image, its words' (words, 2, n, 2) sidelines and texts, and its ignore regions."""

    image: np.ndarray
    sidelines: np.ndarray = field(default_factory=create_empty_sidelines)
    texts: list[str] = field(default_factory=list)
    ignore_regions: list[np.ndarray] = field(default_factory=list)


def _transform_points(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    return cv2.perspectiveTransform(points.reshape(1, -1, 2), homography).reshape(points.shape)


def _sample_homography(
    block: TextBlock, font_size: float, is_plain: bool, rng: np.random.Generator
) -> np.ndarray:
    """Scale the block to `font_size`. Unless `is_plain`, also stretch, shear, taper and rotate."""
    height, width = block.glyph_mask.shape
    corners = create_box(0, 0, width, height)
    target = corners * (font_size / block.font_size)
    if not is_plain:
        target[:, 0] *= sample_log_uniform(rng, *_ASPECT_SCALE_RANGE)
        shear = rng.normal(0, 0.15)
        if height < width:
            target[:, 0] += shear * target[:, 1]
        taper = np.clip(rng.normal(0, 0.09), -0.2, 0.2)
        target[:, 1] += taper * target[2, 1] * np.array([1, -1, 1, -1])
        if rng.random() < _LARGE_ROTATION_PROBABILITY:
            angle = rng.uniform(-_MAX_ROTATION, _MAX_ROTATION)
        else:
            angle = rng.normal(0, 0.1)
        target = rotate_points(target, angle)
    return cv2.getPerspectiveTransform(corners.astype(np.float32), target.astype(np.float32))


def _sample_free_position(
    occupancy: np.ndarray, size_wh: tuple[int, int], rng: np.random.Generator
) -> tuple[int, int] | None:
    """Return the top left corner of an unoccupied rectangle, or None if every attempt fails."""
    side = len(occupancy)
    width, height = size_wh
    limits_xy = side - width + 1, side - height + 1
    for x, y in rng.integers(0, limits_xy, (_PLACEMENT_ATTEMPT_COUNT, 2)):
        if not occupancy[y : y + height, x : x + width].any():
            return x, y
    return None


def _warp_glyph_mask(
    glyph_mask: np.ndarray, homography: np.ndarray, prescale: float, size_wh: tuple[int, int]
) -> np.ndarray:
    """Resize `glyph_mask` by `prescale`, then complete `homography` into a mask of `size_wh`."""
    height, width = glyph_mask.shape
    resized_wh = max(round(width * prescale), 1), max(round(height * prescale), 1)
    scale_x, scale_y = width / resized_wh[0], height / resized_wh[1]
    # OpenCV's warps put pixel centers at integers, and labels put them at halves.
    from_resized = np.array([[scale_x, 0, scale_x / 2], [0, scale_y, scale_y / 2], [0, 0, 1]])
    to_output = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]])
    resized = resize_image(glyph_mask, *resized_wh)
    return cv2.warpPerspective(resized, to_output @ homography @ from_resized, size_wh)


def place_block(
    scene: Scene,
    occupancy: np.ndarray,
    block: TextBlock,
    font_size: float,
    is_plain: bool,
    rng: np.random.Generator,
) -> None:
    """Paint and label `block` where it fits entirely and overlaps no other, if there is space.

    Args:
        scene: The square scene, which is modified.
        occupancy: The (side, side) mask of the pixels that blocks cover, which is updated.
        block: The text.
        font_size: Its font size in the scene. It is reduced if the block would not fit.
        is_plain: Whether this is the text of a page or a screen, which is not distorted.
        rng: The random generator.
    """
    homography = _sample_homography(block, font_size, is_plain, rng)
    panel = _transform_points(block.panel, homography)
    margin = _EFFECT_MARGIN_EM * font_size
    fit_scale = min(1, (len(occupancy) - 3) / (np.ptp(panel, axis=0).max() + 2 * margin))
    if font_size * fit_scale < _MIN_FONT_SIZE:
        return
    # Scale to fit, and move the panel's bounding box with its margin to the origin.
    homography[:2] *= fit_scale
    homography[:2] -= np.outer((panel.min(0) - margin) * fit_scale, homography[2])
    panel = _transform_points(block.panel, homography)
    width, height = np.ceil(panel.max(0) + margin * fit_scale).astype(int) + 1
    position = _sample_free_position(occupancy, (width, height), rng)
    if position is None:
        return
    x, y = position
    area = np.s_[y : y + height, x : x + width]
    occupancy[area] = True

    prescale = min(1, _MAX_OVERSAMPLING * font_size * fit_scale / block.font_size)
    glyph_mask = _warp_glyph_mask(block.glyph_mask, homography, prescale, (width, height))
    painter = TextPainter(
        scene.image[area], panel.astype(np.int32), font_size * fit_scale, is_plain, rng
    )
    painter.draw_text(glyph_mask)
    if block.texts:
        sidelines = _transform_points(block.sidelines, homography) + position
        scene.sidelines = np.concatenate([scene.sidelines, sidelines])
        scene.texts += block.texts
