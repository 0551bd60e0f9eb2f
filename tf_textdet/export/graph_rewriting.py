"""Rewriting a model for conversion: BatchNorm folding, input padding and fake quantization."""

from collections.abc import Mapping
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from tf_textdet.layers.base import Tensor
from tf_textdet.layers.normalization import BatchNorm
from tf_textdet.layers.subpixel import SubPixel

# The [minimum, maximum] of each layer's output, by layer name.
ActivationRanges = Mapping[str, list[float]]

_PIXEL_RANGE = (0, 255)
_LOGIT_RANGE = (-8.0, 8.0)  # The sigmoid saturates outside it, so more range only loses precision.
_SIGMOID_RANGE = (0, 255 / 256)  # TFLite fixes the output scale of its sigmoid at 1 / 256.
_MIN_UPPER_BOUND = 1e-3  # Keeps the range of a layer that is always zero from being empty.


def apply_fake_quantization(x: Tensor, low: float, high: float) -> Tensor:
    """Round `x` to 256 levels from `low` to `high`, a range that is widened to include zero."""
    low = min(low, 0.0)
    high = max(high, _MIN_UPPER_BOUND)
    return layers.Lambda(lambda v: tf.quantization.fake_quant_with_min_max_args(v, low, high))(x)


def _is_activation(layer: layers.Layer | None, name: str) -> bool:
    return isinstance(layer, layers.Activation) and layer.activation.__name__ == name


def _apply_folded_subpixel(layer: SubPixel, norm: BatchNorm, x: Tensor) -> Tensor:
    """Apply `layer` and `norm` as one layer. The converter cannot fold across depth-to-space."""
    gamma, beta, mean, variance = norm.get_weights()
    gain = gamma / np.sqrt(variance + norm.epsilon)
    folded = SubPixel(layer.filters, bias=0.0)
    output = folded(x)
    folded.set_weights([layer.kernel.numpy() * np.tile(gain, 4), beta - mean * gain])
    return output


def _pad_input(x: Tensor, padded_shape_hw: tuple[int, int]) -> Tensor:
    sides = zip(padded_shape_hw, x.shape[1:3], strict=True)
    return layers.ZeroPadding2D([(0, padded - given) for padded, given in sides])(x)


def _quantize_output(
    output: Tensor, layer: layers.Layer, consumer: layers.Layer | None, ranges: ActivationRanges
) -> Tensor:
    """Fake-quantize the `output` of `layer`, unless it has no scale of its own after conversion."""
    is_fused = (
        isinstance(consumer, BatchNorm | layers.Rescaling)
        or _is_activation(consumer, "relu")
        or layer.name == "stem_scale"
    )
    inherits_scale = isinstance(layer, layers.ZeroPadding2D | layers.MaxPooling2D)
    if is_fused or inherits_scale:
        return output
    if _is_activation(layer, "sigmoid"):
        return apply_fake_quantization(output, *_SIGMOID_RANGE)
    if _is_activation(consumer, "sigmoid"):
        return apply_fake_quantization(output, *_LOGIT_RANGE)
    return apply_fake_quantization(output, *ranges[layer.name])


def rewrite_for_conversion(
    model: keras.Model, ranges: ActivationRanges | None, shape_hw: tuple[int, int] | None
) -> keras.Model:
    """Clone `model` into the form that the TFLite and ONNX converters handle best.

    Args:
        model: An inference model, whose layers the clone shares.
        ranges: If given, every tensor that remains after operator fusion is fake-quantized.
        shape_hw: A fixed input shape. If it is smaller than the model's, the clone pads it.

    Returns:
        A model of the same function, from (batch, height, width, 3) float32 "pixels".
    """
    consumers = {
        id(x): layer for layer in model.layers[1:] for x in keras.tree.flatten(layer.input)
    }
    folded_layer_names = set()

    def call_layer(layer: layers.Layer, x: Any, **_: Any) -> Tensor:
        consumer = consumers.get(id(layer.output))
        if layer is model.layers[1]:
            if ranges:
                x = apply_fake_quantization(x, *_PIXEL_RANGE)
            if shape_hw and shape_hw != model.input.shape[1:3]:
                x = _pad_input(x, model.input.shape[1:3])
        if isinstance(layer, SubPixel) and isinstance(consumer, BatchNorm):
            folded_layer_names.add(consumer.name)
            return _apply_folded_subpixel(layer, consumer, x)
        output = x if layer.name in folded_layer_names else layer(x)
        return _quantize_output(output, layer, consumer, ranges) if ranges else output

    pixels = keras.Input((*(shape_hw or (None, None)), 3), name="pixels")
    return keras.models.clone_model(
        model, pixels, clone_function=lambda layer: layer, call_function=call_layer
    )
