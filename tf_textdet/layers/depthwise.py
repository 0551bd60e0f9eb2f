"""A depthwise convolution whose gradients avoid oneDNN's slow kernels."""

import os
from collections.abc import Callable
from itertools import product
from typing import Any

import keras

from tf_textdet.layers.base import ON_TENSORFLOW, Tensor, register_serializable

if ON_TENSORFLOW:
    import tensorflow as tf


def _may_run_on_onednn() -> bool:
    """Return whether TensorFlow runs on the CPU, and oneDNN has not been disabled."""
    return (
        ON_TENSORFLOW
        and os.environ.get("TF_ENABLE_ONEDNN_OPTS") != "0"
        and not tf.config.get_visible_devices("GPU")
    )


def _compute_input_gradient(
    inputs: Tensor, kernel: Tensor, output_gradient: Tensor, strides: list[int], padding: str
) -> Tensor:
    """Return the input's gradient. At stride 2, oneDNN is fast in float32 but not in bfloat16."""
    dtype = tf.float32 if strides[1] > 1 else inputs.dtype
    gradient = tf.nn.depthwise_conv2d_backprop_input(
        tf.shape(inputs), tf.cast(kernel, dtype), tf.cast(output_gradient, dtype), strides, padding
    )
    return tf.cast(gradient, inputs.dtype)


def _compute_kernel_gradient(
    inputs: Tensor, kernel: Tensor, output_gradient: Tensor, strides: list[int], padding: str
) -> Tensor:
    """Return the kernel's gradient from 3 x 3 gradients, the only size that oneDNN is fast for."""
    backpropagate = tf.nn.depthwise_conv2d_backprop_filter
    shape_3x3 = (3, 3, *kernel.shape[2:])
    if kernel.shape[0] == 3:
        return backpropagate(inputs, shape_3x3, output_gradient, strides, padding)
    if padding == "SAME":
        inputs = tf.pad(inputs, [(0, 0), (2, 2), (2, 2), (0, 0)])
    # The four 3 x 3 corners of a 5 x 5 kernel overlap in its middle row and column.
    top_left, top_right, bottom_left, bottom_right = (
        backpropagate(inputs[:, rows, columns], shape_3x3, output_gradient, strides, "VALID")
        for rows, columns in product((slice(None, -2), slice(2, None)), repeat=2)
    )
    top = tf.concat([top_left, top_right[:, 1:]], 1)
    bottom = tf.concat([bottom_left, bottom_right[:, 1:]], 1)
    return tf.concat([top, bottom[1:]], 0)


def _convolve_with_custom_gradients(
    inputs: Tensor, kernel: Tensor, strides: list[int], padding: str
) -> Tensor:
    @tf.custom_gradient
    def convolve(inputs: Tensor, kernel: Tensor) -> tuple[Tensor, Callable[..., Any]]:
        def compute_gradients(output_gradient: Tensor) -> tuple[Tensor, Tensor]:
            arguments = inputs, kernel, output_gradient, strides, padding
            return _compute_input_gradient(*arguments), _compute_kernel_gradient(*arguments)

        return tf.nn.depthwise_conv2d(inputs, kernel, strides, padding), compute_gradients

    return convolve(inputs, tf.convert_to_tensor(kernel))


@register_serializable
class Depthwise(keras.layers.DepthwiseConv2D):
    """For 3 x 3 and 5 x 5 kernels without a bias, at stride 1 or else with "valid" padding.

    On a CPU with oneDNN, the gradients are composed of the cases that oneDNN has fast kernels for.
    Its other kernels take 10 to 100 times as long. Without oneDNN the composition is slower than
    the standard gradients, so those are used.
    """

    def call(self, inputs: Tensor, training: bool | None = None) -> Tensor:
        if not (training and _may_run_on_onednn()):
            return super().call(inputs)
        strides = [1, *self.strides, 1]
        return _convolve_with_custom_gradients(inputs, self.kernel, strides, self.padding.upper())
