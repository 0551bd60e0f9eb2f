"""Loading timm's ImageNet weights from Hugging Face into the backbones."""

import keras
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from tf_textdet.backbones.blocks import PIXEL_OFFSET, PIXEL_SCALE
from tf_textdet.errors import TextdetError, format_error

IMAGENET_MEAN = np.array([0.485, 0.456, 0.406]) * 255
IMAGENET_STD = np.array([0.229, 0.224, 0.225]) * 255
_TIMM_WEIGHT_NAMES = {
    "kernel": "weight",
    "bias": "bias",
    "gamma": "weight",
    "beta": "bias",
    "gamma_scale": "gamma",
    "moving_mean": "running_mean",
    "moving_variance": "running_var",
}


def download_weights(repository: str) -> dict[str, np.ndarray]:
    """Return the weights of a Hugging Face repository under timm's names.

    Raises:
        TextdetError: The weights are not cached and the download failed.
    """
    try:
        return load_file(hf_hub_download(repository, "model.safetensors"))
    except OSError as error:
        raise TextdetError(
            f"{repository}: cannot download the ImageNet weights ({format_error(error)}); "
            "pass a preset as `initial_checkpoint`, or set model.imagenet=false"
        ) from error


def _convert_to_keras_layout(value: np.ndarray, layer: keras.Layer) -> np.ndarray:
    if value.ndim != 4:
        return value.T
    is_depthwise = isinstance(layer, keras.layers.DepthwiseConv2D)
    return value.transpose((2, 3, 0, 1) if is_depthwise else (2, 3, 1, 0))


def _fold_input_normalization(stem: keras.Layer, next_layer: keras.Layer) -> None:
    """Adapt the first convolution from timm's input, scale * x + shift, to the backbone's x."""
    scale = 1 / (PIXEL_SCALE * IMAGENET_STD)
    shift = (-PIXEL_OFFSET / PIXEL_SCALE - IMAGENET_MEAN) / IMAGENET_STD
    kernel = stem.kernel.numpy()
    output_shift = np.einsum("hwio,i->o", kernel, shift)
    stem.kernel.assign(kernel * scale[:, None])
    if stem.use_bias:
        stem.bias.assign(stem.bias.numpy() + output_shift)
    else:  # Batch normalization follows.
        next_layer.moving_mean.assign(next_layer.moving_mean.numpy() - output_shift)


def load_imagenet_weights(backbone: keras.Model, repository: str) -> None:
    """Set every weight of `backbone`, and fold ImageNet's normalization into its first layer.

    Raises:
        TextdetError: The weights are not cached and the download failed.
    """
    timm_weights = download_weights(repository)
    weighted_layers = [layer for layer in backbone.layers if layer.weights]
    for layer in weighted_layers:
        for weight in layer.weights:
            value = timm_weights[f"{layer.name}.{_TIMM_WEIGHT_NAMES[weight.name]}"]
            weight.assign(_convert_to_keras_layout(value, layer))
    _fold_input_normalization(weighted_layers[0], weighted_layers[1])
