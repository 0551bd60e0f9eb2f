"""Dispatch from a format name to its converter."""

from pathlib import Path

from tf_textdet.export.onnx import convert_to_onnx
from tf_textdet.export.saved_model import write_saved_model
from tf_textdet.export.tflite import convert_to_tflite
from tf_textdet.export.weights import write_weights
from tf_textdet.training.checkpoint import Checkpoint
from tf_textdet.training.model import build_inference_model


def convert_checkpoint(
    checkpoint: Checkpoint, format: str, path: Path, shape_hw: tuple[int, int] | None
) -> None:
    """Write `checkpoint` to `path` in `format`, for inputs of `shape_hw` or, if None, any shape."""
    if format == "weights":
        write_weights(checkpoint, path)
        return
    settings = checkpoint.settings
    padded_shape_hw = settings.compute_padded_shape(*shape_hw) if shape_hw else None
    model = build_inference_model(checkpoint.config, checkpoint.weights, padded_shape_hw)
    if format == "saved-model":
        write_saved_model(model, checkpoint.config.method, settings, path)
    elif format == "onnx":
        path.write_bytes(convert_to_onnx(model, settings, shape_hw))
    else:
        ranges = checkpoint.activation_ranges
        path.write_bytes(convert_to_tflite(model, settings, format, ranges, shape_hw))
