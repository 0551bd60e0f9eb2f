"""The datasets that the benchmarks read, and their validation and test splits."""

import os
from pathlib import Path
from typing import TypeVar

import numpy as np

from tf_textdet.data.annotations import AnnotatedImage
from tf_textdet.data.dataset import read_dataset

DATA_DIRECTORY = Path(os.environ.get("TEXTDET_DATA", "data"))
SCENE_DATASETS = ("totaltext", "icdar2015")
UNLABELED_DATASET = "scenery"

# These have a validation directory.
_PRESPLIT_DATASETS = (*SCENE_DATASETS, "mlt")
# The first half by file name is the validation split, and the second half the test split.
_HALVED_DATASETS = ("ctw1500", "td500", "born-digital", "close-ups", UNLABELED_DATASET)
DATASETS_BY_SPLIT = {
    "validation": (*_PRESPLIT_DATASETS, *_HALVED_DATASETS),
    "test": (*_PRESPLIT_DATASETS, "forms", *_HALVED_DATASETS),
}

Item = TypeVar("Item")


def _select_half(items: list[Item], split: str) -> list[Item]:
    middle = len(items) // 2
    return items[:middle] if split == "validation" else items[middle:]


def select_evenly(items: list[Item], count: int) -> list[Item]:
    """Return at most `count` items, at a constant stride."""
    return items[:: max(len(items) // count, 1)][:count]


def load_samples(dataset: str, split: str = "test") -> list[AnnotatedImage]:
    """Return the "validation" or "test" split of a labeled dataset, sorted by file name."""
    is_halved = dataset in _HALVED_DATASETS
    directory = DATA_DIRECTORY / dataset / ("test" if is_halved else split)
    samples = sorted(read_dataset(directory).samples, key=lambda s: s.get_image_file().name)
    return _select_half(samples, split) if is_halved else samples


def list_unlabeled_images(split: str) -> list[Path]:
    """Return the "validation" or "test" split of the photos that mostly contain no text."""
    return _select_half(sorted((DATA_DIRECTORY / UNLABELED_DATASET / "images").iterdir()), split)


def load_timing_samples(count_per_dataset: int) -> list[AnnotatedImage]:
    """Interleave Total-Text and ICDAR 2015 test samples, so that consecutive sizes differ."""
    subsets = [select_evenly(load_samples(name), count_per_dataset) for name in SCENE_DATASETS]
    return [sample for pair in zip(*subsets, strict=False) for sample in pair]


def decode_images(samples: list[AnnotatedImage]) -> list[np.ndarray]:
    """Return the (height, width, 3) RGB pixels of each sample."""
    return [sample.open_image().get_pixels() for sample in samples]
