"""VGG16 (Simonyan and Zisserman 2015), the backbone of both papers."""

from keras import layers

from tf_textdet.backbones.blocks import preprocess_pixels
from tf_textdet.layers.base import Tensor

_STAGES = ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3))  # Filters and convolution count.


def build_vgg16(pixels: Tensor) -> dict[int, Tensor]:
    """Return each stage's last convolution keyed by its stride, and the last pooling as 32."""
    x = preprocess_pixels(pixels, 3)
    feature_maps = {}
    layer_index = 0
    for stage, (filters, depth) in enumerate(_STAGES):
        for _ in range(depth):
            padding = "valid" if layer_index == 0 else "same"
            name = f"features.{layer_index}"
            x = layers.Conv2D(filters, 3, 1, padding, activation="relu", name=name)(x)
            layer_index += 2  # timm numbers the ReLU as a separate layer.
        feature_maps[1 << stage] = x
        x = layers.MaxPooling2D(name=f"features.{layer_index}")(x)
        layer_index += 1
    return {**feature_maps, 32: x}
