"""The feature pyramid that both mobile networks share, so that either can initialize the other."""

from collections.abc import Sequence

from keras import layers

from tf_textdet.backbones.blocks import apply_batch_norm, apply_conv_norm
from tf_textdet.backbones.mobilenet import BottleneckSpec, apply_inverted_bottleneck
from tf_textdet.layers.base import Tensor
from tf_textdet.layers.subpixel import SubPixel

_RESIDUAL_BLOCK = BottleneckSpec(start_kernel_size=5, middle_kernel_size=0, expansion_ratio=3)
# At exactly 0, an untrained block converts to a TFLite graph that cannot be loaded.
_RESIDUAL_INITIAL_GAMMA = 1e-6


def build_feature_pyramid(
    feature_maps: dict[int, Tensor], channels: Sequence[int], blocks: Sequence[int]
) -> dict[int, Tensor]:
    """Build the top-down path.

    Args:
        feature_maps: The backbone's outputs, keyed by stride.
        channels: The channel counts at strides 16, 8, and so on.
        blocks: The number of residual blocks at each of those strides, which enlarge the receptive
            field. They start as the identity, so they can be added to a trained model.

    Returns:
        The merged maps keyed by stride, and the backbone's own map at stride 32.
    """
    pyramid = {32: feature_maps[32]}
    for level, (filters, block_count) in enumerate(zip(channels, blocks, strict=True)):
        stride = 16 >> level
        name = f"pyramid{stride}"
        lateral = feature_maps[stride]
        if lateral.shape[-1] != filters:
            lateral = apply_conv_norm(lateral, filters, 1, name=f"{name}_side", relu=False)
        upsampled = SubPixel(filters, name=f"{name}_up")(pyramid[2 * stride])
        upsampled = apply_batch_norm(upsampled, f"{name}_up_norm")
        x = layers.Add(name=f"{name}_add")([lateral, upsampled])
        x = apply_conv_norm(x, filters, 3, name=name)
        for index in range(block_count):
            x = apply_inverted_bottleneck(
                x, filters, _RESIDUAL_BLOCK, 1, f"{name}.{index}", _RESIDUAL_INITIAL_GAMMA
            )
        pyramid[stride] = x
    return pyramid
