"""ResNet-18 and ResNet-50 (He et al. 2016)."""

from keras import layers

from tf_textdet.backbones.blocks import apply_conv_norm, preprocess_pixels
from tf_textdet.layers.base import Tensor


def _apply_residual_block(
    x: Tensor, filters: int, stride: int, bottleneck: bool, name: str
) -> Tensor:
    # Each convolution's filters, kernel size and stride.
    if bottleneck:
        convolutions = [(filters, 1, 1), (filters, 3, stride), (4 * filters, 1, 1)]
    else:
        convolutions = [(filters, 3, stride), (filters, 3, 1)]
    y = x
    for number, convolution in enumerate(convolutions, 1):
        y = apply_conv_norm(
            y,
            *convolution,
            name=f"{name}.conv{number}",
            norm_name=f"{name}.bn{number}",
            relu=number < len(convolutions),
        )
    if stride > 1 or x.shape[-1] != y.shape[-1]:
        prefix = f"{name}.downsample"
        x = apply_conv_norm(
            x, y.shape[-1], 1, stride, name=f"{prefix}.0", norm_name=f"{prefix}.1", relu=False
        )
    return layers.Activation("relu", name=f"{name}.relu")(layers.Add(name=f"{name}.add")([x, y]))


def build_resnet(pixels: Tensor, depths: tuple[int, ...], bottleneck: bool) -> dict[int, Tensor]:
    """Return the feature maps at strides 2 to 32, keyed by stride.

    `depths` are the stages' block counts. `bottleneck` selects ResNet-50's three-layer blocks.
    """
    x = preprocess_pixels(pixels, 7)
    x = apply_conv_norm(x, 64, 7, 2, name="conv1", norm_name="bn1", pad=False)
    feature_maps = {2: x}
    x = layers.ZeroPadding2D(1, name="pool_pad")(x)
    x = layers.MaxPooling2D(3, 2, name="pool")(x)
    for stage, depth in enumerate(depths):
        for index in range(depth):
            stride = 2 if stage > 0 and index == 0 else 1
            name = f"layer{stage + 1}.{index}"
            x = _apply_residual_block(x, 64 << stage, stride, bottleneck, name)
        feature_maps[4 << stage] = x
    return feature_maps
