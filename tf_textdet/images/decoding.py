"""Opening image files, encoded bytes, Pillow images and arrays."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOBase
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np
from PIL import Image, UnidentifiedImageError

from tf_textdet.errors import TextdetError, format_error
from tf_textdet.images.color import array_to_rgb, pillow_to_rgb
from tf_textdet.images.exif import (
    IDENTITY_ORIENTATION,
    apply_exif_orientation,
    get_exif_orientation,
    get_oriented_size,
)
from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.images.limits import check_pixel_limit
from tf_textdet.images.pdf import iterate_pdf_pages
from tf_textdet.images.pillow_plugins import open_pillow_image

IMAGE_SUFFIXES = frozenset(
    ".jpg .jpeg .jpe .jfif .png .webp .tif .tiff .bmp .gif .avif .heic .heif .ppm .pgm".split()
)


@runtime_checkable
class BinaryReader(Protocol):
    """A file, upload or HTTP response that is open for reading bytes."""

    def read(self) -> bytes: ...


EncodedBuffer = bytes | bytearray | memoryview
ImageLike = (
    str | os.PathLike[str] | EncodedBuffer | BinaryReader | Image.Image | np.ndarray | LazyImage
)


@contextmanager
def _translate_decoder_errors(name: str) -> Iterator[None]:
    """Convert any exception of a decoder to a `TextdetError` that starts with `name`."""
    try:
        yield
    except UnidentifiedImageError as error:
        raise TextdetError(f"{name}: not an image, or in an unsupported format") from error
    except Exception as error:
        if isinstance(error, TextdetError) and str(error).startswith(f"{name}: "):
            raise
        raise TextdetError(f"{name}: {format_error(error)}") from error


class _LazyJpeg(LazyImage):
    """A JPEG that is decoded at the smallest DCT scale that provides the requested size."""

    def __init__(
        self, data: bytes, stored_size_wh: tuple[int, int], orientation: int, name: str
    ) -> None:
        super().__init__(np.empty((0, 0, 3), np.uint8), name)
        self._data = data
        self.orientation = orientation
        self.width, self.height = get_oriented_size(stored_size_wh, orientation)

    def _decode_pixels(self, min_width: int, min_height: int) -> np.ndarray:
        width = max(min(min_width, self.width), 1)
        height = max(min(min_height, self.height), 1)
        if self._pixels.shape[0] < height or self._pixels.shape[1] < width:
            with _translate_decoder_errors(self.name):
                image = open_pillow_image(self._data)
                image.draft(None, get_oriented_size((width, height), self.orientation))
                self._pixels = apply_exif_orientation(pillow_to_rgb(image), self.orientation)
        return self._pixels


def _select_orientation(image: Image.Image, apply_orientation: bool) -> int:
    return get_exif_orientation(image) if apply_orientation else IDENTITY_ORIENTATION


def _convert_pillow_image(
    image: Image.Image, name: str, page: int | None, apply_orientation: bool
) -> LazyImage:
    check_pixel_limit(*image.size)
    pixels = pillow_to_rgb(image)
    return LazyImage(pixels, name, page, _select_orientation(image, apply_orientation))


def _iterate_encoded_pages(data: bytes, name: str, apply_orientation: bool) -> Iterator[LazyImage]:
    if data.startswith(b"%PDF"):
        yield from iterate_pdf_pages(data, name)
        return
    image = open_pillow_image(data)
    page_count = getattr(image, "n_frames", 1)
    if image.format == "JPEG":  # Includes MPO, whose other frames are previews and depth maps.
        yield _LazyJpeg(data, image.size, _select_orientation(image, apply_orientation), name)
    elif page_count == 1:
        yield _convert_pillow_image(image, name, None, apply_orientation)
    else:
        for index in range(page_count):
            image.seek(index)
            yield _convert_pillow_image(image, name, index + 1, apply_orientation)


def iterate_pages(
    source: ImageLike, *, name: str | None = None, apply_orientation: bool = True
) -> Iterator[LazyImage]:
    """Yield every page or frame of an image.

    Args:
        source: A path, encoded bytes, a binary file, a Pillow image or an array
            (see `array_to_rgb`).
        name: The name in error messages. By default the path, or "image".
        apply_orientation: Whether to apply the EXIF orientation.

    Raises:
        TextdetError: If `source` is unreadable, unsupported or over the pixel limit.
    """
    if isinstance(source, LazyImage):
        yield source
        return
    name = name or (os.fspath(source) if isinstance(source, str | os.PathLike) else "image")
    with _translate_decoder_errors(name):
        if isinstance(source, str | os.PathLike):
            yield from _iterate_encoded_pages(Path(source).read_bytes(), name, apply_orientation)
        elif isinstance(source, EncodedBuffer):
            yield from _iterate_encoded_pages(bytes(source), name, apply_orientation)
        elif isinstance(source, Image.Image):
            yield _convert_pillow_image(source, name, None, apply_orientation)
        elif isinstance(source, np.ndarray):
            height, width, *_ = *source.shape, 1, 1  # `array_to_rgb` rejects missing axes.
            check_pixel_limit(width, height)
            yield LazyImage(array_to_rgb(source), name)
        elif isinstance(source, TextIOBase):
            raise TextdetError('the file is open in text mode: open it with mode "rb"')
        elif isinstance(source, BinaryReader):
            yield from iterate_pages(source.read(), name=name, apply_orientation=apply_orientation)
        else:
            raise TextdetError(
                "expected a path, bytes, a binary file, a Pillow image or an array, "
                f"not {type(source).__name__}"
            )


def open_image(
    source: ImageLike, *, name: str | None = None, apply_orientation: bool = True
) -> LazyImage:
    """Open a single-page image, with the arguments of `iterate_pages`.

    Raises:
        TextdetError: As `iterate_pages`, and for a multi-page file, so that no page is skipped
            silently.
    """
    image = next(iterate_pages(source, name=name, apply_orientation=apply_orientation))
    if image.page is not None and image is not source:
        raise TextdetError(f"{image.name}: has several pages or frames: use Detector.stream")
    return image


def load_image(source: ImageLike) -> np.ndarray:
    """Decode an image to the pixels that the coordinates of its detections refer to.

    Args:
        source: A path, encoded bytes, a binary file, a Pillow image or an array.

    Returns:
        A (height, width, 3) uint8 RGB array, with the EXIF orientation applied.

    Raises:
        TextdetError: If `source` is unreadable, over the pixel limit or has several pages.
    """
    return open_image(source).get_pixels()


def read_image_header(data: bytes, name: str) -> tuple[tuple[int, int], int]:
    """Return an encoded image's stored (width, height) and its EXIF orientation.

    Raises:
        TextdetError: If `data` is unsupported or over the pixel limit. It starts with `name`.
    """
    with _translate_decoder_errors(name):
        image = open_pillow_image(data)
        return image.size, get_exif_orientation(image)
