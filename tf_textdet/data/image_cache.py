"""A bounded cache of the source images that training crops are cut from."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tf_textdet.data.training_sample import TrainingSample

_FILL_FRACTION = 0.8  # Of `max_bytes`. Below it, every draw loads a new image.


class SourceImage(NamedTuple):
    """A labeled image, the scale at which a model would see it, and its probability of use."""

    sample: TrainingSample
    scale: float
    acceptance_probability: float = 1


class ImageCache:
    """Decoded images, each of which gives several crops before a new one replaces it.

    Decoding costs far more than cropping, and the cache bounds memory however large the dataset is.

    Args:
        load_image: Returns the next image.
        draws_per_image: Draws between two replacements.
        max_bytes: The limit on the cached images' total size.
        max_count: The limit on their number.
        dataset_size: Once the cache holds this many images without an eviction, it keeps them.
    """

    def __init__(
        self,
        load_image: Callable[[], SourceImage],
        draws_per_image: int,
        max_bytes: int,
        max_count: int,
        dataset_size: int | None = None,
    ) -> None:
        self._load_image = load_image
        self._draws_per_image = draws_per_image
        self._max_bytes = max_bytes
        self._max_count = max_count
        self._dataset_size = dataset_size
        self._images: deque[SourceImage] = deque()
        self._byte_count = 0
        self._draw_count = 0

    def sample_image(self, rng: np.random.Generator) -> SourceImage:
        """Return a random image, in proportion to its acceptance probability."""
        while True:
            image = self._sample_uniformly(rng)
            if image.acceptance_probability == 1 or rng.random() < image.acceptance_probability:
                return image

    def _sample_uniformly(self, rng: np.random.Generator) -> SourceImage:
        has_space = self._byte_count < _FILL_FRACTION * self._max_bytes
        is_filling = has_space and len(self._images) < self._max_count
        is_replacement_due = self._draw_count % self._draws_per_image == 0
        if is_filling or (is_replacement_due and len(self._images) != self._dataset_size):
            self._add_image(self._load_image())
        self._draw_count += 1
        return self._images[-1 if is_filling else rng.integers(len(self._images))]

    def _add_image(self, image: SourceImage) -> None:
        self._images.append(image)
        self._byte_count += image.sample.image.nbytes
        while len(self._images) > self._max_count or (
            self._byte_count > self._max_bytes and len(self._images) > 1
        ):
            self._byte_count -= self._images.popleft().sample.image.nbytes
            self._dataset_size = None  # The cached images may now include repeats.
