"""From the backbone's feature maps to a score and vertex offsets for every cell of every level."""

from functools import partial

import numpy as np
from keras import initializers, layers

from tf_textdet.backbones.blocks import apply_conv_norm
from tf_textdet.layers.base import Tensor

_INITIAL_LOGIT = -4.0  # Nearly all cells are background.
_OFFSET_SCALE = 4.0  # Offsets reach tens of cells; this factor lets small weights produce them.
# For each level: its stride, the first convolution's filters and the second's kernel size.
_MOBILE_TOWERS = ((8, 64, 1), (16, 96, 1), (32, 96, 3))
# SSD's extra layers, conv7 to conv11: filters and stride.
_SSD_EXTRA_LAYERS = {7: (512, 2), 8: (256, 2), 9: (256, 1), 10: (256, 1), 11: (256, 1)}


def _create_offset_initializer(vertex_count: int) -> initializers.Initializer:
    """Return a bias for a horizontal word, so that all cells start with the same first vertex."""
    top = np.column_stack([np.linspace(-3, 3, vertex_count // 2), np.full(vertex_count // 2, -1)])
    return initializers.Constant((np.concatenate([top, -top]).ravel() / _OFFSET_SCALE).tolist())


def _build_predictions(
    score_features: Tensor, offset_features: Tensor, level: int, vertex_count: int, kernel_size: int
) -> Tensor:
    """Return one level's (batch, cells, 1 + 2 * vertex_count) logits and offsets."""

    def create_conv(filters: int, bias: initializers.Initializer, name: str) -> layers.Layer:
        return layers.Conv2D(
            filters,
            kernel_size,
            padding="same",
            kernel_initializer=initializers.RandomNormal(stddev=0.01),
            bias_initializer=bias,
            name=name,
        )

    logits = create_conv(1, initializers.Constant(_INITIAL_LOGIT), f"logit{level}")(score_features)
    offset_bias = _create_offset_initializer(vertex_count)
    offsets = create_conv(2 * vertex_count, offset_bias, f"raw_offsets{level}")(offset_features)
    # Half precision is too coarse for the offsets of long words.
    offsets = layers.Rescaling(_OFFSET_SCALE, dtype="float32", name=f"offsets{level}")(offsets)
    x = layers.Concatenate(dtype="float32", name=f"level{level}")([logits, offsets])
    return layers.Reshape((-1, 1 + 2 * vertex_count), dtype="float32", name=f"rows{level}")(x)


def build_mobile_head(pyramid: dict[int, Tensor], vertex_count: int) -> list[Tensor]:
    """Build two convolutions at each of strides 8, 16 and 32, shared by score and offsets.

    Returns:
        Each level's (batch, cells, 1 + 2 * vertex_count) predictions.
    """
    predictions = []
    for level, (stride, filters, kernel_size) in enumerate(_MOBILE_TOWERS):
        x = apply_conv_norm(pyramid[stride], filters, 3, name=f"tower{level}_a")
        x = apply_conv_norm(x, 96, kernel_size, name=f"tower{level}_b")
        predictions.append(_build_predictions(x, x, level, vertex_count, 1))
    return predictions


def _build_ssd_feature_maps(feature_maps: dict[int, Tensor]) -> list[Tensor]:
    """Return SSD's seven feature maps (Table 1)."""
    create_conv = partial(layers.Conv2D, activation="relu", padding="same")
    x = layers.MaxPooling2D(3, 1, "same", name="pool5")(feature_maps[16])
    x = create_conv(1024, 3, dilation_rate=6, name="fc6")(x)
    x = create_conv(1024, 1, name="fc7")(x)
    ssd_maps = [feature_maps[8], x]
    for number, (filters, stride) in _SSD_EXTRA_LAYERS.items():
        x = create_conv(filters // 2, 1, name=f"conv{number}_1")(x)
        if stride > 1:
            x = layers.ZeroPadding2D(1, name=f"conv{number}_pad")(x)
        x = create_conv(filters, 3, strides=stride, padding="valid", name=f"conv{number}_2")(x)
        ssd_maps.append(x)
    return ssd_maps


def _build_paper_tower(x: Tensor, name: str) -> Tensor:
    x = apply_conv_norm(x, 256, 3, name=f"{name}_a")
    return apply_conv_norm(x, 256, 3, name=f"{name}_b")


def build_paper_head(feature_maps: dict[int, Tensor], vertex_count: int) -> list[Tensor]:
    """Build SSD's seven levels, each with three convolutions for scores and three for offsets.

    Returns:
        Each level's (batch, cells, 1 + 2 * vertex_count) predictions.
    """
    predictions = []
    for level, x in enumerate(_build_ssd_feature_maps(feature_maps)):
        score_features = _build_paper_tower(x, f"classify{level}")
        offset_features = _build_paper_tower(x, f"regress{level}")
        predictions.append(
            _build_predictions(score_features, offset_features, level, vertex_count, 3)
        )
    return predictions
