"""An image that is decoded and resized on demand."""

import numpy as np

from tf_textdet.images.exif import IDENTITY_ORIENTATION, apply_exif_orientation
from tf_textdet.images.resize import resize_image


class LazyImage:
    """One image with its EXIF orientation applied.

    This class wraps decoded pixels. Its JPEG subclass decodes on demand, at the resolution that
    is requested, so its pixel accessors raise `TextdetError` for a truncated or corrupt file.

    Attributes:
        name: The path, or a description, for messages.
        page: The page or frame number, from 1, if the file has several.
        orientation: The EXIF orientation that was applied.
        width, height: The size after orientation.
    """

    def __init__(
        self,
        pixels: np.ndarray,
        name: str = "image",
        page: int | None = None,
        orientation: int = IDENTITY_ORIENTATION,
    ) -> None:
        self.name = name
        self.page = page
        self.orientation = orientation
        self._pixels = apply_exif_orientation(pixels, orientation)
        self.height: int = self._pixels.shape[0]
        self.width: int = self._pixels.shape[1]

    def _decode_pixels(self, min_width: int, min_height: int) -> np.ndarray:
        """Return the pixels at full resolution, or at any resolution of at least this size."""
        return self._pixels

    def get_resized_pixels(self, width: int, height: int) -> np.ndarray:
        """Return the (height, width, 3) uint8 RGB pixels at this size."""
        return resize_image(self._decode_pixels(width, height), width, height)

    def get_scaled_pixels(self, scale: float) -> np.ndarray:
        """Return the uint8 RGB pixels resized by `scale`, with at least one pixel per side."""
        return self.get_resized_pixels(
            max(round(self.width * scale), 1), max(round(self.height * scale), 1)
        )

    def get_pixels(self) -> np.ndarray:
        """Return the (height, width, 3) uint8 RGB pixels at full resolution."""
        return self.get_resized_pixels(self.width, self.height)

    def crop_region(self, left: int, top: int, right: int, bottom: int) -> "LazyImage":
        """Return a non-empty region inside the image, at full resolution."""
        pixels = np.ascontiguousarray(self.get_pixels()[top:bottom, left:right])
        return LazyImage(pixels, self.name, self.page)

    def predecode(self, scale: float) -> None:
        """Decode the pixels that `get_scaled_pixels(scale)` will need."""
        self._decode_pixels(round(self.width * scale), round(self.height * scale))
