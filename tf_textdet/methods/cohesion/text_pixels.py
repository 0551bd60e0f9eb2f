"""Thresholding the five maps, and labeling and scoring the skeletons (sections 3.4 and 3.6).

Text covers little of an image, so all work after the threshold is done on a list of text pixels.
"""

from typing import NamedTuple

import cv2
import numpy as np

from tf_textdet.methods.cohesion.channels import DIRECTION_COUNT, MAP_COUNT, SKELETON

MIN_SKELETON_AREA = 3
"""Skeletons with fewer map pixels are discarded."""
DOMINANCE_MARGIN = 0.1
"""A skeleton dominates the others in its component if its score is this much higher."""


class TextPixels(NamedTuple):
    """The pixels at which any map exceeds its threshold, in row-major order."""

    y: np.ndarray
    x: np.ndarray
    is_active: np.ndarray  # (pixels, 5): which maps exceed their thresholds.
    skeleton_labels: np.ndarray  # (pixels,): the skeleton's label from 1, or 0 for none.
    scores: np.ndarray  # (skeletons,): the score of label n is at index n - 1.


def _label_components(
    flat_indices: np.ndarray, is_foreground: np.ndarray, shape_hw: tuple[int, int]
) -> np.ndarray:
    """Return each listed pixel's 4-connected component label from 1, or 0 for background."""
    mask = np.zeros(shape_hw, np.uint8)
    mask.ravel()[flat_indices] = is_foreground
    return cv2.connectedComponents(mask, connectivity=4)[1].ravel()[flat_indices]


def extend_by_hysteresis(
    skeleton_labels: np.ndarray, scores: np.ndarray, component_labels: np.ndarray
) -> np.ndarray:
    """Assign each low-threshold component to the skeleton that dominates it, if one does.

    An unusual letter at a word's end lowers the skeleton probability there, or splits off as a
    low-confidence fragment.

    Args:
        skeleton_labels: (pixels,) component labels at the skeleton threshold.
        scores: The score of each skeleton label, including an entry for label 0.
        component_labels: (pixels,) component labels at the low threshold.

    Returns:
        The new (pixels,) skeleton labels.
    """
    component_of = np.zeros(len(scores), int)
    component_of[skeleton_labels] = component_labels
    skeletons = np.flatnonzero(np.bincount(skeleton_labels)[1:]) + 1
    best_scores = np.zeros(component_labels.max() + 1)
    np.maximum.at(best_scores, component_of[skeletons], scores[skeletons])
    is_near_best = scores[skeletons] > best_scores[component_of[skeletons]] - DOMINANCE_MARGIN
    candidates = skeletons[is_near_best]
    candidate_counts = np.bincount(component_of[candidates])
    dominant = candidates[candidate_counts[component_of[candidates]] == 1]
    skeleton_of = np.zeros(len(best_scores), skeleton_labels.dtype)
    skeleton_of[component_of[dominant]] = dominant
    extended_labels = skeleton_of[component_labels]
    return np.where(extended_labels > 0, extended_labels, skeleton_labels)


def extract_text_pixels(
    maps: np.ndarray,
    skeleton_threshold: float,
    direction_threshold: float,
    hysteresis_threshold: float | None,
) -> TextPixels:
    """Threshold (height, width, 5) probabilities, then label and score the skeletons."""
    height, width, _ = maps.shape
    thresholds = np.array(
        [hysteresis_threshold or skeleton_threshold, *[direction_threshold] * DIRECTION_COUNT],
        maps.dtype,
    )
    # Comparing whole rows is much faster than broadcasting over the five channels.
    hits = np.flatnonzero(maps.reshape(height, -1) > np.tile(thresholds, width)) // MAP_COUNT
    flat_indices = hits[np.diff(hits, prepend=-1) > 0]
    probabilities = maps.reshape(-1, MAP_COUNT).take(flat_indices, axis=0)
    is_active = probabilities > thresholds
    y, x = np.divmod(flat_indices.astype(np.int32), np.int32(width))

    is_skeleton = probabilities[:, SKELETON] > skeleton_threshold
    labels = _label_components(flat_indices, is_skeleton, (height, width))
    areas = np.bincount(labels)
    scores = np.bincount(labels, probabilities[:, SKELETON]) / np.maximum(areas, 1)  # Equation 8
    labels[areas[labels] < MIN_SKELETON_AREA] = 0
    if hysteresis_threshold and labels.any():
        component_labels = _label_components(flat_indices, is_active[:, SKELETON], (height, width))
        labels = extend_by_hysteresis(labels, scores, component_labels)
    return TextPixels(y, x, is_active, labels, scores[1:])
