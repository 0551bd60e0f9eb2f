"""The reading direction of a word, estimated from its polygon alone."""

import cv2
import numpy as np

from tf_textdet.geometry.polylines import compute_norms, normalize_vectors
from tf_textdet.geometry.sidelines import (
    compute_center_line,
    compute_text_heights,
    compute_text_lengths,
    to_sidelines,
)

VERTICAL_MAX_DX_TO_DY = 0.25  # A direction with a smaller |dx| / |dy| is vertical.
UPRIGHT_MIN_DY_TO_DX = 2.5  # A long axis within 22 degrees of the vertical is upright.
UPRIGHT_LETTER_MAX_ASPECT_RATIO = 2.2
SLANTED_LETTER_MAX_ASPECT_RATIO = 1.2
LETTER_MAX_ARC_TO_CHORD = 1.3  # A more curved center line is not a single letter's.
RECTANGLE_MIN_FILL_RATIO = 0.78  # A polygon that fills more of its rectangle is replaced by it.
QUINTIC_MIN_ASPECT_RATIO = 6  # A longer word's center line is fitted by a quintic, not a cubic.
MIN_HEIGHT_TO_MEAN = 0.5  # The lower limit of the fitted text height along a word.
END_SEARCH_RADIUS = 2.5  # Vertices this near to an end, in half text heights, extend it.

_POINT_COUNT = 16  # Per sideline.
_POSITIONS = np.linspace(-1, 1, _POINT_COUNT)


def _build_fit_matrix(degree: int) -> np.ndarray:
    """Build the matrix that projects values at `_POSITIONS` onto their least-squares polynomial."""
    basis = np.vander(_POSITIONS, degree + 1)
    return basis @ np.linalg.pinv(basis)


_CUBIC_FIT = _build_fit_matrix(3)
_QUINTIC_FIT = _build_fit_matrix(5)


def is_against_reading_direction(direction: np.ndarray) -> bool:
    """Return whether a (2,) direction points left, or up if it is vertical."""
    dx, dy = float(direction[0]), float(direction[1])
    is_vertical = abs(dx) < VERTICAL_MAX_DX_TO_DY * abs(dy)
    return dy < 0 if is_vertical else dx < 0


def is_letter_like(short_axis: np.ndarray, long_axis: np.ndarray) -> bool:
    """Return whether a tall shape is too short to be vertical text, such as "7" or "if".

    A shape that is not upright is a short rotated word, unless it is nearly square.

    Args:
        short_axis: The (2,) vector of the shape's short side. Only its length is used.
        long_axis: The (2,) vector of the shape's long side.
    """
    dx, dy = np.abs(long_axis)
    is_upright = dy > UPRIGHT_MIN_DY_TO_DX * dx
    max_ratio = UPRIGHT_LETTER_MAX_ASPECT_RATIO if is_upright else SLANTED_LETTER_MAX_ASPECT_RATIO
    return bool(dy > dx and compute_norms(long_axis) < max_ratio * compute_norms(short_axis))


def _smooth_sidelines(polygon: np.ndarray, sidelines: np.ndarray) -> np.ndarray:
    """Fit sidelines that enclose `polygon`, with point pairs normal to a smooth center line.

    Contour noise and rounded ends would otherwise distort the letters of a rectified crop.
    """
    text_height = compute_text_heights(sidelines)
    is_long = compute_text_lengths(sidelines) > QUINTIC_MIN_ASPECT_RATIO * text_height
    center_line = (_QUINTIC_FIT if is_long else _CUBIC_FIT) @ compute_center_line(sidelines)
    tangents = normalize_vectors(np.gradient(center_line, axis=0))
    normals = tangents[:, ::-1] * (1, -1)

    heights = ((sidelines[0] - sidelines[1]) * normals).sum(1)
    interior = slice(2, -2)  # Rounded ends would bias the fit.
    fitted_heights = np.polyval(np.polyfit(_POSITIONS[interior], heights[interior], 1), _POSITIONS)
    min_height = MIN_HEIGHT_TO_MEAN * np.abs(heights).mean()
    half_heights = np.maximum(fitted_heights, min_height)[:, None] / 2

    for end, sign in (0, -1), (-1, 1):
        outward = sign * tangents[end]
        offsets = polygon - center_line[end]
        nearby_offsets = offsets[compute_norms(offsets) < END_SEARCH_RADIUS * half_heights[end]]
        center_line[end] += outward * (nearby_offsets @ outward).max(initial=0)
    return np.stack([center_line + normals * half_heights, center_line - normals * half_heights])


def _is_single_letter(sidelines: np.ndarray) -> bool:
    center_line = compute_center_line(sidelines)
    chord = center_line[-1] - center_line[0]
    return is_letter_like(np.array([compute_text_heights(sidelines), 0]), chord) and bool(
        compute_text_lengths(sidelines) < LETTER_MAX_ARC_TO_CHORD * compute_norms(chord)
    )


def compute_reading_sidelines(polygon: np.ndarray) -> np.ndarray:
    """Compute a word's smoothed sidelines in reading direction.

    Args:
        polygon: (n, 2) vertices, in either orientation.

    Returns:
        (2, m, 2) sidelines that run left to right, or top to bottom if the word is vertical.
    """
    polygon = np.asarray(polygon, np.float32)
    rectangle = cv2.minAreaRect(polygon)
    width, height = rectangle[1]
    if len(polygon) > 4 and cv2.contourArea(polygon) > RECTANGLE_MIN_FILL_RATIO * width * height:
        polygon = cv2.boxPoints(rectangle)
    sidelines = to_sidelines(polygon, _POINT_COUNT)
    if _is_single_letter(sidelines):
        corners = to_sidelines(polygon if len(polygon) == 4 else cv2.boxPoints(rectangle), 2)
        sidelines = corners[::-1].transpose(1, 0, 2)  # The short edges become the sidelines.
    elif len(polygon) > 4:
        sidelines = _smooth_sidelines(polygon, sidelines)
    center_line = compute_center_line(sidelines)
    if is_against_reading_direction(center_line[-1] - center_line[0]):
        return sidelines[::-1, ::-1]
    return sidelines


def compute_rotated_box(polygon: np.ndarray) -> np.ndarray:
    """Return the minimum-area rectangle of an (n, 2) float32 polygon.

    Its (4, 2) corners are clockwise from the top left in reading direction.
    """
    top, bottom = compute_reading_sidelines(cv2.boxPoints(cv2.minAreaRect(polygon)))
    return np.array([top[0], top[-1], bottom[-1], bottom[0]])
