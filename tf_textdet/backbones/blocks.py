"""The convolution blocks that all networks are built from."""

from keras import initializers, layers

from tf_textdet.layers.base import Tensor
from tf_textdet.layers.depthwise import Depthwise
from tf_textdet.layers.normalization import BatchNorm

# Every backbone's input is pixel * PIXEL_SCALE + PIXEL_OFFSET. The TFLite converter folds scalars
# into the first convolution. ImageNet's per-channel statistics are folded into its weights.
PIXEL_SCALE = 1 / 64
PIXEL_OFFSET = -2.0

_NORM_MOMENTUM = 0.95
_NORM_EPSILON = 1e-5  # The ImageNet weights were trained with this value.


def apply_batch_norm(x: Tensor, name: str, initial_gamma: float = 1) -> Tensor:
    """Apply a new batch normalization layer whose scale starts at `initial_gamma`."""
    return BatchNorm(
        momentum=_NORM_MOMENTUM,
        epsilon=_NORM_EPSILON,
        gamma_initializer=initializers.Constant(initial_gamma),
        name=name,
    )(x)


def preprocess_pixels(pixels: Tensor, kernel_size: int) -> Tensor:
    """Pad `pixels` with black and scale them, for an unpadded convolution of `kernel_size`."""
    x = layers.ZeroPadding2D(kernel_size // 2, name="stem_pad")(pixels)
    return layers.Rescaling(PIXEL_SCALE, PIXEL_OFFSET, name="stem_scale")(x)


def apply_conv_norm(
    x: Tensor,
    filters: int | None,
    kernel_size: int,
    stride: int = 1,
    *,
    name: str,
    norm_name: str | None = None,
    relu: bool = True,
    pad: bool = True,
    initial_gamma: float = 1,
) -> Tensor:
    """Apply a convolution, batch normalization and ReLU.

    Args:
        x: (batch, height, width, channels) features.
        filters: The output's channel count, or None for a depthwise convolution.
        kernel_size: The kernel's height and width.
        stride: The convolution's stride.
        name: The convolution's name, and the prefix of the other layers' names.
        norm_name: The normalization's name, if it differs from "{name}_norm".
        relu: Whether to apply the ReLU.
        pad: Whether to pad. Strided convolutions are padded symmetrically, as the ImageNet weights
            expect; "same" padding is asymmetric there.
        initial_gamma: The normalization's initial scale.

    Returns:
        (batch, height / stride, width / stride, filters) features, if `pad` is set.
    """
    if pad and stride > 1 and kernel_size > 1:
        x = layers.ZeroPadding2D(kernel_size // 2, name=f"{name}_pad")(x)
    padding = "same" if pad and stride == 1 else "valid"
    if filters is None:
        x = Depthwise(kernel_size, stride, padding, use_bias=False, name=name)(x)
    else:
        x = layers.Conv2D(filters, kernel_size, stride, padding, use_bias=False, name=name)(x)
    x = apply_batch_norm(x, norm_name or f"{name}_norm", initial_gamma)
    return layers.Activation("relu", name=f"{name}_relu")(x) if relu else x
