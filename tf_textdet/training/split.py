"""Splitting datasets into training and validation images, and fitting the detection scale."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, zip_longest

import numpy as np

from tf_textdet.data.annotations import AnnotatedImage
from tf_textdet.data.config import DataSection
from tf_textdet.data.dataset import Dataset
from tf_textdet.errors import TextdetError
from tf_textdet.geometry.polygons import estimate_text_height
from tf_textdet.settings import MAX_SIZE, Settings
from tf_textdet.utils.logging import logger

_READ_CHECK_SCALE = 0.1  # A JPEG decodes faster at a reduced scale.
_MAX_SCALE_FIT_IMAGES = 500
_MIN_FITTED_SIZE = 128
_MAX_ZOOM_QUANTILE = 0.9
_MAX_ZOOM_RANGE = (0.1, 4)


@dataclass
class DatasetSplit:
    """The images of a run.

    Attributes:
        training: The training images of all datasets.
        validation: The validation images by dataset path.
        training_weights: The relative sampling frequency of each of `training`.
    """

    training: list[AnnotatedImage] = field(default_factory=list)
    validation: dict[str, list[AnnotatedImage]] = field(default_factory=dict)
    training_weights: list[float] = field(default_factory=list)

    def select_calibration_samples(self, count: int) -> list[AnnotatedImage]:
        """Return up to `count` images: the validation sets' interleaved, then training images.

        Activation ranges from only one or two images would clip the others.
        """
        interleaved = chain.from_iterable(zip_longest(*self.validation.values()))
        validation_samples = list(filter(None, interleaved))
        # A dataset with no held-out image validates on training images.
        selected_ids = set(map(id, validation_samples))
        training_samples = (
            sample
            for sample in self.training
            if id(sample) not in selected_ids and _is_readable(sample, log_error=False)
        )
        return list(islice(chain(validation_samples, training_samples), count))


def _has_word(sample: AnnotatedImage) -> bool:
    try:
        return any(not word.ignore for word in sample.get_repaired_words(sample.read_size_wh()))
    except TextdetError:
        return False


def _is_readable(sample: AnnotatedImage, log_error: bool = True) -> bool:
    try:
        sample.open_image().predecode(_READ_CHECK_SCALE)
    except TextdetError as error:
        if log_error:
            logger.warning(f"skipping {error}")
        return False
    return True


def _select_usable_samples(dataset: Dataset) -> list[AnnotatedImage]:
    """Return the samples that have an image, without the test split unless there is no other."""
    samples = [sample for sample in dataset.samples if sample.split != "test"]
    if not samples:
        samples = dataset.samples
    elif test_count := len(dataset.samples) - len(samples):
        logger.warning(f"{dataset.path}: skipping the {test_count} images of its test split")
    missing = [sample for sample in samples if sample.image is None]
    if len(missing) == len(samples):
        missing[0].get_image_file()  # Raises the error for a missing image.
    if missing:
        logger.warning(
            f"{dataset.path}: skipping {len(missing)} missing images, such as {missing[0].name}"
        )
    samples = [sample for sample in samples if sample.image]
    if not any(map(_has_word, samples)):
        raise TextdetError(f"{dataset.path}: has no usable word: run textdet data check")
    return samples


def _hash_file_name(sample: AnnotatedImage) -> int:
    return zlib.crc32(sample.get_image_file().basename.encode(errors="replace"))


def _hold_out_samples(
    dataset: Dataset, options: DataSection
) -> tuple[list[AnnotatedImage], list[AnnotatedImage]]:
    """Return the training and the validation samples of `dataset`."""
    samples = sorted(_select_usable_samples(dataset), key=_hash_file_name)
    count = max(round(len(samples) * options.validation), 1) if options.validation else 0
    count = min(count, options.max_validation, len(samples) - 1)
    if any(map(_has_word, samples[:count])) and any(map(_has_word, samples[count:])):
        return samples[count:], samples[:count]
    logger.warning(f"{dataset.path}: no image is held out, so validation uses training images")
    return samples, samples[: options.max_validation]


def split_datasets(
    datasets: Sequence[Dataset],
    options: DataSection,
    validation_datasets: Sequence[Dataset] | None = None,
) -> DatasetSplit:
    """Hold out a fraction of each dataset, by a hash of the file names, so that all runs agree.

    Args:
        datasets: The training datasets.
        options: Gives the held-out fraction and the datasets' weights.
        validation_datasets: If not None, even if empty, these validate and no image is held out.

    Raises:
        TextdetError: A dataset has no usable word, or `options.weights` has the wrong length.
    """
    weights = options.weights or [1] * len(datasets)
    if len(weights) != len(datasets):
        raise TextdetError(f"data.weights has {len(weights)} values for {len(datasets)} datasets")
    split = DatasetSplit()
    for dataset in validation_datasets or ():
        samples = _select_usable_samples(dataset)[: options.max_validation]
        split.validation[str(dataset.path)] = list(filter(_is_readable, samples))
    for dataset, weight in zip(datasets, weights, strict=True):
        if validation_datasets is None:
            samples, validation_samples = _hold_out_samples(dataset, options)
            split.validation[str(dataset.path)] = list(filter(_is_readable, validation_samples))
        else:
            samples = _select_usable_samples(dataset)
        split.training += samples
        split.training_weights += [weight] * len(samples)
    return split


def fit_scale_to_text_height(
    settings: Settings, samples: Sequence[AnnotatedImage], text_height: float
) -> Settings:
    """Return `settings` with a `size` and `max_zoom` that scale the median word to `text_height`.

    Args:
        settings: The other fields' values.
        samples: Labeled images, of which at least one has a word.
        text_height: In pixels.
    """
    scales = []
    sizes = []
    for sample in islice(filter(_has_word, samples), _MAX_SCALE_FIT_IMAGES):
        words = sample.get_repaired_words()
        heights = [estimate_text_height(word.polygon) for word in words if not word.ignore]
        scale = text_height / np.median(heights)
        scales.append(scale)
        sizes.append(scale * np.sqrt(np.prod(sample.read_size_wh())))
    size = round(np.median(sizes) / settings.multiple) * settings.multiple
    max_zoom = np.clip(np.quantile(scales, _MAX_ZOOM_QUANTILE), *_MAX_ZOOM_RANGE)
    return replace(
        settings,
        size=int(np.clip(size, _MIN_FITTED_SIZE, MAX_SIZE)),
        max_zoom=round(float(max_zoom), 2),
    )
