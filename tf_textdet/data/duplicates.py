"""Finding duplicate images, also after resizing or recompression."""

from collections import defaultdict
from typing import NamedTuple

import cv2
import numpy as np

from tf_textdet.images.lazy_image import LazyImage

_DECODE_SIDE = 128
_THUMBNAIL_SIZE_WH = (32, 32)
_HASH_SIZE_WH = (9, 8)  # 8 x 8 horizontal differences give a 64-bit hash.
_HASH_BAND_COUNT = 4
_MAX_COMPARISONS_PER_BAND = 200  # Keeps the time linear if many images look alike.
_MAX_DIFFERENCE_TO_CONTRAST = 0.08  # Mean absolute difference over the standard deviation.


class _Entry(NamedTuple):
    group: object
    name: str
    centered_thumbnail: np.ndarray


def create_thumbnail(image: LazyImage) -> np.ndarray:
    """Return the (32, 32) uint8 grayscale thumbnail that `DuplicateImageIndex` compares."""
    pixels = image.get_resized_pixels(_DECODE_SIDE, _DECODE_SIDE)
    gray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    return cv2.resize(gray, _THUMBNAIL_SIZE_WH, interpolation=cv2.INTER_AREA)


def _compute_hash_bands(thumbnail: np.ndarray) -> list[bytes]:
    """Return the difference hash of `thumbnail`, split into `_HASH_BAND_COUNT` parts."""
    reduced = cv2.resize(thumbnail, _HASH_SIZE_WH, interpolation=cv2.INTER_AREA)
    difference_hash = np.packbits(reduced[:, 1:] > reduced[:, :-1])
    return [band.tobytes() for band in np.split(difference_hash, _HASH_BAND_COUNT)]


class DuplicateImageIndex:
    """Compares each thumbnail with the earlier ones that share a band of its difference hash."""

    def __init__(self) -> None:
        self._buckets: dict[tuple[int, bytes], list[_Entry]] = defaultdict(list)

    def add_image(self, group: object, name: str, thumbnail: np.ndarray) -> str | None:
        """Index an image.

        Args:
            group: The image's dataset or split. Duplicates within one group are not reported.
            name: The name to report if a later image duplicates this one.
            thumbnail: The result of `create_thumbnail`.

        Returns:
            The name of a duplicate in another group, or None.
        """
        centered = thumbnail - np.float32(thumbnail.mean())
        max_difference = _MAX_DIFFERENCE_TO_CONTRAST * centered.std()
        duplicate_name = None
        for band_index, band in enumerate(_compute_hash_bands(thumbnail)):
            bucket = self._buckets[band_index, band]
            for entry in bucket[-_MAX_COMPARISONS_PER_BAND:]:
                if entry.group == group:
                    continue
                if np.abs(centered - entry.centered_thumbnail).mean() <= max_difference:
                    duplicate_name = entry.name
            bucket.append(_Entry(group, name, centered))
        return duplicate_name
