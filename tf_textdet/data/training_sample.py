"""The unit of data that augmentation and target generation work on."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class TrainingSample:
    """An image and its labels, in pixel coordinates.

    Attributes:
        image: (height, width, 3) uint8 RGB.
        sidelines: (instances, 2, points, 2): each text instance's top and bottom sidelines.
        ignore_regions: (vertices, 2) polygons in which the labels' losses do not apply.
        loss_weight: A (height, width) factor on each pixel's loss, or None for 1.
    """

    image: np.ndarray
    sidelines: np.ndarray
    ignore_regions: list[np.ndarray]
    loss_weight: np.ndarray | None = None
