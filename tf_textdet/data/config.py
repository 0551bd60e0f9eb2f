"""The `data` section of a config, and what batch generation needs from the other sections."""

from typing import Protocol

import numpy as np
from pydantic import Field, PositiveFloat

from tf_textdet.data.augmentation.config import AugmentationSection
from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.settings import Settings
from tf_textdet.utils.config_section import ConfigSection


class DataSection(ConfigSection):
    """Which images are used for training and validation, and how they are loaded."""

    validation: float = Field(
        0.08,
        ge=0,
        lt=1,
        description="Fraction of each dataset that is held out for validation, unless validation "
        "datasets are given.",
    )
    max_validation: int = Field(
        300, ge=1, description="Maximum number of validation images per dataset."
    )
    generated: float = Field(0, ge=0, le=1, description="Fraction of crops from synthetic images.")
    documents: float = Field(
        0,
        ge=0,
        le=1,
        description="Fraction of the synthetic crops that show documents instead of scenes.",
    )
    unlabeled: float = Field(
        0.25,
        ge=0,
        le=1,
        description="Fraction of the non-synthetic crops from unlabeled images, if any are given.",
    )
    weights: tuple[PositiveFloat, ...] = Field(
        (),
        description="Relative sampling frequency of an image of each training dataset, in the "
        "datasets' order. If empty, all images are equally frequent.",
    )
    fonts: tuple[str, ...] = Field(
        (), description="Font directories for synthetic images. If empty, the system's."
    )
    crops_per_image: int = Field(
        12,
        ge=1,
        description="Crops per decoded image. A dataset that fits in the cache is decoded once.",
    )
    batch_repeats: int = Field(
        1,
        ge=1,
        le=8,
        description="Steps that use each batch (data echoing). Raise it if a GPU waits for data.",
    )
    pool_megabytes: int = Field(
        1024, ge=1, description="Size of the cache of decoded images over all workers, in MiB."
    )
    workers: int | None = Field(
        None,
        ge=0,
        description="Processes that generate batches; with 0, a thread does. If null, one less "
        "than the number of cores, or 0 on one or two cores.",
    )


class TargetBuilder(Protocol):
    """The part of a method's config that turns training samples into targets."""

    @property
    def samples(self) -> int: ...

    def build_targets(self, sample: TrainingSample, /) -> dict[str, np.ndarray]: ...

    def draw_targets(self, sample: TrainingSample, /) -> np.ndarray: ...


class BatchOptions(Protocol):
    """The keys of the `train` section that batch generation reads."""

    @property
    def batch(self) -> int: ...

    @property
    def seed(self) -> int: ...


class BatchConfig(Protocol):
    """The part of a training config that batch generation reads."""

    @property
    def method(self) -> TargetBuilder: ...

    @property
    def data(self) -> DataSection: ...

    @property
    def augment(self) -> AugmentationSection: ...

    @property
    def train(self) -> BatchOptions: ...

    def settings(self) -> Settings: ...
