"""The text detector."""

import math
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from tf_textdet.detections import Detections
from tf_textdet.errors import TextdetError
from tf_textdet.images.decoding import ImageLike, open_image
from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.images.sources import InputFile, expand_input_paths, prefetch_images, prefetch_items
from tf_textdet.inference.multiscale import compute_initial_scale
from tf_textdet.inference.pipeline import detect_text
from tf_textdet.model_loading import DEFAULT_TIMEOUT_SECONDS, load_runtime
from tf_textdet.runtimes.base import Runtime
from tf_textdet.settings import Settings

EXPLICIT_SIZE_MAX_ZOOM = 16  # Replaces the model's `max_zoom` when the caller passes `size`.
PREVIEW_MAX_SIDE = 900


class StreamResult(NamedTuple):
    """The result for one image, page or video frame of `Detector.stream`.

    Attributes:
        input: The file that was read.
        picture: The image, or None on failure.
        found: Its detections, or None on failure.
        error: The failure, or None on success.
    """

    input: InputFile
    picture: LazyImage | None = None
    found: Detections | None = None
    error: TextdetError | None = None


def _open_input(image: ImageLike, bgr: bool) -> LazyImage:
    lazy_image = open_image(image)
    if not bgr or not isinstance(image, np.ndarray):
        return lazy_image
    return LazyImage(cv2.cvtColor(lazy_image.get_pixels(), cv2.COLOR_BGR2RGB))


def _clip_roi(roi: Sequence[float], image: LazyImage) -> tuple[int, int, int, int]:
    """Round `roi` outward to integer pixels, and clip it to `image`."""
    try:
        left, top, right, bottom = roi
        left, top = max(math.floor(left), 0), max(math.floor(top), 0)
        right, bottom = min(math.ceil(right), image.width), min(math.ceil(bottom), image.height)
    except (TypeError, ValueError, OverflowError) as error:
        raise TextdetError(f"`roi` must be (left, top, right, bottom), not {roi}") from error
    if left >= right or top >= bottom:
        raise TextdetError(
            f"`roi` must be (left, top, right, bottom) with an area inside the "
            f"{image.width} x {image.height} image, not {roi}"
        )
    return left, top, right, bottom


class Detector:
    """Detects the words in images. An instance is thread-safe.

    >>> import numpy as np
    >>> Detector()(np.zeros((48, 64, 3), np.uint8))
    Detections(0 words in 64 x 48)

    Args:
        model: A preset name, a run directory, an exported model, a TF Serving URL or a loaded
            runtime. None selects the default preset.
        threads: The CPU thread count for the network. By default the usable cores, up to four.
        size: Scale every image to an area of `size` x `size` pixels and run one inference pass.
            By default the scale factor adapts to the image and its text.
        min_score: Drop detections scored at or below this. By default the model's threshold.
        timeout: The timeout of each server request, in seconds.

    Raises:
        TextdetError: If the model cannot be loaded or an argument is out of range.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | Runtime | None = None,
        *,
        threads: int | None = None,
        size: int | None = None,
        min_score: float | None = None,
        timeout: float = DEFAULT_TIMEOUT_SECONDS,
    ) -> None:
        if threads is not None and threads < 1:
            raise TextdetError(f"`threads` must be 1 or more, not {threads}")
        self.runtime: Runtime = (
            model if isinstance(model, Runtime) else load_runtime(model, threads, timeout)
        )
        self.settings: Settings = self.runtime.settings
        if size is not None:
            self.settings = replace(
                self.settings, size=size, max_zoom=EXPLICIT_SIZE_MAX_ZOOM, adaptive=False
            )
        if min_score is not None:
            self.settings = replace(self.settings, min_score=min_score)

    def __call__(
        self,
        image: ImageLike,
        *,
        min_score: float | None = None,
        roi: Sequence[float] | None = None,
        bgr: bool = False,
    ) -> Detections:
        """Detect the words in one image.

        Args:
            image: A path, encoded bytes, a binary file, a Pillow image, or an array of shape
                (height, width) or (height, width, 1 to 4).
            min_score: Replaces the detector's score threshold for this call.
            roi: Detect only in this (left, top, right, bottom) region. The result is in the
                coordinates of the whole image.
            bgr: Whether an array is in BGR or BGRA order, as OpenCV's are, instead of RGB.

        Returns:
            The words in reading order, in pixel coordinates after EXIF orientation.

        Raises:
            TextdetError: If the image is unreadable, over the pixel limit or has several pages,
                if an argument is out of range, or if a server request fails.
        """
        settings = self.settings
        if min_score is not None:
            settings = replace(settings, min_score=min_score)
        lazy_image = _open_input(image, bgr)
        if roi is None:
            detections = detect_text(self.runtime, settings, lazy_image)
        else:
            detections = self._detect_in_roi(settings, lazy_image, roi)
        is_in_notebook = "ipykernel" in sys.modules
        if not is_in_notebook:
            return detections
        preview_scale = min(PREVIEW_MAX_SIDE / max(lazy_image.width, lazy_image.height), 1)
        return replace(detections, preview=lazy_image.get_scaled_pixels(preview_scale).copy())

    def map(
        self,
        images: Iterable[ImageLike],
        *,
        min_score: float | None = None,
        roi: Sequence[float] | None = None,
        bgr: bool = False,
    ) -> Iterator[Detections]:
        """Yield the detections of each image in order, with the options of a single call.

        The next image of a list or tuple is decoded in a background thread. Any other iterable is
        advanced in the calling thread and never ahead, so it may reuse a buffer or close a file.

        Raises:
            TextdetError: At the first image that fails, or if `images` is a single image.
        """
        is_single_array = isinstance(images, np.ndarray) and images.ndim in (2, 3)
        if is_single_array or isinstance(images, str | bytes | os.PathLike):
            raise TextdetError("`images` must be an iterable of images: put a single one in a list")

        def decode_image(image: ImageLike) -> LazyImage:
            lazy_image = _open_input(image, bgr)
            if roi is None:
                self._predecode_image(lazy_image)
            return lazy_image

        lazy_images: Iterator[LazyImage] = map(decode_image, images)
        if isinstance(images, list | tuple):
            lazy_images = prefetch_items(lazy_images)
        return (self(image, min_score=min_score, roi=roi) for image in lazy_images)

    def stream(self, *paths: str | os.PathLike[str] | InputFile) -> Iterator[StreamResult]:
        """Detect in many files, decoding the next image in a background thread.

        Args:
            paths: Image, PDF and video files, directories and glob patterns.

        Yields:
            One result per image, page or video frame. A failure yields a result with an `error`,
            and the stream continues.
        """
        for input_file, image in prefetch_images(expand_input_paths(paths), self._predecode_image):
            if isinstance(image, TextdetError):
                yield StreamResult(input_file, error=image)
                continue
            try:
                result = StreamResult(input_file, image, self(image))
            except TextdetError as error:
                result = StreamResult(input_file, error=error)
            yield result

    def _detect_in_roi(
        self, settings: Settings, image: LazyImage, roi: Sequence[float]
    ) -> Detections:
        left, top, right, bottom = _clip_roi(roi, image)
        detections = detect_text(
            self.runtime, settings, image.crop_region(left, top, right, bottom)
        )
        polygons = [polygon + (left, top) for polygon in detections.polygons]
        return Detections(polygons, detections.scores, image.width, image.height)

    def _predecode_image(self, image: LazyImage) -> None:
        image.predecode(compute_initial_scale(self.runtime, self.settings, image))
