"""LayerScale (Touvron et al. 2021), as ConvNeXt uses it."""

from typing import Any

from keras import layers

from tf_textdet.layers.base import Tensor, register_serializable


@register_serializable
class LayerScale(layers.Layer):
    """Multiplies each channel by a learned factor."""

    def build(self, input_shape: tuple[Any, ...]) -> None:
        self.scale = self.add_weight(shape=input_shape[-1:], initializer="ones", name="gamma_scale")

    def call(self, inputs: Tensor) -> Tensor:
        return inputs * self.scale
