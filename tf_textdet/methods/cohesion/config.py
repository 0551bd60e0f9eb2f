"""TextCohesion's config section."""

from typing import TYPE_CHECKING, Any, Literal, Self

import cv2
import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.methods.cohesion import defaults, serving, targets, visualization
from tf_textdet.methods.cohesion.channels import MAPS_OUTPUT
from tf_textdet.methods.config import DistilledOutput, MethodConfig

if TYPE_CHECKING:
    import keras

_DECODER_LEVEL_COUNTS = {"mobile": 3, "paper": 5}


class CohesionConfig(MethodConfig):
    """The `method` section of a TextCohesion config."""

    name: str = Field("cohesion", description="The detection method.")
    decoder: Literal["mobile", "paper"] = Field(
        "mobile",
        description="`mobile`: a feature pyramid with maps at stride 2. `paper`: equation 1, with "
        "maps at stride 1.",
    )
    channels: tuple[PositiveInt, ...] = Field(
        (96, 64, 32),
        description="The decoder's channel counts from coarse to fine: three for `mobile`, five "
        "for `paper`.",
    )
    blocks: tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt] = Field(
        (0, 0, 0),
        description="Residual blocks after each level of the mobile decoder. Added blocks start "
        "as the identity, so an initial checkpoint keeps its accuracy.",
    )
    beta: float = Field(
        defaults.BETA, gt=0, lt=1, description="The skeleton's fraction of the text height."
    )
    alpha: float = Field(
        defaults.ALPHA,
        gt=0,
        le=45,
        description="A pixel is in each directional region in which its outward normal has a "
        "component above sin(alpha). In degrees.",
    )
    shorten: float = Field(
        defaults.SHORTEN,
        gt=0,
        description="How much the skeleton is shortened at each end, in text heights.",
    )
    self_adjust: bool = Field(
        defaults.SELF_ADJUST,
        description="Weight words by the inverse of their area (equation 10), not by the inverse "
        "square root.",
    )
    gap_weight: float = Field(
        defaults.GAP_WEIGHT,
        gt=0,
        description="An additional factor on the loss weight of the pixels around word ends.",
    )
    skeleton_weight: float = Field(
        0, ge=0, description="The weight of the skeleton's cross-entropy (equation 10)."
    )
    direction_weight: float = Field(
        0, ge=0, description="The weight of the directional regions' smooth L1 (equation 11)."
    )
    confidence_weight: float = Field(
        0.05, ge=0, description="The weight of the confidence scoring loss (equation 11)."
    )
    dice_weight: float = Field(
        1, ge=0, description="The weight of Dice plus cross-entropy on all five maps."
    )
    skeleton_threshold: float = Field(
        defaults.SKELETON_THRESHOLD,
        gt=0,
        lt=1,
        description="The probability above which a pixel belongs to a skeleton. The paper's gamma "
        "is `detect.min_score`.",
    )
    direction_threshold: float = Field(
        defaults.DIRECTION_THRESHOLD,
        gt=0,
        lt=1,
        description="The probability above which a pixel is in a directional region.",
    )
    faint_threshold: float | None = Field(
        None,
        gt=0,
        lt=1,
        description="The low (hysteresis) threshold, at most `skeleton_threshold`: connected "
        "skeleton pixels above it extend a word. `null` disables it, as in the paper.",
    )

    @model_validator(mode="after")
    def _check_channel_count(self) -> Self:
        level_count = _DECODER_LEVEL_COUNTS[self.decoder]
        if len(self.channels) != level_count:
            raise ValueError(
                f"the {self.decoder} decoder takes {level_count} channels, "
                f"got {list(self.channels)}"
            )
        return self

    @model_validator(mode="after")
    def _check_threshold_order(self) -> Self:
        if self.faint_threshold and self.faint_threshold > self.skeleton_threshold:
            raise ValueError(
                f"faint_threshold must not be above skeleton_threshold={self.skeleton_threshold}, "
                f"got {self.faint_threshold}: lower it or set it to null"
            )
        return self

    @property
    def stride(self) -> int:
        """Input pixels per map pixel."""
        return defaults.MOBILE_STRIDE if self.decoder == "mobile" else 1

    def build_targets(self, sample: TrainingSample) -> dict[str, np.ndarray]:
        options = self.model_dump(include={"beta", "alpha", "shorten", "self_adjust", "gap_weight"})
        return {MAPS_OUTPUT: targets.build_targets(sample, stride=self.stride, **options)}

    def draw_targets(self, sample: TrainingSample) -> np.ndarray:
        image = visualization.draw_targets(self.build_targets(sample)[MAPS_OUTPUT])
        return cv2.resize(image, sample.image.shape[1::-1], interpolation=cv2.INTER_NEAREST)

    def build_head(
        self, feature_maps: "dict[int, keras.KerasTensor]"
    ) -> "dict[str, keras.KerasTensor]":
        from tf_textdet.methods.cohesion import network

        if self.decoder == "paper":
            return {MAPS_OUTPUT: network.build_paper_head(feature_maps, self.channels)}
        return {MAPS_OUTPUT: network.build_mobile_head(feature_maps, self.channels, self.blocks)}

    def loss(self, progress: float = 0) -> "dict[str, keras.losses.Loss]":
        from tf_textdet.methods.cohesion import losses
        from tf_textdet.methods.losses import WeightedSum

        total = WeightedSum(  # Equation 9, and the mobile network's Dice term
            [
                losses.SelfAdjustedCrossEntropy(),
                losses.DirectionalSmoothL1(),
                losses.ConfidenceScoringLoss(),
                losses.DiceCrossEntropy(),
            ],
            [self.skeleton_weight, self.direction_weight, self.confidence_weight, self.dice_weight],
        )
        return {MAPS_OUTPUT: total}

    @property
    def distilled_output(self) -> DistilledOutput:
        return DistilledOutput(MAPS_OUTPUT, self.stride)

    def build_distillation_losses(
        self, progress: float, teacher_weight: float
    ) -> "dict[str, keras.losses.Loss]":
        from tf_textdet.methods.cohesion.distillation import DistillationLoss

        return {MAPS_OUTPUT: DistillationLoss(self.loss(progress)[MAPS_OUTPUT], teacher_weight)}

    def build_outputs(self, model: "keras.Model") -> "dict[str, keras.KerasTensor]":
        from keras import layers

        logits = model.output[MAPS_OUTPUT]
        return {MAPS_OUTPUT: layers.Activation("sigmoid", name="probabilities")(logits)}

    def encode_response(
        self, outputs: dict[str, Any], shape_hw: Any, min_score: Any
    ) -> dict[str, Any]:
        return serving.encode_response(outputs[MAPS_OUTPUT], **self.get_decode_options())

    def get_decode_options(self) -> dict[str, Any]:
        keys = {"skeleton_threshold", "direction_threshold", "faint_threshold"}
        return self.model_dump(include=keys, exclude_none=True)


CONFIG_CLASS = CohesionConfig
