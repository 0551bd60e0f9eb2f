"""Checkpoints: one safetensors file of arrays and JSON, so that loading runs no code."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from tf_textdet.errors import TextdetError, make_corrupt_file_error
from tf_textdet.presets import PRESETS, get_preset_path
from tf_textdet.settings import METADATA_KEY, Settings
from tf_textdet.training.config import Config, parse_config
from tf_textdet.utils.atomic_write import write_atomically

BEST_FILENAME = "best.safetensors"
LATEST_FILENAME = "latest.safetensors"
_STATE_PREFIX = "state:"

NamedArrays = dict[str, np.ndarray]


@dataclass
class Checkpoint:
    """A model, and in a run's latest checkpoint also the state that resuming needs.

    Attributes:
        config: The config that the model was trained with.
        settings: The detection settings.
        weights: The EMA weights, by "layer name/weight name".
        activation_ranges: Each layer's [minimum, maximum] output, for int8 quantization.
        progress: The fields of the run's `TrainingState`.
        state: The weights being trained and the optimizer's variables.
    """

    config: Config
    settings: Settings
    weights: NamedArrays
    activation_ranges: dict[str, list[float]] = field(default_factory=dict)
    progress: dict[str, Any] = field(default_factory=dict)
    state: NamedArrays = field(default_factory=dict)

    def save(self, path: Path) -> None:
        """Replace `path` atomically, so that it is never partly written."""
        metadata = {
            METADATA_KEY: self.settings.to_json(),
            "config": self.config.model_dump_json(),
            "ranges": json.dumps(self.activation_ranges),
            "progress": json.dumps(self.progress),
        }
        state = {_STATE_PREFIX + name: value for name, value in self.state.items()}
        arrays = {
            name: np.asarray(value, order="C") for name, value in (self.weights | state).items()
        }
        with write_atomically(path) as temporary_path:
            temporary_path.write_bytes(save(arrays, metadata))


def _find_checkpoint_file(model: str | os.PathLike[str]) -> Path:
    path = get_preset_path(model, ".safetensors") or Path(model)
    for candidate in (path / BEST_FILENAME, path / LATEST_FILENAME, path):
        if candidate.is_file() and candidate.suffix.lower() == ".safetensors":
            return candidate
    cause = "holds no checkpoint" if path.exists() or "://" in str(model) else "does not exist"
    raise TextdetError(
        f"{model}: {cause}: expected a run directory or a preset ({', '.join(PRESETS)})"
    )


def load_checkpoint(model: str | os.PathLike[str]) -> Checkpoint:
    """Load a checkpoint.

    Args:
        model: A preset's name, a .safetensors file, or a run directory. Of a run, the best
            checkpoint is loaded, or else the latest.

    Raises:
        TextdetError: `model` is none of these, or the file is truncated or corrupt.
    """
    path = _find_checkpoint_file(model)
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            settings = Settings.from_json(metadata.get(METADATA_KEY), path)
            arrays = file.get_tensors()
        config_values, ranges, progress = (
            json.loads(metadata[key]) for key in ("config", "ranges", "progress")
        )
    except (SafetensorError, OSError, KeyError, json.JSONDecodeError) as error:
        raise make_corrupt_file_error(path, error) from error
    state_names = [name for name in arrays if name.startswith(_STATE_PREFIX)]
    state = {name.removeprefix(_STATE_PREFIX): arrays.pop(name) for name in state_names}
    return Checkpoint(parse_config(config_values, path), settings, arrays, ranges, progress, state)
