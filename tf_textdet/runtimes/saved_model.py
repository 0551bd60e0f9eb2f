"""A SavedModel directory, run by TensorFlow through one of its serving signatures."""

from pathlib import Path

import numpy as np

from tf_textdet.errors import TextdetError, make_corrupt_file_error
from tf_textdet.runtimes.base import Runtime
from tf_textdet.settings import Settings
from tf_textdet.utils.imports import import_framework

SETTINGS_FILE = "assets.extra/tf_textdet.json"


def list_versions(directory: Path) -> list[int]:
    """Return the version numbers in a TF Serving model directory, in ascending order."""
    return sorted(int(path.name) for path in directory.glob("*") if path.name.isdecimal())


class SavedModelRuntime(Runtime):
    """Runs a SavedModel in this process.

    Args:
        path: A SavedModel, or a directory of versions, of which the highest is loaded.

    Raises:
        TextdetError: If the model is corrupt, has no valid settings or has unsafe operations.
    """

    returns_encoded_response = True

    def __init__(self, path: Path) -> None:
        if not (path / "saved_model.pb").exists() and (versions := list_versions(path)):
            path /= str(versions[-1])
        settings_path = path / SETTINGS_FILE
        settings_json = settings_path.read_bytes() if settings_path.is_file() else None
        self.settings = Settings.from_json(settings_json, path)
        self._tf = import_framework("tensorflow")
        try:
            from tf_textdet.runtimes.graph_check import reject_unsafe_operations

            reject_unsafe_operations(path)
            self._model = self._tf.saved_model.load(str(path))
        except TextdetError:
            raise
        except Exception as error:  # From protobuf, the checkpoint reader or the graph importer.
            raise make_corrupt_file_error(path, error) from error

    def __call__(self, pixels: np.ndarray, min_score: float) -> dict[str, np.ndarray]:
        response = self._model.signatures["pixels"](
            pixels=self._tf.constant(pixels[None]),
            min_score=self._tf.constant([min_score], "float32"),
        )
        return {name: value.numpy()[0, ...] for name, value in response.items()}
