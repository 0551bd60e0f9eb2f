"""Sampling training examples from labeled, unlabeled and synthetic images."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tf_textdet.data import synth
from tf_textdet.data.augmentation.geometric import sample_random_crop
from tf_textdet.data.augmentation.mosaic import build_mosaic
from tf_textdet.data.config import BatchConfig
from tf_textdet.data.image_cache import ImageCache, SourceImage
from tf_textdet.data.image_loader import ImageLoader, ImageSet
from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.geometry.polygons import create_box
from tf_textdet.geometry.sidelines import resample_sidelines
from tf_textdet.settings import Settings

_MAX_CACHED_IMAGES = 4096
_MAX_CACHED_SYNTHETIC_IMAGES = 96
_SYNTHETIC_MEMORY_DIVISOR = 8  # Each synthetic cache adds at most 1/8 to the memory limit.
_CROPS_PER_SCENE = 8
_CROPS_PER_DOCUMENT = 10
_SYNTHETIC_SIDE_PER_CROP_SIDE = 1.6
_SYNTHETIC_SCALE = 1.1
_DOCUMENT_AUGMENTATION = {
    "scale": (0.65, 1.7),
    "aspect": 1.12,
    "shear": 0.04,
    "rotation": 3.0,
    "any_rotation": 0.04,
    "mirror": 0.0,
    "bend": 0.03,
    "word_height": (7.0, 160.0),
}
"""Pages are nearly always flat and level, and their word gaps carry meaning."""


NO_IMAGES = ImageSet()


class ExampleSampler:
    """Generates training examples from the config's mixture of sources.

    Args:
        config: Gives the mixture, the augmentation and the targets.
        labeled: Images with labels.
        unlabeled: Images whose crops are one ignore region, for teachers to label.
        settings: The scale at which the model will detect. By default the config's.
        generator: Draws the synthetic images. Without one, there are none.
        seed: Seeds all random choices.
        memory_fraction: This sampler's fraction of `data.pool_megabytes`.
    """

    def __init__(
        self,
        config: BatchConfig,
        labeled: ImageSet,
        unlabeled: ImageSet = NO_IMAGES,
        settings: Settings | None = None,
        generator: synth.SyntheticTextGenerator | None = None,
        seed: Sequence[int] = (0,),
        memory_fraction: float = 1,
    ) -> None:
        self._config = config
        self._generator = generator
        self._rng = np.random.default_rng(seed)
        self._has_photos = bool(labeled.samples)
        cell_side = config.augment.size // config.augment.tiles
        self._synthetic_side = int(cell_side * _SYNTHETIC_SIDE_PER_CROP_SIDE)
        self._document_augmentation = config.augment.model_copy(update=_DOCUMENT_AUGMENTATION)
        data = config.data
        max_bytes = int(data.pool_megabytes * memory_fraction * 2**20)
        total_image_count = max(len(labeled.samples) + len(unlabeled.samples), 1)

        def create_cache(images: ImageSet) -> ImageCache:
            loader = ImageLoader(
                images, settings or config.settings(), config.method.samples, self._rng
            )
            image_count = len(images.samples)
            return ImageCache(
                loader.load_next_image,
                data.crops_per_image,
                max_bytes=max_bytes * image_count // total_image_count,
                max_count=min(_MAX_CACHED_IMAGES, image_count),
                dataset_size=image_count,
            )

        self._labeled = create_cache(labeled)
        self._unlabeled = create_cache(unlabeled)
        limits = max_bytes // _SYNTHETIC_MEMORY_DIVISOR, _MAX_CACHED_SYNTHETIC_IMAGES
        self._scenes = ImageCache(self._generate_scene, _CROPS_PER_SCENE, *limits)
        self._documents = ImageCache(self._generate_document, _CROPS_PER_DOCUMENT, *limits)
        self._synthetic_fraction = data.generated if generator else 0
        self._unlabeled_fraction = data.unlabeled if unlabeled.samples else 0

    def _to_source_image(self, scene: synth.Scene) -> SourceImage:
        positions = np.linspace(0, 1, self._config.method.samples)[None]
        sidelines = resample_sidelines(scene.sidelines, positions)
        return SourceImage(
            TrainingSample(scene.image, sidelines, scene.ignore_regions), _SYNTHETIC_SCALE
        )

    def _generate_scene(self) -> SourceImage:
        assert self._generator is not None
        photo = self._labeled.sample_image(self._rng).sample if self._has_photos else None
        return self._to_source_image(
            self._generator.generate_scene(self._rng, self._synthetic_side, photo)
        )

    def _generate_document(self) -> SourceImage:
        assert self._generator is not None
        return self._to_source_image(
            self._generator.generate_document(self._rng, self._synthetic_side)
        )

    def _choose_cache(self) -> ImageCache:
        if self._rng.random() < self._synthetic_fraction:
            is_document = self._rng.random() < self._config.data.documents
            return self._documents if is_document else self._scenes
        return self._unlabeled if self._rng.random() < self._unlabeled_fraction else self._labeled

    def _sample_cell(self, size_wh: tuple[int, int]) -> TrainingSample:
        cache = self._choose_cache()
        source = cache.sample_image(self._rng)
        options = self._document_augmentation if cache is self._documents else self._config.augment
        crop = sample_random_crop(source.sample, source.scale, options, self._rng, size_wh)
        if cache is self._unlabeled:  # Only the teachers' loss applies in an ignore region.
            return replace(crop, ignore_regions=[create_box(0, 0, *size_wh)])
        return crop

    def generate_sample(self) -> TrainingSample:
        """Return one training image with its labels."""
        augment = self._config.augment
        return build_mosaic(self._sample_cell, augment.size, augment.tiles, self._rng)

    def __call__(self) -> tuple[np.ndarray, ...]:
        """Return one example: (height, width, 3) uint8 pixels, then the method's targets."""
        sample = self.generate_sample()
        return sample.image, *self._config.method.build_targets(sample).values()
