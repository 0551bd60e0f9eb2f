"""Initializing a model from a checkpoint, which may be of another network."""

import keras

from tf_textdet.errors import TextdetError
from tf_textdet.training.channel_transfer import resize_channels
from tf_textdet.training.checkpoint import Checkpoint
from tf_textdet.training.config import Config
from tf_textdet.training.model import get_named_weights, set_weights
from tf_textdet.utils.logging import logger

_MAX_RANDOM_FRACTION = 0.5


def load_initial_weights(model: keras.Model, config: Config, checkpoint: Checkpoint) -> bool:
    """Copy the weights whose names and shapes agree, and resize others if `model.widths` differ.

    Args:
        model: The network of `config`, from `build_model`.
        config: The config to train.
        checkpoint: The source of the weights.

    Returns:
        Whether every weight of `model` was copied unchanged.

    Raises:
        TextdetError: More than half of the weights would stay random, or the channels of the
            checkpoint cannot be resized to the model's.
    """
    weight_count = len(get_named_weights(model))
    unmatched_names = set_weights(model, checkpoint.weights)
    resized_weights = {}
    source = checkpoint.config.model
    if source.backbone == config.model.backbone and source.widths != config.model.widths:
        resized_weights = resize_channels(model, checkpoint.weights, config.train.seed)
        set_weights(model, resized_weights)
    random_names = [name for name in unmatched_names if name not in resized_weights]
    if len(random_names) > _MAX_RANDOM_FRACTION * weight_count:
        raise TextdetError(
            f"`initial_checkpoint` lacks {len(random_names)} of the {weight_count} weights for "
            f"backbone={config.model.backbone} (first missing: {random_names[0]}): "
            "choose a model with the same backbone"
        )
    logger.info(
        f"initial weights: {weight_count - len(unmatched_names)} loaded, "
        f"{len(unmatched_names) - len(random_names)} resized, {len(random_names)} left random"
    )
    return not unmatched_names
