"""A .tflite file, run by LiteRT."""

import struct
import threading
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from tf_textdet.errors import make_corrupt_file_error
from tf_textdet.runtimes.base import Runtime
from tf_textdet.runtimes.flatbuffer import convert_io_to_int8, read_metadata
from tf_textdet.settings import Settings
from tf_textdet.utils.native_output import suppress_native_output

_CACHE_CAPACITY = 3
_MAX_SMALL_INPUT_PIXELS = 512 * 512
_STDERR_DESCRIPTOR = 2


def dequantize(values: np.ndarray, scale: float, zero_point: int) -> np.ndarray:
    """Return a float32 copy of an output tensor: int8, or floating point if `scale` is 0."""
    if not scale:
        return values.astype(np.float32)
    int8_values = np.arange(256, dtype=np.uint8).view(np.int8)
    lookup_table = (int8_values.astype(np.float32) - zero_point) * scale
    indices = values.view(np.uint8).reshape(len(values), -1)
    return cv2.LUT(indices, lookup_table).reshape(values.shape)


class LiteRuntime(Runtime):
    """Runs a TFLite model, one call at a time.

    Interpreters are kept in LRU caches by input shape, because XNNPACK takes about half the time
    of an inference pass to prepare for a new shape.

    Args:
        content: The content of the .tflite file.
        path: The file's path, for error messages.
        threads: The number of CPU threads.

    Raises:
        TextdetError: If the file is corrupt or has no valid settings.
    """

    def __init__(self, content: bytes, path: Path, threads: int) -> None:
        try:
            self._create_interpreter = partial(
                Interpreter, model_content=convert_io_to_int8(content), num_threads=threads
            )
            interpreter = self._create_interpreter()
            metadata = read_metadata(content)
            # The first allocation logs the creation of the XNNPACK delegate.
            with suppress_native_output(_STDERR_DESCRIPTOR):
                interpreter.allocate_tensors()
        except (ValueError, RuntimeError, TypeError, IndexError, struct.error) as error:
            raise make_corrupt_file_error(path, error) from error
        self.settings = Settings.from_json(metadata, path)
        self._output_details = interpreter.get_signature_runner().get_output_details()
        (self._input_details,) = interpreter.get_input_details()
        _, height, width, _ = self._input_details["shape_signature"].tolist()
        self.fixed_shape_hw = (height, width) if height > 0 else None
        self._lock = threading.Lock()
        self._idle_interpreters = [interpreter]
        # An interpreter never releases memory, so small inputs have their own cache.
        self._large_input_cache: dict[tuple[int, ...], Interpreter] = {}
        self._small_input_cache: dict[tuple[int, ...], Interpreter] = {}

    def _get_interpreter(self, shape: tuple[int, ...]) -> Interpreter:
        """Return an interpreter that is allocated for (height, width, 3) inputs of `shape`."""
        is_small = shape[0] * shape[1] <= _MAX_SMALL_INPUT_PIXELS
        cache = self._small_input_cache if is_small else self._large_input_cache
        interpreter = cache.pop(shape, None)
        if interpreter is None:
            if len(cache) == _CACHE_CAPACITY:
                interpreter = cache.pop(next(iter(cache)))  # The least recently used.
            elif self._idle_interpreters:
                interpreter = self._idle_interpreters.pop()
            else:
                interpreter = self._create_interpreter()
            interpreter.resize_tensor_input(self._input_details["index"], (1, *shape))
            interpreter.allocate_tensors()
        cache[shape] = interpreter
        return interpreter

    def __call__(self, pixels: np.ndarray, min_score: float) -> dict[str, np.ndarray]:
        with self._lock:
            interpreter = self._get_interpreter(pixels.shape)
            # `invoke` fails while a view of a tensor exists, so no view is assigned to a variable.
            get_input_view = interpreter.tensor(self._input_details["index"])
            if self._input_details["dtype"] == np.int8:
                # Flipping the sign bit subtracts 128, as `convert_io_to_int8` requires.
                np.bitwise_xor(pixels, 128, out=get_input_view()[0].view(np.uint8))
            else:
                get_input_view()[0] = pixels
            interpreter.invoke()
            return {
                name: dequantize(
                    interpreter.tensor(details["index"])()[0], *details["quantization"]
                )
                for name, details in self._output_details.items()
            }
