"""Writing synthetic scenes as a labeled dataset."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from tf_textdet.data.annotations import AnnotatedImage, TextInstance
from tf_textdet.data.classes import ALL_CLASSES
from tf_textdet.data.dataset import read_dataset
from tf_textdet.data.formats.base import LABEL_SUFFIXES
from tf_textdet.data.label_writer import LabelWriter
from tf_textdet.data.synth.block import create_empty_sidelines
from tf_textdet.data.synth.generator import SyntheticTextGenerator
from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.errors import TextdetError
from tf_textdet.geometry.sidelines import sidelines_to_polygons
from tf_textdet.images.decoding import IMAGE_SUFFIXES
from tf_textdet.images.encoding import encode_image
from tf_textdet.utils.atomic_write import create_directory_atomically
from tf_textdet.utils.file_listing import list_files

_JPEG_QUALITY = 95


def _list_background_photos(path: Path) -> list[AnnotatedImage]:
    files = list_files(path)
    if any(file.suffix in LABEL_SUFFIXES for file in files):
        photos = [
            sample for sample in read_dataset(path, classes=[ALL_CLASSES]).samples if sample.image
        ]
    else:
        photos = [
            AnnotatedImage(file.name, [], is_exif_oriented=True, image=file)
            for file in files
            if file.suffix in IMAGE_SUFFIXES
        ]
    if not photos:
        raise TextdetError(f"{path}: holds no images; `backgrounds` must contain photos")
    return photos


def _load_background_photo(photo: AnnotatedImage) -> TrainingSample:
    """Decode `photo`, with all of its words as ignore regions."""
    polygons = [word.polygon for word in photo.words]
    return TrainingSample(photo.open_image().get_pixels(), create_empty_sidelines(), polygons)


def write_synthetic_dataset(
    generator: SyntheticTextGenerator,
    output_directory: Path,
    indices: Iterable[int],
    side: int,
    seed: int,
    backgrounds: Path | None,
    document_fraction: float = 0,
) -> None:
    """Write images/ and ICDAR labels in gt/. Each image depends only on `seed` and its index.

    Args:
        generator: The source of the scenes.
        output_directory: The directory to create.
        indices: The images' indices, which are also their file names.
        side: The images' height and width.
        seed: The random seed.
        backgrounds: Photos or a labeled dataset, whose text-free regions become backgrounds.
        document_fraction: The probability that an image is a document instead of a scene.

    Raises:
        TextdetError: `backgrounds` has no images, or `output_directory` is not empty.
    """
    photos = _list_background_photos(backgrounds) if backgrounds else []
    with create_directory_atomically(output_directory) as directory:
        writer = LabelWriter(directory, "icdar")
        (directory / "images").mkdir()
        for index in indices:
            rng = np.random.default_rng((seed, index))
            # A child generator, so that a scene does not depend on `document_fraction`.
            if rng.spawn(1)[0].random() < document_fraction:
                scene = generator.generate_document(rng, side)
            else:
                photo = (
                    _load_background_photo(photos[rng.integers(len(photos))]) if photos else None
                )
                scene = generator.generate_scene(rng, side, photo)
            image_path = directory / "images" / f"{index:06d}.jpg"
            image_path.write_bytes(encode_image(scene.image, quality=_JPEG_QUALITY))
            polygons = sidelines_to_polygons(scene.sidelines).round(1)
            words = list(map(TextInstance, polygons, scene.texts))
            words += [TextInstance(region.round(1), ignore=True) for region in scene.ignore_regions]
            writer.write_labels(f"gt/{image_path.stem}", image_path, (side, side), words)
