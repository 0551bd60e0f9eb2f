"""From the backbone's feature maps to the five TextCohesion maps."""

from collections.abc import Sequence

from keras import initializers, layers

from tf_textdet.backbones.blocks import apply_conv_norm
from tf_textdet.backbones.pyramid import build_feature_pyramid
from tf_textdet.layers.base import Tensor
from tf_textdet.layers.subpixel import SubPixel
from tf_textdet.methods.cohesion.channels import MAP_COUNT, MAPS_OUTPUT

_INITIAL_LOGIT = -4.0  # Nearly all pixels are background.


def build_map_logits(features: Tensor) -> Tensor:
    """Return (batch, 2 * height, 2 * width, 5) logits for (batch, height, width, n) features."""
    return SubPixel(MAP_COUNT, bias=_INITIAL_LOGIT, name=MAPS_OUTPUT)(features)


def build_mobile_head(
    feature_maps: dict[int, Tensor], channels: Sequence[int], blocks: Sequence[int]
) -> Tensor:
    """Return five logits at stride 2. The arguments are those of `build_feature_pyramid`."""
    return build_map_logits(build_feature_pyramid(feature_maps, channels, blocks)[4])


def build_paper_head(feature_maps: dict[int, Tensor], channels: Sequence[int]) -> Tensor:
    """Equation 1: from stride 32, upsample and concatenate up to the input's resolution.

    Args:
        feature_maps: The backbone's outputs, keyed by stride.
        channels: The decoder's channel counts at strides 16, 8, 4, 2 and 1.

    Returns:
        (batch, height, width, 5) logits.
    """
    x = feature_maps[32]
    for stride, filters in zip((16, 8, 4, 2, 1), channels, strict=True):
        x = apply_conv_norm(x, filters, 1, name=f"up{stride}_reduce")
        x = apply_conv_norm(x, filters, 3, name=f"up{stride}_mix")
        x = SubPixel(filters, bias=0.0, name=f"up{stride}_deconv")(x)
        x = layers.Activation("relu", name=f"up{stride}_relu")(x)
        if stride > 1:
            x = layers.Concatenate(name=f"up{stride}_join")([feature_maps[stride], x])
    bias = initializers.Constant(_INITIAL_LOGIT)
    return layers.Conv2D(MAP_COUNT, 3, padding="same", bias_initializer=bias, name=MAPS_OUTPUT)(x)
