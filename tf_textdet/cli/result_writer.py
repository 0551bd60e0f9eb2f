"""The files that `textdet detect` writes: overlays, crops and labels."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from tf_textdet.data.annotations import TextInstance
from tf_textdet.data.label_writer import LabelWriter
from tf_textdet.detections import Detections
from tf_textdet.errors import TextdetError
from tf_textdet.images.encoding import encode_image
from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.images.sources import InputFile
from tf_textdet.images.video import VideoFrame, VideoWriter
from tf_textdet.utils.atomic_write import write_atomically
from tf_textdet.utils.unique_names import iterate_numbered_names, make_unique_stems

_MAX_JPEG_SIDE = 65_500
_CROP_PATTERN = "[0-9][0-9][0-9][0-9].png"


def _make_output_stems(inputs: Sequence[InputFile]) -> list[str]:
    """Return a unique stem per input. Inputs whose names collide get their parent directory's."""
    stems = make_unique_stems([file.name for file in inputs])
    # A stem is longer than its name only if it needed a number to be unique.
    colliding_names = {
        file.name for file, stem in zip(inputs, stems, strict=True) if len(stem) > len(file.name)
    }

    def qualify_name(file: InputFile) -> str:
        if file.name not in colliding_names:
            return file.name
        parent = file.path.resolve().parents[file.name.count("/")]
        return f"{parent.name or '_'}/{file.name}"

    return make_unique_stems([qualify_name(file) for file in inputs])


class ResultWriter:
    """Writes each result under a unique name, and never overwrites an input.

    Args:
        output_directory: The directory of all output files.
        inputs: Every file that `write_result` will be called with.
        draw: Whether to write overlays.
        crop_height: The height of the rectified crops, or None to write none.
        format: One of `WRITE_FORMATS`, or None to write no labels.

    Raises:
        TextdetError: `format` is unknown, or its label file already exists.
    """

    def __init__(
        self,
        output_directory: Path,
        inputs: Sequence[InputFile],
        draw: bool,
        crop_height: int | None,
        format: str | None,
    ) -> None:
        self._output_directory = output_directory
        self._draw = draw
        self._crop_height = crop_height
        self._stems = dict(zip(inputs, _make_output_stems(inputs), strict=True))
        self._reserved_paths = {file.path.resolve() for file in inputs}
        self._label_writer = LabelWriter(output_directory, format) if format else None
        self._video_stack = ExitStack()
        self._video_writer: VideoWriter | None = None

    def write_result(self, input_file: InputFile, image: LazyImage, detections: Detections) -> None:
        """Write the outputs of one image, page or frame, or raise `TextdetError`."""
        file_stem = self._stems[input_file]
        stem = file_stem if image.page is None else f"{file_stem}-{image.page}"
        if self._draw and isinstance(image, VideoFrame):
            self._write_frame(file_stem, image, detections.draw(image))
        elif self._draw:
            self._write_image(f"{stem}_words", detections.draw(image), lossless=False)
        if self._crop_height:
            self._delete_stale_crops(f"{stem}_crops")
            for number, crop in enumerate(detections.crops(image, self._crop_height), 1):
                self._write_image(f"{stem}_crops/{number:04d}", crop, lossless=True)
        if self._label_writer:
            image_path, orientation = self._prepare_label_image(stem, input_file, image)
            words = [
                TextInstance(polygon.astype(float).round(2), score=score)
                for polygon, score in detections
            ]
            size_wh = (detections.width, detections.height)
            self._label_writer.write_labels(stem, image_path, size_wh, words, orientation)

    def close(self) -> None:
        """Finish the last video, and write a single-file label format."""
        self._video_stack.close()
        if self._label_writer:
            self._label_writer.close()

    def _reserve_path(self, stem: str, suffix: str) -> Path:
        names = iterate_numbered_names(stem)
        candidates = (self._output_directory / f"{name}{suffix}" for name in names)
        path = next(path for path in candidates if path.resolve() not in self._reserved_paths)
        self._reserved_paths.add(path.resolve())
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _write_image(self, stem: str, pixels: np.ndarray, lossless: bool) -> Path:
        use_png = lossless or max(pixels.shape) > _MAX_JPEG_SIDE
        path = self._reserve_path(stem, ".png" if use_png else ".jpg")
        path.write_bytes(encode_image(pixels, "PNG" if use_png else "JPEG"))
        return path

    def _write_frame(self, stem: str, frame: VideoFrame, pixels: np.ndarray) -> None:
        if frame.page == 1:
            self._video_stack.close()
            path = self._reserve_path(stem, "_words.mp4")
            temporary_path = self._video_stack.enter_context(write_atomically(path))
            self._video_writer = VideoWriter(temporary_path, frame)
            self._video_stack.callback(self._video_writer.close)
        if self._video_writer is None:
            raise TextdetError(f"{frame.name}: its overlay video could not be created")
        self._video_writer.write(pixels)

    def _delete_stale_crops(self, directory_name: str) -> None:
        """Delete an earlier run's crops, which would be indistinguishable from this run's."""
        for path in (self._output_directory / directory_name).glob(_CROP_PATTERN):
            if path.resolve() not in self._reserved_paths:
                path.unlink()

    def _prepare_label_image(
        self, stem: str, input_file: InputFile, image: LazyImage
    ) -> tuple[Path, int]:
        """Return the path and EXIF orientation for the labels. A page or frame is saved first."""
        if image.page is None and input_file.path.suffix.lower() != ".pdf":
            return input_file.path, image.orientation
        return self._write_image(stem, image.get_pixels(), lossless=True), 1
