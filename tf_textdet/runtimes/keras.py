"""A Keras model as a runtime, for checkpoints and for validation during training."""

import threading
from typing import TYPE_CHECKING

import numpy as np

from tf_textdet.runtimes.base import Runtime
from tf_textdet.settings import Settings
from tf_textdet.utils.imports import import_framework

if TYPE_CHECKING:
    import keras

# JAX compiles once per input shape, so inputs are padded to few distinct shapes.
_JAX_SIDE_MULTIPLE = 256


class KerasRuntime(Runtime):
    """Runs a model from `build_inference_model`, one call at a time."""

    def __init__(self, model: "keras.Model", settings: Settings) -> None:
        self.model = model
        self.settings = settings
        self._lock = threading.Lock()
        is_jax = import_framework().backend.backend() == "jax"
        self._side_multiple = _JAX_SIDE_MULTIPLE if is_jax else 1
        model.jit_compile = is_jax

    def __call__(self, pixels: np.ndarray, min_score: float) -> dict[str, np.ndarray]:
        height, width = self.settings.compute_padded_shape(*pixels.shape[:2])
        input_height = height + -height % self._side_multiple
        input_width = width + -width % self._side_multiple
        if pixels.shape[:2] != (input_height, input_width):
            bottom = input_height - pixels.shape[0]
            right = input_width - pixels.shape[1]
            pixels = np.pad(pixels, [(0, bottom), (0, right), (0, 0)])
        with self._lock:
            outputs = self.model.predict_on_batch(pixels[None])

        def crop_padding(output: np.ndarray) -> np.ndarray:
            row_count = round(output.shape[0] * (height / input_height))
            column_count = round(output.shape[1] * (width / input_width))
            return output[:row_count, :column_count]

        return {name: crop_padding(batch[0]) for name, batch in outputs.items()}
