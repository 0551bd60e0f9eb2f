"""The keys of polygon regression's config section. `config` builds the method from them."""

from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from tf_textdet.methods.cohesion import defaults as cohesion_defaults
from tf_textdet.methods.config import MethodConfig
from tf_textdet.methods.regression import defaults
from tf_textdet.methods.regression.levels import NetworkName
from tf_textdet.methods.regression.targets import Sampling


class RegressionOptions(MethodConfig):
    """The fields of `RegressionConfig`."""

    name: str = Field("regression", description="The detection method.")
    network: NetworkName = Field(
        defaults.NETWORK,
        description="`mobile`: three levels on a feature pyramid. `paper`: SSD's seven levels, "
        "which need an input of at least 512 pixels.",
    )
    channels: tuple[PositiveInt, PositiveInt, PositiveInt] = Field(
        (96, 64, 32), description="The mobile pyramid's channel counts at strides 16, 8 and 4."
    )
    blocks: tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt] = Field(
        (0, 0, 0),
        description="Residual blocks after each level of the mobile pyramid. Added blocks start "
        "as the identity, so an initial checkpoint keeps its accuracy.",
    )
    vertices: Literal[4, 16] = Field(defaults.VERTEX_COUNT, description="Vertices per polygon.")
    sampling: Sampling = Field(
        defaults.SAMPLING,
        description="`sidelines`: half of the vertices on each sideline, corners included. "
        "`perimeter`: evenly spaced on the perimeter, as in the paper.",
    )
    balance: bool = Field(
        defaults.BALANCE,
        description="Weight a word's cells by the inverse square root of their count.",
    )
    cyclic: bool = Field(
        defaults.CYCLIC,
        description="Match vertices by the best cyclic shift. `false` is the paper's fixed-start "
        "baseline.",
    )
    max_positives: int = Field(
        defaults.MAX_POSITIVES,
        ge=16,
        description="The maximum number of cells per image whose polygons are regressed.",
    )
    score: Literal["quality", "focal"] = Field(
        "quality",
        description="The score loss. `quality`: a focal loss on the estimated IoU of the cell's "
        "polygon. `focal`: equation 7.",
    )
    score_weight: float = Field(4, ge=0, description="The weight of the score loss.")
    regression_weight: float = Field(
        0.04, ge=0, description="The weight of the vertices' smooth L1 (equations 3 and 4)."
    )
    swept_weight: float = Field(
        2, ge=0, description="The weight of the swept-area loss: 1 minus the estimated IoU."
    )
    accuracy_weight: tuple[float, float] = Field(
        (0, 0),
        description="The weight of the text instance accuracy loss (equation 5) before and after "
        "`accuracy_from`.",
    )
    accuracy_from: float = Field(
        0.6, gt=0, lt=1, description="The fraction of training at which `accuracy_weight` changes."
    )
    skeleton_weight: float = Field(
        0,
        ge=0,
        description="The weight of Dice plus cross-entropy on an auxiliary output of TextCohesion "
        "maps, which export removes. 0 omits the output. Requires the mobile network.",
    )
    auxiliary_beta: float = Field(
        cohesion_defaults.BETA,
        gt=0,
        lt=1,
        description="TextCohesion's `beta` for the auxiliary maps.",
    )
    auxiliary_alpha: float = Field(
        cohesion_defaults.ALPHA,
        gt=0,
        le=45,
        description="TextCohesion's `alpha` for the auxiliary maps.",
    )
    auxiliary_shorten: float = Field(
        cohesion_defaults.SHORTEN,
        gt=0,
        description="TextCohesion's `shorten` for the auxiliary maps.",
    )
    auxiliary_self_adjust: bool = Field(
        cohesion_defaults.SELF_ADJUST,
        description="TextCohesion's `self_adjust` for the auxiliary maps.",
    )
    auxiliary_gap_weight: float = Field(
        cohesion_defaults.GAP_WEIGHT,
        gt=0,
        description="TextCohesion's `gap_weight` for the auxiliary maps.",
    )
    suppress_iou: float = Field(
        defaults.SUPPRESS_IOU, gt=0, le=1, description="The IoU threshold of polygon NMS."
    )
    suppress_inside: float = Field(
        defaults.SUPPRESS_INSIDE,
        gt=0,
        le=1,
        description="NMS also suppresses when this fraction of the smaller polygon is inside the "
        "larger.",
    )

    @model_validator(mode="after")
    def _check_auxiliary_output(self) -> Self:
        if self.skeleton_weight and self.network != "mobile":
            raise ValueError(
                f"skeleton_weight needs the mobile network, got network={self.network}: "
                "set skeleton_weight to 0"
            )
        return self
