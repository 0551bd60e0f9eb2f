"""MobileNetV4-conv-small (Qin et al. 2024), without its last, 960-channel layer."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from keras import layers

from tf_textdet.backbones.blocks import apply_conv_norm, preprocess_pixels
from tf_textdet.layers.base import Tensor


class BottleneckSpec(NamedTuple):
    """A universal inverted bottleneck. A kernel size of 0 omits that depthwise convolution."""

    start_kernel_size: int
    middle_kernel_size: int
    expansion_ratio: int


# The fields of each block's `BottleneckSpec`, keyed by stage.
_BOTTLENECK_STAGES = {
    2: [(5, 5, 3), (0, 3, 2), (0, 3, 2), (0, 3, 2), (0, 3, 2), (3, 0, 4)],
    3: [(3, 3, 6), (5, 5, 4), (0, 5, 4), (0, 5, 3), (0, 3, 4), (0, 3, 4)],
}
IMAGENET_WIDTHS = (32, 32, 96, 64, 96, 128)


def apply_inverted_bottleneck(
    x: Tensor, filters: int, spec: BottleneckSpec, stride: int, name: str, initial_gamma: float = 1
) -> Tensor:
    """Apply a universal inverted bottleneck, with a residual connection at stride 1.

    `initial_gamma` is the initial scale of its last normalization.
    """

    def apply_step(y: Tensor, step: str, *arguments: Any, **options: Any) -> Tensor:
        options.update(name=f"{name}.{step}.conv", norm_name=f"{name}.{step}.bn")
        return apply_conv_norm(y, *arguments, **options)

    y = x
    if spec.start_kernel_size:
        y = apply_step(y, "dw_start", None, spec.start_kernel_size, relu=False)
    y = apply_step(y, "pw_exp", x.shape[-1] * spec.expansion_ratio, 1)
    if spec.middle_kernel_size:
        y = apply_step(y, "dw_mid", None, spec.middle_kernel_size, stride)
    y = apply_step(y, "pw_proj", filters, 1, relu=False, initial_gamma=initial_gamma)
    return layers.Add(name=f"{name}.add")([x, y]) if stride == 1 else y


def build_mobilenet_v4(
    pixels: Tensor, widths: Sequence[int] = IMAGENET_WIDTHS
) -> dict[int, Tensor]:
    """Return the feature maps at strides 2 to 32, keyed by stride.

    `widths` are the channel counts at strides 2, 4, 8 (inner), 8, 16 and 32.
    """
    x = preprocess_pixels(pixels, 3)
    x = apply_conv_norm(x, widths[0], 3, 2, name="conv_stem", norm_name="bn1", pad=False)
    feature_maps = {2: x}
    for stage, (inner_filters, filters) in enumerate([(widths[1], widths[1]), widths[2:4]]):
        name = f"blocks.{stage}"
        x = apply_conv_norm(
            x, inner_filters, 3, 2, name=f"{name}.0.conv", norm_name=f"{name}.0.bn1"
        )
        x = apply_conv_norm(x, filters, 1, name=f"{name}.1.conv", norm_name=f"{name}.1.bn1")
        feature_maps[4 << stage] = x
    for (stage, blocks), filters in zip(_BOTTLENECK_STAGES.items(), widths[4:], strict=True):
        for index, fields in enumerate(blocks):
            stride = 2 if index == 0 else 1
            name = f"blocks.{stage}.{index}"
            x = apply_inverted_bottleneck(x, filters, BottleneckSpec(*fields), stride, name)
        feature_maps[4 << stage] = x
    return feature_maps
