"""Copying a dataset into another label format, optionally resizing or recompressing its images."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tf_textdet.data.annotations import AnnotatedImage, TextInstance, transform_polygons
from tf_textdet.data.formats.icdar_writer import has_only_scores
from tf_textdet.data.label_writer import LabelWriter
from tf_textdet.errors import TextdetError
from tf_textdet.images.decoding import IMAGE_SUFFIXES, open_image
from tf_textdet.images.encoding import encode_image
from tf_textdet.images.exif import apply_exif_orientation_to_points, get_oriented_size
from tf_textdet.utils.atomic_write import create_directory_atomically
from tf_textdet.utils.file_listing import FileEntry
from tf_textdet.utils.unique_names import make_unique_stems

IMAGE_FORMATS = {"jpg": "JPEG", "jpeg": "JPEG", "png": "PNG", "webp": "WEBP", "avif": "AVIF"}
_FORMATS_WITH_IMAGE_SIZE = ("coco", "labelme")


@dataclass
class _OutputSample:
    """An encoded image and its labels. `words` and `size_wh` are after EXIF orientation."""

    words: list[TextInstance]
    size_wh: tuple[int, int]
    suffix: str
    orientation: int = 1
    image_bytes: bytes | None = None


def _sanitize_path(name: str) -> list[str]:
    """Split `name` into components that cannot lead outside the output directory."""
    components = name.replace("\\", "/").split("/")
    return [part.replace(":", "") for part in components if part.strip(".")] or ["image"]


def _get_output_names(samples: list[AnnotatedImage]) -> list[str]:
    """Return each image's path relative to the directory that all images share."""
    paths = [_sanitize_path(sample.image_name) for sample in samples]
    while all(len(path) > 1 and path[0] == paths[0][0] for path in paths):
        paths = [path[1:] for path in paths]
    names = ["/".join(path) for path in paths]
    return [
        name if Path(name).suffix.lower() in IMAGE_SUFFIXES else f"{name}.jpg" for name in names
    ]


def _read_sample(sample: AnnotatedImage, suffix: str) -> _OutputSample:
    """Read the encoded image, and apply its EXIF orientation to the labels."""
    image_bytes = sample.get_image_file().read()
    stored_size_wh, orientation = sample.read_header()
    words = sample.words
    if not sample.is_exif_oriented:
        words = transform_polygons(
            words,
            lambda polygon: apply_exif_orientation_to_points(polygon, stored_size_wh, orientation),
        )
    size_wh = get_oriented_size(stored_size_wh, orientation)
    return _OutputSample(words, size_wh, suffix, orientation, image_bytes)


def _reencode_sample(
    sample: _OutputSample, name: str, max_side: int | None, image_format: str | None, quality: int
) -> _OutputSample:
    """Downscale and recompress the image, or return `sample` if neither is needed."""
    scale = min(max_side / max(sample.size_wh), 1) if max_side else 1
    if not sample.image_bytes or (scale == 1 and not image_format):
        return sample
    pixels = open_image(sample.image_bytes, name=name).get_scaled_pixels(scale)
    size_wh = (pixels.shape[1], pixels.shape[0])
    scale_xy = np.divide(size_wh, sample.size_wh)
    words = transform_polygons(sample.words, lambda polygon: polygon * scale_xy)
    if not image_format:
        source_format = sample.suffix[1:].lower()
        image_format = source_format if source_format in IMAGE_FORMATS else "png"
    image_bytes = encode_image(pixels, IMAGE_FORMATS[image_format], quality)
    return _OutputSample(words, size_wh, f".{image_format}", image_bytes=image_bytes)


def _write_image(path: Path, image_bytes: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(image_bytes)


def _write_sample(writer: LabelWriter, stem: str, sample: _OutputSample) -> None:
    if writer.format == "labelme":  # LabelMe looks for a label file beside its image.
        image_path = writer.output_directory / f"{stem}{sample.suffix}"
        label_stem = stem
    else:
        image_path = writer.output_directory / "images" / f"{stem}{sample.suffix}"
        label_stem = f"gt/{stem}"
    if sample.image_bytes:
        _write_image(image_path, sample.image_bytes)
    writer.write_labels(label_stem, image_path, sample.size_wh, sample.words, sample.orientation)


def _copy_unlabeled_images(files: Sequence[FileEntry], directory: Path) -> None:
    names = ["/".join(_sanitize_path(file.name)) for file in files]
    for file, stem in zip(files, make_unique_stems(names), strict=True):
        _write_image(directory / f"{stem}{Path(file.name).suffix}", file.read())


def convert_dataset(
    samples: list[AnnotatedImage],
    output_directory: Path,
    format: str,
    *,
    max_side: int | None = None,
    image_format: str | None = None,
    quality: int = 90,
    indices: Iterable[int] | None = None,
    unlabeled_images: Sequence[FileEntry] = (),
) -> None:
    """Write labels and images to a new directory. By default images are copied byte for byte.

    Args:
        samples: The labeled images.
        output_directory: A directory that is empty or does not exist.
        format: One of `label_writer.WRITE_FORMATS`.
        max_side: Downscale images whose longer side exceeds this many pixels.
        image_format: Recompress all images in this format, a key of `IMAGE_FORMATS`.
        quality: The quality of recompressed images, from 1 to 100.
        indices: The indices of the samples to write, such as a progress bar over all of them.
        unlabeled_images: Images to copy unchanged to images/unlabeled/, without label files.

    Raises:
        TextdetError: A format is unknown, `output_directory` is not empty, or a required image is
            missing or unreadable.
    """
    image_format = image_format and image_format.lower()
    if image_format and image_format not in IMAGE_FORMATS:
        raise TextdetError(
            f"unknown `image_format` {image_format}: choose from {', '.join(IMAGE_FORMATS)}"
        )
    names = _get_output_names(samples)
    stems = make_unique_stems(names)
    inline_scores = all(has_only_scores(sample.words) for sample in samples)
    with create_directory_atomically(output_directory) as temporary_directory:
        writer = LabelWriter(temporary_directory, format, inline_scores)
        for index in indices or range(len(samples)):
            sample = samples[index]
            suffix = Path(names[index]).suffix
            lacks_size = sample.size_wh is None and writer.format in _FORMATS_WITH_IMAGE_SIZE
            if sample.image or sample.is_normalized or lacks_size or max_side or image_format:
                output = _read_sample(sample, suffix)
            else:
                output = _OutputSample(sample.words, sample.size_wh or (0, 0), suffix)
            output = _reencode_sample(output, str(sample.image), max_side, image_format, quality)
            stem = stems[index]
            if stem == names[index]:  # It kept its suffix to be unique, which lookups would strip.
                stem = stem.replace(".", "_")
            _write_sample(writer, stem, output)
        writer.close()
        _copy_unlabeled_images(unlabeled_images, temporary_directory / "images" / "unlabeled")
