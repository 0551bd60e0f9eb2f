"""ConvNeXt-T (Liu et al. 2022), a backbone for teachers: accurate, but too slow to deploy."""

from keras import layers

from tf_textdet.backbones.blocks import preprocess_pixels
from tf_textdet.layers.base import Tensor
from tf_textdet.layers.layer_scale import LayerScale

_WIDTHS = (96, 192, 384, 768)
_DEPTHS = (3, 3, 9, 3)
_NORM_EPSILON = 1e-6
_MAX_DROP_RATE = 0.2  # Stochastic depth rises linearly to this rate at the last block.


def _apply_layer_norm(x: Tensor, name: str) -> Tensor:
    return layers.LayerNormalization(epsilon=_NORM_EPSILON, name=name)(x)


def _apply_block(x: Tensor, drop_rate: float, name: str) -> Tensor:
    width = x.shape[-1]
    y = layers.DepthwiseConv2D(7, padding="same", name=f"{name}.conv_dw")(x)
    y = _apply_layer_norm(y, f"{name}.norm")
    y = layers.Dense(4 * width, activation="gelu", name=f"{name}.mlp.fc1")(y)
    y = layers.Dense(width, name=f"{name}.mlp.fc2")(y)
    y = LayerScale(name=name)(y)
    y = layers.Dropout(drop_rate, noise_shape=(None, 1, 1, 1), name=f"{name}.drop")(y)
    return layers.Add(name=f"{name}.add")([x, y])


def build_convnext_tiny(pixels: Tensor) -> dict[int, Tensor]:
    """Return the feature maps at strides 4, 8, 16 and 32, keyed by stride."""
    x = layers.Conv2D(_WIDTHS[0], 4, 4, name="stem.0")(preprocess_pixels(pixels, 1))
    x = _apply_layer_norm(x, "stem.1")
    feature_maps = {}
    for stage, (width, depth) in enumerate(zip(_WIDTHS, _DEPTHS, strict=True)):
        if stage:
            x = _apply_layer_norm(x, f"stages.{stage}.downsample.0")
            x = layers.Conv2D(width, 2, 2, name=f"stages.{stage}.downsample.1")(x)
        for index in range(depth):
            drop_rate = _MAX_DROP_RATE * (sum(_DEPTHS[:stage]) + index) / (sum(_DEPTHS) - 1)
            x = _apply_block(x, drop_rate, f"stages.{stage}.blocks.{index}")
        feature_maps[4 << stage] = x
    return feature_maps
