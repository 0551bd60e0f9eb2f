"""The interface that training and export need from a method."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from pydantic import Field

from tf_textdet.utils.config_section import ConfigSection

if TYPE_CHECKING:
    import keras

    from tf_textdet.data.training_sample import TrainingSample


class DistilledOutput(NamedTuple):
    """The output of dense maps that a teacher and its student have in common."""

    name: str
    stride: int

    def __str__(self) -> str:
        return f"{self.name} at stride {self.stride}"


class MethodConfig(ConfigSection, ABC):
    """The `method` section of a config. Only the calls that need Keras import it."""

    name: str = Field(description="The detection method.")
    samples: int = Field(
        12, ge=4, le=100, description="Points on each sideline of a label: TextCohesion's n."
    )

    @abstractmethod
    def build_targets(self, sample: "TrainingSample") -> dict[str, np.ndarray]:
        """Return the sample's words as one fixed-shape array for each of the head's outputs."""

    @abstractmethod
    def draw_targets(self, sample: "TrainingSample") -> np.ndarray:
        """Return the sample's targets as an RGB image of the sample's shape."""

    @abstractmethod
    def build_head(
        self, feature_maps: "dict[int, keras.KerasTensor]"
    ) -> "dict[str, keras.KerasTensor]":
        """Return one output tensor for each loss, from the backbone's maps keyed by stride."""

    @abstractmethod
    def loss(self, progress: float = 0) -> "dict[str, keras.losses.Loss]":
        """Return each output's loss when the fraction `progress` of training is complete."""

    @abstractmethod
    def build_outputs(self, model: "keras.Model") -> "dict[str, keras.KerasTensor]":
        """Return the named maps that decoding reads, split so that each has its own int8 scale."""

    @abstractmethod
    def encode_response(
        self, outputs: dict[str, Any], shape_hw: Any, min_score: Any
    ) -> dict[str, Any]:
        """Return a compact form of one image's `outputs`, which `decode_response` reads."""

    @abstractmethod
    def get_decode_options(self) -> dict[str, Any]:
        """Return the keyword arguments of `decode_outputs`, which every model file stores."""

    @property
    @abstractmethod
    def distilled_output(self) -> DistilledOutput | None:
        """The output that is distilled, or None if the network has none."""

    @abstractmethod
    def build_distillation_losses(
        self, progress: float, teacher_weight: float
    ) -> "dict[str, keras.losses.Loss]":
        """Return `loss(progress)` for a `distilled_output` with the teachers' maps appended."""

    @property
    def loss_change_fractions(self) -> tuple[float, ...]:
        """The fractions of training at which `loss` changes."""
        return ()

    @property
    def min_side(self) -> int:
        """The minimum input height and width of the network."""
        return 32
