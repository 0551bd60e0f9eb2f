"""Decoding the images of a training set, in random order."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tf_textdet.data.annotations import AnnotatedImage
from tf_textdet.data.image_cache import SourceImage
from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.errors import TextdetError
from tf_textdet.geometry.sidelines import to_sidelines
from tf_textdet.settings import Settings
from tf_textdet.utils.logging import logger

_MAX_SHARED_IMAGES = 384  # Workers each draw from all of a set this small, and divide a larger one.
_MAX_STORED_SCALE = 2.5  # Times the detection scale: the finest that a crop needs.


@dataclass(frozen=True)
class ImageSet:
    """Images, and the relative frequency with which each is drawn (by default, equal)."""

    samples: Sequence[AnnotatedImage] = ()
    weights: Sequence[float] = ()

    def select_shard(self, index: int, count: int) -> Self:
        """Return the images of worker `index` of `count`."""
        if len(self.samples) <= max(_MAX_SHARED_IMAGES, count):
            return self
        return replace(self, samples=self.samples[index::count], weights=self.weights[index::count])


class ImageLoader:
    """Decodes a set's images in random order. An unreadable one is reported once and skipped.

    Args:
        images: The set to load from.
        settings: Gives each image's detection scale.
        point_count: Points per sideline.
        rng: Shuffles the set before each pass over it.
    """

    def __init__(
        self, images: ImageSet, settings: Settings, point_count: int, rng: np.random.Generator
    ) -> None:
        self._images = images
        self._settings = settings
        self._point_count = point_count
        self._max_weight = max(images.weights, default=1)
        permutations = map(rng.permutation, itertools.repeat(len(images.samples)))
        self._indices = itertools.chain.from_iterable(permutations)
        self._unreadable_indices: set[int] = set()

    def load_next_image(self) -> SourceImage:
        """Return the next readable image.

        Raises:
            TextdetError: No image of the set is readable.
        """
        image_count = len(self._images.samples)
        while len(self._unreadable_indices) < image_count:
            if (index := next(self._indices)) not in self._unreadable_indices:
                try:
                    return self._decode_image(index)
                except TextdetError as error:
                    self._unreadable_indices.add(index)
                    logger.warning(f"skipping {error}")
        raise TextdetError(f"none of the {image_count} training images can be read")

    def _decode_image(self, index: int) -> SourceImage:
        sample = self._images.samples[index]
        image = sample.open_image()
        size_wh = (image.width, image.height)
        scale = self._settings.compute_scale(image.height, image.width)
        stored_scale = min(1, _MAX_STORED_SCALE * scale)
        pixels = image.get_scaled_pixels(stored_scale)
        scale_xy = np.divide(pixels.shape[1::-1], size_wh)
        words = sample.get_repaired_words(size_wh)
        polygons = [word.polygon * scale_xy for word in words if not word.ignore]
        sidelines = [to_sidelines(polygon, self._point_count) for polygon in polygons]
        ignore_regions = [word.polygon * scale_xy for word in words if word.ignore]
        decoded_sample = TrainingSample(
            pixels, np.reshape(sidelines, (-1, 2, self._point_count, 2)), ignore_regions
        )
        probability = self._images.weights[index] / self._max_weight if self._images.weights else 1
        return SourceImage(decoded_sample, scale / stored_scale, probability)
