"""A compact checkpoint for distribution: float16 kernels and no training state."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tf_textdet.training.checkpoint import Checkpoint


def write_weights(checkpoint: Checkpoint, path: Path) -> None:
    """Save `checkpoint` without its optimizer state, keeping the validation F-measures."""
    # Vectors keep their type, because BatchNorm statistics can exceed the range of float16.
    weights = {
        name: value.astype(np.float16) if value.ndim > 1 else value
        for name, value in checkpoint.weights.items()
    }
    scores = [
        {"step": score["step"], "f": score["f"]} for score in checkpoint.progress.get("scores", [])
    ]
    replace(checkpoint, weights=weights, state={}, progress={"scores": scores}).save(path)
