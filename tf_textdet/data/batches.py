"""Endless batches of augmented crops and their targets."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from tf_textdet.data import synth
from tf_textdet.data.annotations import AnnotatedImage
from tf_textdet.data.config import BatchConfig
from tf_textdet.data.image_loader import ImageSet
from tf_textdet.data.sampling import ExampleSampler
from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.data.workers import generate_in_workers
from tf_textdet.settings import Settings
from tf_textdet.utils.cpu import count_usable_cores
from tf_textdet.utils.logging import logger

Batch = tuple[np.ndarray, dict[str, np.ndarray]]
_PIXELS_FIELD = "pixels"
_REPEAT_WINDOW = 8  # New batches between two uses of one batch.


def _get_example_dtype(config: BatchConfig) -> np.dtype:
    """Return a structured type with a field for the pixels and one for each target."""
    image = np.zeros((config.augment.size, config.augment.size, 3), np.uint8)
    targets = config.method.build_targets(
        TrainingSample(image, np.zeros((0, 2, config.method.samples, 2)), [])
    )
    arrays = {_PIXELS_FIELD: image, **targets}
    return np.dtype([(name, array.dtype, array.shape) for name, array in arrays.items()])


def _load_synthetic_generator(config: BatchConfig) -> synth.SyntheticTextGenerator | None:
    if not config.data.generated:
        return None
    generator = synth.SyntheticTextGenerator.from_system(config.data.fonts)
    if missing_scripts := generator.get_missing_scripts():
        logger.warning(
            f"no fonts or word lists for {', '.join(missing_scripts)}: see docs/generated-text.md"
        )
    return generator


def _repeat_batches(source: Generator[Batch, None, None], repeat_count: int) -> Iterator[Batch]:
    """Yield each batch `repeat_count` times, for an accelerator that outruns the workers.

    This is data echoing (Choi et al. 2019). Earlier batches are interleaved with new ones, so that
    the workers' load stays even.
    """
    history: deque[Batch] = deque(maxlen=(repeat_count - 1) * _REPEAT_WINDOW + 1)
    with closing(source):
        for batch in source:
            history.appendleft(batch)
            yield from list(history)[::_REPEAT_WINDOW]


def _choose_worker_count(config: BatchConfig, image_count: int) -> int:
    """Return the number of worker processes. With 0, batches are generated in this process."""
    worker_count = config.data.workers
    if worker_count is None:
        core_count = count_usable_cores()
        worker_count = core_count - 1 if core_count > 2 else 0
    return min(worker_count, image_count or worker_count)


def batches(
    config: BatchConfig,
    samples: Sequence[AnnotatedImage],
    *,
    sample_weights: Sequence[float] = (),
    unlabeled: Sequence[AnnotatedImage] = (),
    settings: Settings | None = None,
    batch_size: int | None = None,
    seed: Sequence[int] = (),
    convert_array: Callable[[np.ndarray], Any] = np.asarray,
) -> Generator[Batch, None, None]:
    """Yield batches for `model.fit` without end. The same seed gives the same batches.

    Args:
        config: A training config.
        samples: The labeled images.
        sample_weights: The relative frequency of each of `samples`. By default they are equal.
        unlabeled: Images whose crops are one ignore region, for teachers to label.
        settings: The scale at which the model will detect. By default the config's.
        batch_size: Training images per batch. By default `train.batch`.
        seed: Integers appended to `train.seed`.
        convert_array: Applied to each array ahead of its use, such as a transfer to a device.

    Yields:
        (batch_size, side, side, 3) uint8 RGB pixels, and the method's targets by output name.

    Raises:
        TextdetError: No image is readable, or a worker process was terminated.
    """
    batch_size = batch_size or config.train.batch
    seed = (config.train.seed, *seed)
    labeled_set = ImageSet(samples, sample_weights)
    unlabeled_set = ImageSet(unlabeled)
    generator = _load_synthetic_generator(config)
    create_sampler = partial(ExampleSampler, config, settings=settings, generator=generator)
    dtype = _get_example_dtype(config)

    def copy_batch(examples: np.ndarray) -> Batch:
        arrays = {name: convert_array(examples[name].copy()) for name in dtype.names or ()}
        return arrays.pop(_PIXELS_FIELD), arrays

    if worker_count := _choose_worker_count(config, len(samples)):
        factories = [
            partial(
                create_sampler,
                labeled_set.select_shard(index, worker_count),
                unlabeled_set.select_shard(index, worker_count),
                seed=(*seed, index),
                memory_fraction=1 / worker_count,
            )
            for index in range(worker_count)
        ]
        source = generate_in_workers(factories, dtype, batch_size, copy_batch)
    else:  # Keras prefetches in a thread of its own.
        sampler = create_sampler(labeled_set, unlabeled_set, seed=seed)
        source = (
            copy_batch(np.array([sampler() for _ in range(batch_size)], dtype)) for _ in count()
        )
    yield from _repeat_batches(source, config.data.batch_repeats)
