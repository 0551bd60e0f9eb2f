"""Building a config's optimizer."""

import keras

from tf_textdet.training.config_sections import TrainSection
from tf_textdet.training.muon import Muon

_SGD_MOMENTUM = 0.9


def build_optimizer(options: TrainSection) -> keras.optimizers.Optimizer:
    """Return the optimizer, with decoupled weight decay on all but biases and normalization."""
    arguments = {
        "learning_rate": options.learning_rate,
        "weight_decay": options.weight_decay or None,
    }
    if options.optimizer == "sgd":
        optimizer = keras.optimizers.SGD(momentum=_SGD_MOMENTUM, **arguments)
    elif options.optimizer == "muon":
        optimizer = Muon(**arguments)
    else:
        optimizer = keras.optimizers.Adam(**arguments)
    optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
    return optimizer
