"""Building a config's Keras model, and accessing its weights by name."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import keras
import numpy as np

from tf_textdet.backbones import BACKBONES
from tf_textdet.errors import TextdetError
from tf_textdet.layers.normalization import BatchNorm
from tf_textdet.training.config import Config


def build_model(
    config: Config, *, imagenet: bool | None = None, shape_hw: tuple[int, int] | None = None
) -> keras.Model:
    """Build the functional model to train.

    Args:
        config: Describes the backbone and the head.
        imagenet: Whether to download the backbone's ImageNet weights. By default `model.imagenet`.
        shape_hw: A fixed input shape. By default the sides may be any multiples of 32.

    Returns:
        A model from (batch, height, width, 3) RGB pixels, from 0 to 255, to the named tensors
        that the method's losses take.

    Raises:
        TextdetError: The backbone lacks a feature map that the config needs.
    """
    pixels = keras.Input((*(shape_hw or (None, None)), 3), name="pixels")
    backbone = BACKBONES[config.model.backbone]
    widths = config.model.widths
    levels = backbone.build(pixels, widths) if widths else backbone.build(pixels)
    if config.model.imagenet if imagenet is None else imagenet:
        from tf_textdet.backbones.imagenet import load_imagenet_weights

        load_imagenet_weights(keras.Model(pixels, levels[32]), backbone.repository)
    try:
        model = keras.Model(pixels, config.method.build_head(levels), name=config.method.name)
        if config.model.freeze_stride:
            keras.Model(pixels, levels[config.model.freeze_stride]).trainable = False
    except KeyError as error:
        raise TextdetError(
            f"backbone={config.model.backbone} has no feature map at stride {error}, "
            "which model.freeze_stride or the method's decoder needs"
        ) from error
    for layer in model.layers:
        if isinstance(layer, BatchNorm):
            layer.synchronized = config.model.norm == "synchronized"
            layer.trainable = layer.trainable and config.model.norm != "frozen"
    return model


def get_named_weights(model: keras.Model) -> dict[str, keras.Variable]:
    """Return every weight variable by its checkpoint name, "layer name/weight name"."""
    return {
        f"{layer.name}/{weight.name}": weight for layer in model.layers for weight in layer.weights
    }


def get_weights(model: keras.Model) -> dict[str, np.ndarray]:
    """Return every weight's value by its checkpoint name."""
    return {name: weight.numpy() for name, weight in get_named_weights(model).items()}


def set_weights(model: keras.Model, values: Mapping[str, np.ndarray]) -> list[str]:
    """Set the weights that `values` has in the right shape, and return the names of the rest."""
    missing_names = []
    for name, weight in get_named_weights(model).items():
        if name in values and values[name].shape == tuple(weight.shape):
            weight.assign(values[name].astype(weight.dtype))
        else:
            missing_names.append(name)
    return missing_names


@contextmanager
def use_dtype_policy(policy: str) -> Iterator[None]:
    """Build layers under a dtype policy, and restore the previous one afterwards."""
    previous_policy = keras.config.dtype_policy()
    keras.config.set_dtype_policy(policy)
    try:
        yield
    finally:
        keras.config.set_dtype_policy(previous_policy)


def build_inference_model(
    config: Config, weights: Mapping[str, np.ndarray], shape_hw: tuple[int, int] | None = None
) -> keras.Model:
    """Build the float32 model from pixels to the named outputs that decoding reads.

    Args:
        config: Describes the network.
        weights: By checkpoint name.
        shape_hw: A fixed input shape. By default the sides may be any multiples of 32.

    Raises:
        TextdetError: `weights` lacks one of the model's weights, or has it in another shape.
    """
    with use_dtype_policy("float32"):
        model = build_model(config, imagenet=False, shape_hw=shape_hw)
        if missing_names := set_weights(model, weights):
            raise TextdetError(
                f"the checkpoint lacks {len(missing_names)} weights that its config requires; "
                f"first missing: {missing_names[0]}"
            )
        return keras.Model(model.input, config.method.build_outputs(model))
