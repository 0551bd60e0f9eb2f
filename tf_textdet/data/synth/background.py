"""The backgrounds of scenes."""

import cv2
import numpy as np

from tf_textdet.data.synth.colors import sample_color
from tf_textdet.data.training_sample import TrainingSample

_CROP_ATTEMPT_COUNT = 16
_CROP_SIDE_RANGE = (0.25, 0.75)  # As fractions of the photo's shorter side.
_LABEL_MARGIN = 8  # In pixels.


def generate_flat_background(side: int, rng: np.random.Generator) -> np.ndarray:
    """Return a (side, side, 3) image of one color, or of a smooth gradient."""
    colors = np.array(sample_color(rng)) + rng.normal(0, rng.choice([0, 4, 14]), (3, 3, 3))
    return cv2.resize(colors.clip(0, 255).astype(np.uint8), (side, side))


def crop_text_free_region(
    photo: TrainingSample, side: int, rng: np.random.Generator
) -> np.ndarray | None:
    """Return a random square of `photo` that touches no label, resized to (side, side, 3).

    The result is None if every attempt touches a label.
    """
    height, width = photo.image.shape[:2]
    labels = [sidelines.reshape(-1, 2) for sidelines in photo.sidelines] + photo.ignore_regions
    bounds = np.array(
        [[points.min(0) - _LABEL_MARGIN, points.max(0) + _LABEL_MARGIN] for points in labels]
    ).reshape(-1, 2, 2)
    for _ in range(_CROP_ATTEMPT_COUNT):
        crop_side = max(int(min(height, width) * rng.uniform(*_CROP_SIDE_RANGE)), 1)
        corner = rng.integers(0, (width - crop_side + 1, height - crop_side + 1))
        if not ((bounds[:, 0] < corner + crop_side) & (bounds[:, 1] > corner)).all(1).any():
            x, y = corner
            return cv2.resize(photo.image[y : y + crop_side, x : x + crop_side], (side, side))
    return None
