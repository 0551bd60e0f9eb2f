"""The in-memory form of labels, which every reader returns and every writer accepts."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tf_textdet.data.name_index import get_image_key, split_path
from tf_textdet.errors import TextdetError
from tf_textdet.geometry.repair import repair_polygon
from tf_textdet.images.decoding import open_image, read_image_header
from tf_textdet.images.exif import get_oriented_size
from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.utils.file_listing import FileEntry

IGNORE_LABEL = "###"
MAX_COORDINATE = 1e7
MAX_POINTS = 10_000
_SPLIT_PATTERN = re.compile(r"(?<![a-z])(train|test)(?:ing)?(?![a-z])")


@dataclass(slots=True)
class TextInstance:
    """One labeled or predicted word.

    Attributes:
        polygon: The (n, 2) vertices as the label file stores them, without repairs.
        text: The transcription, or "".
        ignore: Whether this is an ignore region, which training and scoring skip.
        score: The confidence of a prediction.
        class_name: The class in the annotation tool, or "" if the format has none.
    """

    polygon: np.ndarray
    text: str = ""
    ignore: bool = False
    score: float | None = None
    class_name: str = ""


def parse_flag(value: Any) -> bool:
    """Convert a label file's flag, which may be a string such as "0" or "false"."""
    return (
        value.strip().lower() not in ("", "0", "false") if isinstance(value, str) else bool(value)
    )


def create_text_instance(
    points: Any, text: Any = "", ignore: Any = False, score: Any = None, class_name: Any = ""
) -> TextInstance:
    """Validate the values that a label file gives for one word.

    Args:
        points: A flat or nested sequence of x, y coordinates.
        text: The transcription or None. `IGNORE_LABEL` marks an ignore region.
        ignore: Whether this is an ignore region, as `parse_flag` reads it.
        score: A number, a numeric string or None.
        class_name: The class or None. `IGNORE_LABEL` marks an ignore region.

    Returns:
        The word, with an (n, 2) float64 polygon.

    Raises:
        ValueError: The number of coordinates or one of their values is invalid.
    """
    polygon = np.asarray(points, np.float64)
    if polygon.size % 2 or not 0 < polygon.size <= 2 * MAX_POINTS:
        raise ValueError(f"expected 1 to {MAX_POINTS} x, y pairs, found {polygon.size} numbers")
    if not np.abs(polygon).max() < MAX_COORDINATE:
        raise ValueError(f"a coordinate is not a number, or is not within ±{MAX_COORDINATE:.0f}")
    text = "" if text is None else str(text)
    score = None if score is None else float(score)
    class_name = "" if class_name is None else str(class_name).strip()
    ignore = parse_flag(ignore) or IGNORE_LABEL in (text, class_name)
    return TextInstance(polygon.reshape(-1, 2), text, ignore, score, class_name)


def transform_polygons(
    words: list[TextInstance], transform: Callable[[np.ndarray], np.ndarray]
) -> list[TextInstance]:
    """Return copies of `words` with `transform` applied to each (n, 2) polygon."""
    return [replace(word, polygon=transform(word.polygon)) for word in words]


@dataclass(slots=True)
class AnnotatedImage:
    """The labels of one image.

    Attributes:
        name: The image's name in the label file. It is a lookup key and is never opened as a path.
        words: The words and ignore regions, in file order.
        size_wh: The image size that the label file declares, if any.
        is_exif_oriented: Whether coordinates refer to the image after EXIF orientation.
        is_normalized: Whether coordinates are fractions of the width and height.
        label_file: The file that the labels were read from.
        image: The image file, if the dataset has it.
        embedded_image: The image inside the label file, which is used if no image file is found.
    """

    name: str
    words: list[TextInstance]
    size_wh: tuple[int, int] | None = None
    is_exif_oriented: bool = False
    is_normalized: bool = False
    label_file: FileEntry | None = None
    image: FileEntry | None = None
    embedded_image: FileEntry | None = None

    @property
    def image_name(self) -> str:
        """The image file's path in the dataset, or `name` if the image is missing."""
        return self.image.name if self.image else self.name

    @property
    def split(self) -> str | None:
        """The split, "train" or "test", if the directories or the label filename name just one."""
        files = [file for file in (self.label_file, self.image) if file]
        names = [directory for file in files for directory in split_path(file.name)[:-1]]
        if self.label_file:
            label_stem = self.label_file.name.rpartition(".")[0]
            # A label file that is named after its image, such as test_1.txt, names no split.
            if get_image_key(label_stem) != get_image_key(self.name):
                names.append(self.label_file.basename.casefold())
        splits = set(_SPLIT_PATTERN.findall("/".join(names)))
        return splits.pop() if len(splits) == 1 else None

    def get_image_file(self) -> FileEntry:
        """Return `image`, or raise `TextdetError` if the dataset lacks it."""
        if self.image is None:
            raise TextdetError(
                f"{self.label_file}: its image {self.name} is not in the dataset: "
                "pass a directory that contains both, or the image directory as `images`"
            )
        return self.image

    def open_image(self) -> LazyImage:
        """Open the image in the orientation that the coordinates refer to."""
        file = self.get_image_file()
        return open_image(file.read(), name=str(file), apply_orientation=self.is_exif_oriented)

    def read_size_wh(self) -> tuple[int, int]:
        """Return the size of the image that `open_image` returns, from the file's header."""
        size_wh, orientation = self.read_header()
        return get_oriented_size(size_wh, orientation) if self.is_exif_oriented else size_wh

    def read_header(self) -> tuple[tuple[int, int], int]:
        """Return the image's stored (width, height) and its EXIF orientation."""
        file = self.get_image_file()
        return read_image_header(file.read(), str(file))

    def to_pixel_coordinates(self, size_wh: tuple[int, int]) -> "AnnotatedImage":
        """Return a copy scaled to `size_wh` if the coordinates are normalized, else `self`."""
        if not self.is_normalized:
            return self
        words = transform_polygons(self.words, lambda polygon: polygon * size_wh)
        return replace(self, words=words, size_wh=size_wh, is_normalized=False)

    def get_repaired_words(self, size_wh: tuple[int, int] | None = None) -> list[TextInstance]:
        """Return copies of the words with valid polygons, clipped to `size_wh` if it is given.

        A word that cannot be repaired becomes an ignore region.
        """
        repaired_words = []
        for word in self.words:
            polygon, is_usable, _ = repair_polygon(word.polygon, size_wh)
            ignore = word.ignore or not is_usable
            repaired_words.append(replace(word, polygon=polygon, ignore=ignore))
        return repaired_words
