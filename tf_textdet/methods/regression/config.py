"""Polygon regression's config section. Its keys are in `options`."""

from typing import TYPE_CHECKING, Any

import numpy as np

from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.methods.cohesion import targets as cohesion_targets
from tf_textdet.methods.cohesion.channels import MAPS_OUTPUT
from tf_textdet.methods.cohesion.defaults import MOBILE_STRIDE
from tf_textdet.methods.config import DistilledOutput
from tf_textdet.methods.regression import serving, targets, visualization
from tf_textdet.methods.regression.levels import TEXT_LEVEL_BOUNDS, split_levels
from tf_textdet.methods.regression.options import RegressionOptions

if TYPE_CHECKING:
    import keras

CELLS_OUTPUT = "cells"
_PAPER_MIN_SIDE = 512


class RegressionConfig(RegressionOptions):
    """The `method` section of a regression config."""

    @property
    def loss_change_fractions(self) -> tuple[float, ...]:
        initial_weight, final_weight = self.accuracy_weight
        return (self.accuracy_from,) if initial_weight != final_weight else ()

    @property
    def min_side(self) -> int:
        return _PAPER_MIN_SIDE if self.network == "paper" else super().min_side

    def build_targets(self, sample: TrainingSample) -> dict[str, np.ndarray]:
        cells = targets.build_targets(
            sample,
            network=self.network,
            vertex_count=self.vertices,
            sampling=self.sampling,
            balance=self.balance,
        )
        if not self.skeleton_weight:
            return {CELLS_OUTPUT: cells}
        maps = cohesion_targets.build_targets(
            sample,
            stride=MOBILE_STRIDE,
            beta=self.auxiliary_beta,
            alpha=self.auxiliary_alpha,
            shorten=self.auxiliary_shorten,
            self_adjust=self.auxiliary_self_adjust,
            gap_weight=self.auxiliary_gap_weight,
        )
        return {CELLS_OUTPUT: cells, MAPS_OUTPUT: maps}

    def draw_targets(self, sample: TrainingSample) -> np.ndarray:
        shape_hw = sample.image.shape[0], sample.image.shape[1]
        level_maps = split_levels(self.build_targets(sample)[CELLS_OUTPUT], self.network, shape_hw)
        return visualization.draw_targets(level_maps, shape_hw)

    def build_head(
        self, feature_maps: "dict[int, keras.KerasTensor]"
    ) -> "dict[str, keras.KerasTensor]":
        from keras import layers

        from tf_textdet.backbones.pyramid import build_feature_pyramid
        from tf_textdet.methods.cohesion.network import build_map_logits
        from tf_textdet.methods.regression import network

        auxiliary_outputs = {}
        if self.network == "paper":
            predictions = network.build_paper_head(feature_maps, self.vertices)
        else:
            pyramid = build_feature_pyramid(feature_maps, self.channels, self.blocks)
            predictions = network.build_mobile_head(pyramid, self.vertices)
            if self.skeleton_weight:
                auxiliary_outputs[MAPS_OUTPUT] = build_map_logits(pyramid[4])
        cells = layers.Concatenate(axis=1, dtype="float32", name=CELLS_OUTPUT)(predictions)
        return {CELLS_OUTPUT: cells, **auxiliary_outputs}

    def loss(self, progress: float = 0) -> "dict[str, keras.losses.Loss]":
        from tf_textdet.methods.cohesion.losses import DiceCrossEntropy
        from tf_textdet.methods.losses import WeightedSum
        from tf_textdet.methods.regression import losses

        options: dict[str, Any] = {"limit": self.max_positives, "cyclic": self.cyclic}
        initial_weight, final_weight = self.accuracy_weight
        accuracy_weight = final_weight if progress >= self.accuracy_from else initial_weight
        total = WeightedSum(  # Equation 6, and the mobile network's swept area
            [
                losses.FocalLoss() if self.score == "focal" else losses.QualityFocalLoss(**options),
                losses.CyclicSmoothL1(**options),
                losses.InstanceAccuracyLoss(**options),
                losses.SweptAreaLoss(**options),
            ],
            [self.score_weight, self.regression_weight, accuracy_weight, self.swept_weight],
        )
        if not self.skeleton_weight:
            return {CELLS_OUTPUT: total}
        auxiliary_loss = WeightedSum([DiceCrossEntropy()], [self.skeleton_weight])
        return {CELLS_OUTPUT: total, MAPS_OUTPUT: auxiliary_loss}

    @property
    def distilled_output(self) -> DistilledOutput | None:
        return DistilledOutput(MAPS_OUTPUT, MOBILE_STRIDE) if self.skeleton_weight else None

    def build_distillation_losses(
        self, progress: float, teacher_weight: float
    ) -> "dict[str, keras.losses.Loss]":
        from tf_textdet.methods.cohesion.distillation import DistillationLoss

        losses = self.loss(progress)
        map_loss = DistillationLoss(losses[MAPS_OUTPUT], teacher_weight * self.skeleton_weight)
        return {**losses, MAPS_OUTPUT: map_loss}

    def build_outputs(self, model: "keras.Model") -> "dict[str, keras.KerasTensor]":
        from keras import layers

        outputs = {}
        for level in range(len(TEXT_LEVEL_BOUNDS[self.network])):
            logits = model.get_layer(f"logit{level}").output
            outputs[f"scores{level}"] = layers.Activation("sigmoid", name=f"scores{level}")(logits)
            outputs[f"offsets{level}"] = model.get_layer(f"offsets{level}").output
        return outputs

    def encode_response(
        self, outputs: dict[str, Any], shape_hw: Any, min_score: Any
    ) -> dict[str, Any]:
        return serving.encode_response(outputs, shape_hw, min_score)

    def get_decode_options(self) -> dict[str, Any]:
        return {"iou": self.suppress_iou, "inside": self.suppress_inside}


CONFIG_CLASS = RegressionConfig
