"""Writing labels as ICDAR-style polygons, COCO, PaddleOCR or LabelMe, one image at a time."""

import os
from collections.abc import Iterable
from pathlib import Path

from tf_textdet.data.annotations import TextInstance
from tf_textdet.data.formats.coco import CocoSerializer
from tf_textdet.data.formats.icdar_writer import SIDECAR_SUFFIX, serialize_icdar
from tf_textdet.data.formats.labelme import serialize_labelme
from tf_textdet.data.formats.paddleocr import PaddleOcrSerializer
from tf_textdet.errors import TextdetError
from tf_textdet.images.decoding import open_image
from tf_textdet.images.encoding import encode_image
from tf_textdet.utils.atomic_write import write_atomically

WRITE_FORMATS = ("icdar", "coco", "paddleocr", "labelme")


def _reject_existing_file(path: Path) -> None:
    if path.exists():
        raise TextdetError(
            f"{path}: exists, and labels are never overwritten: choose another `output_directory`"
        )


def _write_new_file(path: Path, chunks: Iterable[str]) -> None:
    _reject_existing_file(path)
    with (
        write_atomically(path) as temporary_path,
        temporary_path.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file,
    ):
        file.writelines(chunks)


def _get_relative_path(path: Path, directory: Path) -> str:
    return Path(os.path.relpath(path, directory)).as_posix()


def _read_oriented_image(path: Path, orientation: int) -> bytes:
    """Return the encoded image without an EXIF orientation, which LabelMe would not apply."""
    image_bytes = path.read_bytes()
    if orientation == 1:
        return image_bytes
    return encode_image(open_image(image_bytes, name=str(path)).get_pixels())


class LabelWriter:
    """Writes label files. It never overwrites one, because that may contain manual corrections.

    Args:
        output_directory: The directory of the label files.
        format: One of `WRITE_FORMATS`, in any letter case.
        inline_scores: Whether ICDAR lines may end in scores. They are only read as scores if
            every line of the directory does.

    Raises:
        TextdetError: `format` is unknown, or its single label file already exists.
    """

    def __init__(self, output_directory: Path, format: str, inline_scores: bool = True) -> None:
        self.output_directory = output_directory
        self.format = format.lower()
        if self.format not in WRITE_FORMATS:
            raise TextdetError(
                f"cannot write the format {format}: choose from {', '.join(WRITE_FORMATS)}"
            )
        self._inline_scores = inline_scores
        self._serializer: CocoSerializer | PaddleOcrSerializer | None = None
        if self.format == "coco":
            self._serializer = CocoSerializer()
        elif self.format == "paddleocr":
            self._serializer = PaddleOcrSerializer(output_directory)
        self._image_count = 0
        if self._serializer:
            _reject_existing_file(output_directory / self._serializer.filename)

    def write_labels(
        self,
        stem: str,
        image_path: Path,
        size_wh: tuple[int, int],
        words: list[TextInstance],
        orientation: int = 1,
    ) -> None:
        """Write one image's labels, or buffer them until `close` for a single-file format.

        Args:
            stem: The label file's path in `output_directory`, without prefix and suffix.
            image_path: The image file that the labels refer to.
            size_wh: The image size after EXIF orientation.
            words: The words, in coordinates after EXIF orientation.
            orientation: The image's EXIF orientation, which is undone for the ICDAR format.

        Raises:
            TextdetError: The label file already exists.
        """
        base_path = self.output_directory / stem
        if self._serializer:
            image_name = _get_relative_path(image_path, self.output_directory)
            self._serializer.add_image(image_name, size_wh, words)
        elif self.format == "icdar":
            text, sidecar = serialize_icdar(words, size_wh, orientation, self._inline_scores)
            label_path = base_path.with_name(f"gt_{base_path.name}.txt")
            _write_new_file(label_path, [text])
            if sidecar:
                _write_new_file(label_path.with_name(label_path.name + SIDECAR_SUFFIX), [sidecar])
        else:
            image_name = _get_relative_path(image_path, base_path.parent)
            image_bytes = None
            # A reader opens no file outside the dataset, so such an image is embedded.
            if _get_relative_path(image_path, self.output_directory).startswith("../"):
                image_bytes = _read_oriented_image(image_path, orientation)
            text = serialize_labelme(image_name, size_wh, words, image_bytes)
            _write_new_file(base_path.with_name(f"{base_path.name}.json"), [text])
        self._image_count += 1

    def close(self) -> None:
        """Write the label file of a single-file format, unless no image was added."""
        if self._serializer and self._image_count:
            path = self.output_directory / self._serializer.filename
            _write_new_file(path, self._serializer.iterate_chunks())
