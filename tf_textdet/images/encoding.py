"""Encoding arrays as image files."""

import io

import numpy as np
from PIL import Image


def encode_image(image: np.ndarray, format: str = "JPEG", quality: int = 90) -> bytes:
    """Encode a (height, width, 3) uint8 RGB array in a Pillow `format`."""
    buffer = io.BytesIO()
    Image.fromarray(image).save(buffer, format, quality=quality)
    return buffer.getvalue()
