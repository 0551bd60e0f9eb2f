"""Pairing labels with the image files of their dataset."""

from collections.abc import Iterator
from itertools import product

from tf_textdet.data.annotations import AnnotatedImage
from tf_textdet.data.formats.base import LabelFile
from tf_textdet.data.name_index import NameIndex
from tf_textdet.errors import TextdetError
from tf_textdet.images.exif import get_oriented_size
from tf_textdet.utils.file_listing import FileEntry

_SUFFIXES_WITHOUT_EXIF = (".png", ".bmp", ".gif")


def _find_images(
    samples: list[AnnotatedImage], files: list[FileEntry], is_exact: bool, is_labelme: bool
) -> Iterator[tuple[int, FileEntry]]:
    """Yield (sample index, file) for each sample that has no image yet and matches a file."""
    pending = [(index, sample) for index, sample in enumerate(samples) if sample.image is None]
    if not pending or not files:
        return
    names = NameIndex(file.name for file in files)
    for sample_index, sample in pending:
        label_stem = LabelFile(sample.label_file).stem if sample.label_file else ""
        index = names.find_index(sample.name, label_stem, is_exact)
        if index is None and is_labelme:  # The file may have been renamed with its image.
            index = names.find_index(label_stem, is_exact=is_exact)
        if index is not None:
            yield sample_index, files[index]


def _is_landscape(size_wh: tuple[int, int]) -> bool:
    return size_wh[0] > size_wh[1]


def _attach_image(sample: AnnotatedImage, image: FileEntry) -> AnnotatedImage:
    """Set the sample's image and coordinate frame, and return the sample in pixel coordinates."""
    sample.image = image
    if sample.size_wh and image.suffix not in _SUFFIXES_WITHOUT_EXIF:
        try:
            stored_size_wh, orientation = sample.read_header()
        except TextdetError:
            return sample  # The error is raised again when the pixels are needed.
        # The declared size takes precedence over the format's convention.
        if get_oriented_size(stored_size_wh, orientation) != stored_size_wh:
            sample.is_exif_oriented = _is_landscape(sample.size_wh) != _is_landscape(stored_size_wh)
    return sample.to_pixel_coordinates(sample.read_size_wh()) if sample.is_normalized else sample


def attach_images(
    samples: list[AnnotatedImage], image_sources: list[list[FileEntry]], formats: set[str]
) -> None:
    """Find each sample's image, and update `samples` in place.

    Args:
        samples: The labels. Those whose image is not found keep `image=None`.
        image_sources: The only files that a sample's name can refer to, in order of preference.
        formats: The names of the dataset's label formats.

    Raises:
        TextdetError: A name is ambiguous, or two samples refer to the same image.
    """
    label_files: dict[FileEntry, FileEntry | None] = {}
    for is_exact, image_files in product((True, False), image_sources):
        files = [file for file in image_files if file not in label_files]
        for sample_index, image in _find_images(samples, files, is_exact, formats == {"labelme"}):
            sample = samples[sample_index]
            samples[sample_index] = _attach_image(sample, image)
            if image in label_files:
                raise TextdetError(
                    f"{image}: is labeled twice, in {label_files[image]} and {sample.label_file}: "
                    "pass one label file, or select one with `format`"
                )
            label_files[image] = sample.label_file
    for sample in samples:
        if sample.image is None and sample.embedded_image:
            _attach_image(sample, sample.embedded_image)
