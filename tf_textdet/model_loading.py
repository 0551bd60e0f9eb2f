"""Selecting and loading the runtime for a model.

Each runtime is imported only when it is selected, because most depend on an optional package.
"""

import os
from pathlib import Path

from tf_textdet.errors import TextdetError, format_error
from tf_textdet.presets import DEFAULT_PRESET, PRESETS, get_preset_path
from tf_textdet.runtimes.base import Runtime
from tf_textdet.utils.cpu import count_usable_cores
from tf_textdet.utils.imports import import_framework

MAX_DEFAULT_THREADS = 4
DEFAULT_TIMEOUT_SECONDS = 30
_TFLITE_IDENTIFIER = b"TFL3"  # At byte offset 4, as in every FlatBuffer.
_ONNX_PREFIX = b"\x08"  # The protobuf tag of an ONNX file's first field, the IR version.


def _is_saved_model(path: Path) -> bool:
    """Return whether `path` is a SavedModel directory, or a directory of its versions."""
    return path.is_dir() and any([*path.glob("saved_model.pb"), *path.glob("*/saved_model.pb")])


def _load_checkpoint_runtime(path: Path) -> Runtime:
    """Build the Keras model of a run directory or a .safetensors file."""
    import_framework()
    from tf_textdet.runtimes.keras import KerasRuntime
    from tf_textdet.training.checkpoint import load_checkpoint
    from tf_textdet.training.model import build_inference_model

    checkpoint = load_checkpoint(path)
    model = build_inference_model(checkpoint.config, checkpoint.weights)
    return KerasRuntime(model, checkpoint.settings)


def _load_file_runtime(path: Path, threads: int) -> Runtime:
    """Load a TFLite or ONNX file, identified by its content."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise TextdetError(f"{path}: {format_error(error)}") from error
    if content[4:8] == _TFLITE_IDENTIFIER:
        from tf_textdet.runtimes.litert import LiteRuntime

        return LiteRuntime(content, path, threads)
    if content.startswith(_ONNX_PREFIX):
        from tf_textdet.runtimes.onnx import OnnxRuntime

        return OnnxRuntime(content, path, threads)
    raise TextdetError(f"{path}: not a TFLite, ONNX or checkpoint file")


def load_runtime(
    model: str | os.PathLike[str] | None,
    threads: int | None = None,
    timeout: float = DEFAULT_TIMEOUT_SECONDS,
) -> Runtime:
    """Load a model into the runtime for its format.

    Args:
        model: A preset name, a run directory, an exported model or a TF Serving URL.
            None selects the default preset.
        threads: The CPU thread count for TFLite and ONNX models. By default the number of usable
            cores, up to `MAX_DEFAULT_THREADS`.
        timeout: The timeout of each server request, in seconds.

    Raises:
        TextdetError: If the model is missing, corrupt or unreachable, or if its runtime needs a
            package that is not installed.
    """
    model = DEFAULT_PRESET if model is None else model
    if isinstance(model, str) and "://" in model:
        from tf_textdet.runtimes.serving import connect_to_server

        return connect_to_server(model, timeout)
    path = get_preset_path(model, ".tflite") or Path(model)
    if not path.exists():
        raise TextdetError(
            f"{model}: no such model file or directory, and not one of {', '.join(PRESETS)}"
        )
    if _is_saved_model(path):
        from tf_textdet.runtimes.saved_model import SavedModelRuntime

        return SavedModelRuntime(path)
    if path.is_dir() or path.suffix.lower() == ".safetensors":
        return _load_checkpoint_runtime(path)
    return _load_file_runtime(path, threads or min(count_usable_cores(), MAX_DEFAULT_THREADS))
