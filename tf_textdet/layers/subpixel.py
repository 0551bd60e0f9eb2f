"""Learned 2x upsampling."""

from typing import Any

from keras import initializers, layers, ops

from tf_textdet.layers.base import Tensor, register_serializable


@register_serializable
class SubPixel(layers.Layer):
    """Learned 2x upsampling: a transposed convolution with a 2 x 2 kernel and stride 2.

    For a dynamic input shape it runs as a 1 x 1 convolution and depth-to-space, which need no
    shape arithmetic, so that the whole graph is delegated to XNNPACK.

    Args:
        filters: The output's channel count.
        bias: The initial value of the bias, or None for no bias.
    """

    def __init__(self, filters: int, bias: float | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.filters = filters
        self.initial_bias = bias

    def _initialize_kernel(self, shape: tuple[int, ...], dtype: str | None = None) -> Tensor:
        """Return equal weights for the four subpixels, which is nearest-neighbor upsampling."""
        subpixel_kernel = initializers.GlorotUniform()((*shape[:3], self.filters), dtype)
        return ops.tile(subpixel_kernel, (1, 1, 1, 4))

    def build(self, input_shape: tuple[Any, ...]) -> None:
        self.has_static_shape = None not in input_shape[1:3]
        self.kernel = self.add_weight(
            shape=(1, 1, input_shape[-1], 4 * self.filters),
            initializer=self._initialize_kernel,
            name="kernel",
        )
        if self.initial_bias is not None:
            initializer = initializers.Constant(self.initial_bias)
            self.bias = self.add_weight(shape=(self.filters,), initializer=initializer, name="bias")

    def call(self, x: Tensor) -> Tensor:
        if self.has_static_shape:  # The form that TFLite's GPU delegate documents.
            kernel = ops.transpose(ops.reshape(self.kernel, (-1, 2, 2, self.filters)), (1, 2, 3, 0))
            x = ops.conv_transpose(x, kernel, strides=2)
            return x if self.initial_bias is None else x + self.bias
        x = ops.conv(x, self.kernel)
        if self.initial_bias is not None:
            x += ops.tile(self.bias, [4])
        return ops.depth_to_space(x, 2)

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return (input_shape[0], *(side and 2 * side for side in input_shape[1:3]), self.filters)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "filters": self.filters, "bias": self.initial_bias}
