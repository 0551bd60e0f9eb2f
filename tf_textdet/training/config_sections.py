"""The `model`, `train` and `detect` sections of a config."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from tf_textdet.settings import MAX_SIZE, Settings
from tf_textdet.utils.config_section import ConfigSection


class ModelSection(ConfigSection):
    """The backbone, and which of its weights are trained."""

    backbone: Literal["mobilenetv4", "vgg16", "resnet18", "resnet50", "convnext_tiny"] = Field(
        "mobilenetv4", description="The feature extractor."
    )
    widths: tuple[PositiveInt, ...] | None = Field(
        None,
        min_length=6,
        max_length=6,
        description="MobileNetV4's channel counts at strides 2, 4, 8 (inner), 8, 16 and 32. If "
        "null, those of the ImageNet model. An initial checkpoint with other widths is resized.",
    )
    imagenet: bool = Field(
        True,
        description="Download timm's ImageNet weights from Hugging Face, unless training starts "
        "from a checkpoint.",
    )
    freeze_stride: Literal[0, 2, 4, 8, 16, 32] = Field(
        0, description="Freeze the backbone up to this stride. With 0, all of it is trained."
    )
    norm: Literal["batch", "synchronized", "frozen"] = Field(
        "batch",
        description="Batch normalization: per device, synchronized across devices, or frozen.",
    )

    @model_validator(mode="after")
    def _check_widths(self) -> Self:
        if self.widths and (self.backbone != "mobilenetv4" or self.imagenet):
            raise ValueError("widths needs backbone=mobilenetv4 and imagenet=false")
        return self


class TrainSection(ConfigSection):
    """The optimizer and the schedule."""

    steps: int = Field(
        20_000, ge=1, description="Length of the schedule in steps, unless a time limit is given."
    )
    batch: int = Field(16, ge=1, description="Training images per step, over all devices.")
    optimizer: Literal["adam", "muon", "sgd"] = Field(
        "adam",
        description="`sgd` has momentum 0.9. `muon` orthogonalizes the convolutions' updates and "
        "takes Adam's learning rates.",
    )
    learning_rate: float = Field(1.5e-3, gt=0, description="Learning rate before decay.")
    weight_decay: float = Field(0.05, ge=0, description="Decoupled weight decay, as in AdamW.")
    schedule: Literal["linear", "steps", "constant"] = Field(
        "linear", description="Learning rate decay: linear to zero, in tenfold steps, or none."
    )
    decay_every: float = Field(
        1 / 3, gt=0, le=1, description="Fraction of the schedule between two tenfold steps."
    )
    warmup: float = Field(
        0.02, ge=0, lt=1, description="Fraction of the schedule with a linear warm-up."
    )
    average: float = Field(
        0.03,
        ge=0,
        lt=1,
        description="Time constant of the weights' exponential moving average, as a fraction of "
        "the schedule. With 0, the weights are not averaged.",
    )
    validations: int = Field(
        8,
        ge=0,
        description="Number of validations. With 0, no image is held out, and the run has no best "
        "checkpoint, tuned threshold or int8 activation ranges.",
    )
    update_interval: int = Field(
        10,
        ge=1,
        description="Steps between updates of the learning rate, the moving average and the logs.",
    )
    teacher_weight: float = Field(
        1, ge=0, description="Weight of the distillation loss, if teachers are given."
    )
    precision: Literal["auto", "float32", "mixed_bfloat16", "mixed_float16"] = Field(
        "auto",
        description="The dtype policy. `auto` is float16 on a GPU (bfloat16 under JAX), bfloat16 "
        "on a CPU with AVX-512 BF16 under TensorFlow, and otherwise float32.",
    )
    seed: int = Field(0, ge=0, description="Seed of the batches and the initial weights.")


class DetectSection(ConfigSection):
    """The trained model's detection settings. A key that is a field of `Settings` sets it."""

    size: int = Field(
        Settings.size,
        ge=32,
        le=MAX_SIZE,
        description="Images are scaled to an area of `size` x `size` pixels for detection.",
    )
    max_zoom: float = Field(
        Settings.max_zoom, gt=0, le=16, description="Maximum factor by which an image is enlarged."
    )
    min_score: float = Field(
        Settings.min_score, ge=0, le=1, description="Score threshold for detections."
    )
    adaptive: bool = Field(
        Settings.adaptive,
        description="Adapt the scale to the image's shape, and run further inference passes for "
        "very small or large text.",
    )
    tune_score: bool = Field(
        True, description="Replace `min_score` with the best threshold on the validation images."
    )
    text_height: float | None = Field(
        None,
        gt=0,
        description="If set, `size` and `max_zoom` are chosen so that the median labeled word has "
        "this height, in pixels.",
    )
