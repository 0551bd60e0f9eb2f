"""Reading a directory, file or zip archive of labels in any supported format."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tf_textdet.data.annotations import AnnotatedImage
from tf_textdet.data.classes import select_text_classes
from tf_textdet.data.dataset_files import filter_images, is_single_file, list_dataset_files
from tf_textdet.data.formats import FILE_FORMATS, FORMAT_NAMES
from tf_textdet.data.formats.base import LABEL_SUFFIXES, TEXT_SUFFIXES, LabelFile, report_errors_at
from tf_textdet.data.formats.fields import split_fields
from tf_textdet.data.formats.line_detection import group_files_by_format
from tf_textdet.data.formats.line_files import (
    is_line_file,
    read_line_files,
    remove_table_formatting,
)
from tf_textdet.data.formats.yolo import apply_class_names
from tf_textdet.data.image_lookup import attach_images
from tf_textdet.data.name_index import get_image_key
from tf_textdet.errors import TextdetError
from tf_textdet.utils.file_listing import FileEntry


@dataclass
class Dataset:
    """The labeled images under one path.

    Attributes:
        path: The directory, label file or zip archive.
        samples: The labels of each image, including images that were not found.
        formats: The names of the label formats that were read.
        unlabeled_images: The images that no label refers to.
        other_files: The files that have a label suffix but were not read as labels.
    """

    path: Path
    samples: list[AnnotatedImage] = field(default_factory=list)
    formats: set[str] = field(default_factory=set)
    unlabeled_images: list[FileEntry] = field(default_factory=list)
    other_files: list[FileEntry] = field(default_factory=list)


def _detect_file_format(label_file: LabelFile) -> str | None:
    matches = (name for name, format in FILE_FORMATS.items() if format.matches_format(label_file))
    return next(matches, None)


def _read_file_formats(
    dataset: Dataset, files: list[FileEntry], image_keys: set[str], format: str | None
) -> list[LabelFile]:
    """Add the files in a `FileFormat` to `dataset`, and return those in a `LineFormat`."""
    line_files = []
    for file in files:
        label_file = LabelFile(file)
        has_word_lines = is_line_file(label_file, image_keys)
        # Every `FileFormat` in a text file contains "[". Other text is skipped without decoding.
        if file.suffix in TEXT_SUFFIXES and not has_word_lines and b"[" not in file.read():
            dataset.other_files.append(file)
            continue
        with report_errors_at(file):
            format_name = _detect_file_format(label_file)
            if format_name and format in (None, format_name):
                dataset.formats.add(format_name)
                for sample in FILE_FORMATS[format_name].read(label_file):
                    sample.label_file = file
                    dataset.samples.append(sample)
            elif not format_name and has_word_lines and format not in FILE_FORMATS:
                line_files.append(label_file)
            else:
                dataset.other_files.append(file)
    return line_files


def _read_line_formats(
    dataset: Dataset, line_files: list[LabelFile], format: str | None, all_files: set[FileEntry]
) -> None:
    """Add `line_files` to `dataset`. Each directory may have its own format, as in CTW1500."""
    files_by_directory: dict[Path, list[LabelFile]] = defaultdict(list)
    for label_file in line_files:
        files_by_directory[Path(str(label_file.file)).parent].append(label_file)
    for directory, label_files in files_by_directory.items():
        remove_table_formatting(label_files)
        groups = {format: label_files} if format else group_files_by_format(label_files, directory)
        for format_name, group in groups.items():
            dataset.formats.add(format_name)
            dataset.samples += read_line_files(group, format_name, all_files)
    split_fields.cache_clear()


def _read_labels(
    dataset: Dataset, files: list[FileEntry], image_keys: set[str], format: str | None
) -> None:
    path = dataset.path
    if is_single_file(path):
        label_files = [FileEntry(path.parent, path.name)]
    else:
        label_files = [file for file in files if file.suffix in LABEL_SUFFIXES]
    line_files = _read_file_formats(dataset, label_files, image_keys, format)
    # Beside labels in another format, text files that are all empty are not labels.
    if not dataset.samples or any(label_file.lines for label_file in line_files):
        _read_line_formats(dataset, line_files, format, set(files))
    if not dataset.samples:
        raise TextdetError(f"{path}: contains no labels in {format or 'a known'} format")
    if "yolo" in dataset.formats:
        apply_class_names(dataset.samples, files)


def _add_negative_images(dataset: Dataset) -> None:
    """Add the unlabeled images beside labeled ones. YOLO has no label file for an empty image."""
    directories = {os.path.dirname(str(sample.image)) for sample in dataset.samples if sample.image}
    unlabeled_images = []
    for file in dataset.unlabeled_images:
        if os.path.dirname(str(file)) in directories:
            dataset.samples.append(AnnotatedImage(file.name, [], is_exif_oriented=True, image=file))
        else:
            unlabeled_images.append(file)
    dataset.unlabeled_images = unlabeled_images


def read_dataset(
    path: str | os.PathLike[str],
    format: str | None = None,
    images: str | os.PathLike[str] | None = None,
    classes: Sequence[str] | None = None,
    *,
    prefer_own_images: bool = False,
) -> Dataset:
    """Read labels and find their images.

    An image name in a label file is only looked up among the images under `path` or `images`, so
    a label file cannot cause any other file to be opened.

    Args:
        path: A directory, a label file, a zip archive or a directory of zip archives.
        format: One of `formats.FORMAT_NAMES`. By default it is detected from the content.
        images: The directory or zip archive of the images, if they are not under `path`.
        classes: The classes that are text. See `select_text_classes`.
        prefer_own_images: Whether `path` is searched for an image before `images`.

    Returns:
        The dataset, with at least one sample.

    Raises:
        TextdetError: There are no labels, a label file is invalid, the format is unknown or
            ambiguous, no class is text, or an image is labeled twice.
    """
    if format is not None and (format := format.lower()) not in FORMAT_NAMES:
        raise TextdetError(f"unknown `format` {format}: choose from {', '.join(FORMAT_NAMES)}")
    dataset = Dataset(Path(path))
    files = list_dataset_files(dataset.path)
    image_sources = [filter_images(files)]
    if images is not None:
        other_images = filter_images(list_dataset_files(Path(images)))
        image_sources.insert(1 if prefer_own_images else 0, other_images)

    image_keys = {get_image_key(file.name) for source in image_sources for file in source}
    _read_labels(dataset, files, image_keys, format)
    select_text_classes(dataset.samples, classes, dataset.path)
    attach_images(dataset.samples, image_sources, dataset.formats)
    if not is_single_file(dataset.path) or images is not None:
        labeled_images = {sample.image for sample in dataset.samples}
        dataset.unlabeled_images = [file for file in image_sources[0] if file not in labeled_images]
    if dataset.formats == {"yolo"} and not is_single_file(dataset.path):
        _add_negative_images(dataset)
    return dataset


def read_datasets(
    paths: Sequence[Path],
    format: str | None = None,
    images: Sequence[Path] | None = None,
    classes: Sequence[str] | None = None,
) -> list[Dataset]:
    """Call `read_dataset` on each of `paths`.

    `images` has one directory per dataset, or one for the images that the datasets lack.
    """
    directories: Sequence[Path | None] = images or [None]
    is_shared = len(directories) < len(paths)
    if len(directories) == 1:
        directories = list(directories) * len(paths)
    if len(directories) != len(paths):
        raise TextdetError(
            f"pass `images` once, or once for each of the {len(paths)} datasets, "
            f"not {len(directories)} times"
        )
    return [
        read_dataset(path, format, directory, classes, prefer_own_images=is_shared)
        for path, directory in zip(paths, directories, strict=True)
    ]
