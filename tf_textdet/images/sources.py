"""Expanding paths, directories and glob patterns to a stream of images."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from tf_textdet.errors import TextdetError
from tf_textdet.images.decoding import IMAGE_SUFFIXES, iterate_pages
from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.images.video import VIDEO_SUFFIXES, iterate_video_frames
from tf_textdet.utils.file_listing import get_natural_sort_key, list_files

_INPUT_SUFFIXES = IMAGE_SUFFIXES | VIDEO_SUFFIXES | {".pdf"}


class InputFile(NamedTuple):
    """A file to read.

    Attributes:
        path: The file's path.
        name: The path relative to the input directory, or the basename if there is none.
    """

    path: Path
    name: str

    @property
    def is_video(self) -> bool:
        return self.path.suffix.lower() in VIDEO_SUFFIXES


Item = TypeVar("Item")
ReadResult = tuple[InputFile, LazyImage | TextdetError]


def _list_directory_inputs(directory: Path) -> list[InputFile]:
    entries = [entry for entry in list_files(directory) if entry.suffix in _INPUT_SUFFIXES]
    return [InputFile(directory / entry.name, entry.name) for entry in entries]


def _list_pattern_inputs(pattern: Path) -> list[InputFile]:
    matches = sorted(glob.glob(str(pattern), recursive=True), key=get_natural_sort_key)
    return [
        InputFile(path, path.name)
        for path in map(Path, matches)
        if path.suffix.lower() in _INPUT_SUFFIXES and path.is_file()
    ]


def expand_input_paths(paths: Iterable[str | os.PathLike[str] | InputFile]) -> Iterator[InputFile]:
    """Yield the image, PDF and video files of these files, directories and glob patterns.

    A path without any match is yielded unchanged, so that reading it reports the error.
    """
    for source in paths:
        if isinstance(source, InputFile):
            yield source
            continue
        path = Path(source)
        matches = []
        if path.is_dir():
            matches = _list_directory_inputs(path)
        elif not path.exists():
            matches = _list_pattern_inputs(path)
        yield from matches or [InputFile(path, path.name)]


def _read_images(
    input_files: Iterable[InputFile], prepare_image: Callable[[LazyImage], None]
) -> Iterator[ReadResult]:
    for input_file in input_files:
        path = input_file.path
        try:
            if path.is_dir():
                raise TextdetError(f"{path}: contains no images, PDFs or videos")
            for image in iterate_video_frames(path) if input_file.is_video else iterate_pages(path):
                prepare_image(image)
                yield input_file, image
        except TextdetError as error:
            yield input_file, error


def prefetch_images(
    input_files: Iterable[InputFile], prepare_image: Callable[[LazyImage], None]
) -> Iterator[ReadResult]:
    """Read images in a background thread, one ahead of the consumer.

    Args:
        input_files: The files to read.
        prepare_image: Called in the background thread on each image, for example to decode it.

    Returns:
        The file and the image for each page or frame, or the file and the error that ended it.
    """
    return prefetch_items(_read_images(input_files, prepare_image))


def prefetch_items(results: Iterator[Item]) -> Iterator[Item]:
    """Advance an iterator in a background thread, one item ahead. No item may be None."""
    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(next, results, None)
        while (result := future.result()) is not None:
            future = executor.submit(next, results, None)
            yield result


def sample_images(directory: str | os.PathLike[str], max_count: int) -> list[LazyImage]:
    """Open up to `max_count` images, evenly spaced over the files of `directory`.

    Raises:
        TextdetError: If `directory` has no images, or a selected file is unreadable.
    """
    input_files = list(expand_input_paths([directory]))
    stride = max(len(input_files) // max_count, 1)
    images = []
    for _, image in islice(prefetch_images(input_files[::stride], lambda _: None), max_count):
        if isinstance(image, TextdetError):
            raise image
        images.append(image)
    return images
