"""Image resizing."""

import cv2
import numpy as np


def resize_image(image: np.ndarray, width: int, height: int) -> np.ndarray:
    """Resize bilinearly. To avoid aliasing, a large reduction first halves repeatedly."""
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        half_size_wh = image.shape[1] // 2, image.shape[0] // 2
        image = cv2.resize(image, half_size_wh, interpolation=cv2.INTER_LINEAR)
    return image if image.shape[:2] == (height, width) else cv2.resize(image, (width, height))
