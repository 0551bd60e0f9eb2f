"""Definitions that all modules with Keras code share."""

from typing import Any

import keras

Tensor = Any
register_serializable = keras.saving.register_keras_serializable("tf_textdet")
ON_TENSORFLOW = keras.backend.backend() == "tensorflow"
