"""Listing the files that belong to a dataset."""

from pathlib import Path

from tf_textdet.data.formats.base import LABEL_SUFFIXES
from tf_textdet.errors import TextdetError
from tf_textdet.images.decoding import IMAGE_SUFFIXES
from tf_textdet.utils.file_listing import FileEntry, list_files


def is_single_file(path: Path) -> bool:
    """Return whether `path` is one label file, and not a directory or zip archive."""
    return not path.is_dir() and path.suffix.lower() != ".zip"


def list_dataset_files(path: Path) -> list[FileEntry]:
    """Return the files of a dataset. Those of a single label file are its directory's."""
    if not path.exists():
        raise TextdetError(f"{path}: no such file or directory")
    if is_single_file(path):
        return list_files(path.parent)
    files = list_files(path)
    if not any(file.suffix in LABEL_SUFFIXES for file in files):
        archives = [file for file in files if file.suffix == ".zip" and not file.is_zipped]
        files += [member for file in archives for member in list_files(path / file.name)]
    return files


def filter_images(files: list[FileEntry]) -> list[FileEntry]:
    """Return the files that have an image suffix."""
    return [file for file in files if file.suffix in IMAGE_SUFFIXES]
