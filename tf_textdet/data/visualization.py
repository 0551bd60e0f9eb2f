"""Drawing labels, augmented training samples and each method's targets."""

from collections.abc import Sequence

import cv2
import numpy as np

from tf_textdet.data.annotations import AnnotatedImage
from tf_textdet.data.config import TargetBuilder
from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.geometry.sidelines import sidelines_to_polygons
from tf_textdet.images.drawing import GRAY, PALETTE, draw_polygons

_MAX_SIDE = 1600
_IMAGE_WEIGHT = 0.3
_TARGET_WEIGHT = 0.8


def draw_annotations(sample: AnnotatedImage) -> np.ndarray:
    """Return the (height, width, 3) RGB image with words in color and ignore regions in gray."""
    image = sample.open_image()
    words = sample.get_repaired_words((image.width, image.height))
    scale = min(_MAX_SIDE / max(image.width, image.height), 1)
    colors = [
        GRAY if word.ignore else PALETTE[index % len(PALETTE)] for index, word in enumerate(words)
    ]
    polygons = [word.polygon * scale for word in words]
    return draw_polygons(image.get_scaled_pixels(scale), polygons, colors)


def _draw_column(sample: TrainingSample, methods: Sequence[TargetBuilder]) -> np.ndarray:
    polygons = [*sample.ignore_regions, *sidelines_to_polygons(sample.sidelines)]
    colors = [GRAY] * len(sample.ignore_regions) + [PALETTE[0]] * len(sample.sidelines)
    panels = [draw_polygons(sample.image, polygons, colors)]
    for method in methods:
        targets = method.draw_targets(sample)
        panels.append(cv2.addWeighted(sample.image, _IMAGE_WEIGHT, targets, _TARGET_WEIGHT, 0))
    return np.vstack(panels)


def draw_training_samples(
    samples: Sequence[TrainingSample], methods: Sequence[TargetBuilder]
) -> np.ndarray:
    """Return an RGB grid with a column per sample: its polygons, then each method's targets."""
    return np.hstack([_draw_column(sample, methods) for sample in samples])
