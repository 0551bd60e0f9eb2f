"""Directories of images that have no labels."""

from pathlib import Path

from tf_textdet.data.annotations import AnnotatedImage
from tf_textdet.errors import TextdetError
from tf_textdet.images.decoding import IMAGE_SUFFIXES
from tf_textdet.utils.file_listing import list_files


def list_unlabeled_images(directory: Path) -> list[AnnotatedImage]:
    """Return every image under `directory`, with its EXIF orientation applied and no instances.

    Raises:
        TextdetError: `directory` does not exist or holds no image.
    """
    files = list_files(directory) if directory.exists() else []
    images = [file for file in files if file.suffix in IMAGE_SUFFIXES]
    if not images:
        raise TextdetError(f"{directory}: is not a directory that contains images")
    return [AnnotatedImage(file.name, [], is_exif_oriented=True, image=file) for file in images]
