"""An ONNX file, run by ONNX Runtime."""

from pathlib import Path

import numpy as np

from tf_textdet.errors import make_corrupt_file_error
from tf_textdet.runtimes.base import Runtime
from tf_textdet.settings import METADATA_KEY, Settings
from tf_textdet.utils.imports import import_optional


class OnnxRuntime(Runtime):
    """Runs an ONNX model on the CPU.

    Args:
        content: The content of the .onnx file.
        path: The file's path, for error messages.
        threads: The number of CPU threads.

    Raises:
        TextdetError: If ONNX Runtime is missing, or the file is corrupt or has no valid settings.
    """

    def __init__(self, content: bytes, path: Path, threads: int) -> None:
        onnxruntime = import_optional("onnxruntime", "onnx")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_mem_pattern = False  # It would cache a memory plan per input shape.
        try:
            self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors have no other common base class.
            raise make_corrupt_file_error(path, error) from error
        metadata = self._session.get_modelmeta().custom_metadata_map
        self.settings = Settings.from_json(metadata.get(METADATA_KEY), path)
        self._output_names = [output.name for output in self._session.get_outputs()]
        _, height, width, _ = self._session.get_inputs()[0].shape
        self.fixed_shape_hw = (height, width) if isinstance(height, int) else None

    def __call__(self, pixels: np.ndarray, min_score: float) -> dict[str, np.ndarray]:
        outputs = self._session.run(self._output_names, {"pixels": pixels[None]})
        return {name: value[0] for name, value in zip(self._output_names, outputs, strict=True)}
