"""The export formats, and validation of the options of an export."""

import os
from pathlib import Path

from tf_textdet.errors import TextdetError
from tf_textdet.settings import MAX_SIZE

FORMATS = ("tflite-int8", "tflite-fp16", "tflite", "onnx", "saved-model", "weights")
MIN_FIXED_SIDE = 32
PathLike = str | os.PathLike[str]


def validate_options(
    format: str,
    output_path: Path,
    size_wh: tuple[int, int] | None,
    calibration_directory: PathLike | None,
) -> None:
    """Check the arguments of `export`, whose parameter names the messages use.

    Raises:
        TextdetError: If the lowercase `format` is unknown, or another argument does not suit it.
    """
    if format not in FORMATS:
        raise TextdetError(f"unknown format {format}: choose from {', '.join(FORMATS)}")
    if size_wh and format in ("saved-model", "weights"):
        raise TextdetError(f"`size` applies to TFLite and ONNX, not to {format}: omit it")
    if calibration_directory and format not in ("tflite-int8", "weights"):
        raise TextdetError(
            f"`calibrate` applies to tflite-int8 and weights, not to {format}: omit it"
        )
    if (format == "weights") != (output_path.suffix.lower() == ".safetensors"):
        raise TextdetError(
            f"{output_path}: `out` must end in .safetensors for the weights format and for no "
            f"other, and the format is {format}"
        )
    if output_path.exists() and output_path.is_dir() != (format == "saved-model"):
        actual, expected = ("directory", "file") if output_path.is_dir() else ("file", "directory")
        raise TextdetError(
            f"{output_path}: is a {actual}, but {format} needs a {expected} as `out`"
        )
    if size_wh and not all(MIN_FIXED_SIDE <= side <= MAX_SIZE for side in size_wh):
        raise TextdetError(
            f"each side of `size` must be from {MIN_FIXED_SIDE} to {MAX_SIZE}, "
            f"not {size_wh[0]}x{size_wh[1]}"
        )
