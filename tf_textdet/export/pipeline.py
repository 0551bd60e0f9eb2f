"""The steps of an export: calibrate, convert, verify, and write atomically."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tf_textdet.errors import TextdetError
from tf_textdet.export.converters import convert_checkpoint
from tf_textdet.export.options import PathLike
from tf_textdet.export.verification import (
    FLOAT_TOLERANCE,
    INT8_TOLERANCE,
    VerificationResult,
    verify_export,
)
from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.images.sources import sample_images
from tf_textdet.runtimes.saved_model import list_versions
from tf_textdet.training.calibration import measure_activation_ranges
from tf_textdet.training.checkpoint import Checkpoint
from tf_textdet.training.model import build_inference_model
from tf_textdet.utils.atomic_write import write_atomically
from tf_textdet.utils.native_output import suppress_native_output

MAX_CALIBRATION_IMAGES = 100


def export_checkpoint(
    checkpoint: Checkpoint,
    format: str,
    output_path: Path,
    *,
    model_name: str,
    size_wh: tuple[int, int] | None,
    calibration_directory: PathLike | None,
    verification_images: Sequence[LazyImage] | None,
) -> VerificationResult:
    """Write `checkpoint` to `output_path` if the converted model passes verification.

    `model_name` identifies the checkpoint in messages. `export` documents the other arguments.

    Raises:
        TextdetError: If int8 activation ranges are missing, or the verification fails.
    """
    source_model = build_inference_model(checkpoint.config, checkpoint.weights)
    if calibration_directory:
        images = sample_images(calibration_directory, MAX_CALIBRATION_IMAGES)
        ranges = measure_activation_ranges(source_model, checkpoint.settings, images)
        checkpoint = replace(checkpoint, activation_ranges=ranges)
    if format == "tflite-int8" and not checkpoint.activation_ranges:
        raise TextdetError(
            f"{model_name}: has no int8 activation ranges, because it was never validated: "
            "pass a directory of images as `calibrate`"
        )
    if format == "saved-model":
        output_path /= str(max(list_versions(output_path), default=0) + 1)
    shape_hw = (size_wh[1], size_wh[0]) if size_wh else None
    tolerance = INT8_TOLERANCE if format == "tflite-int8" else FLOAT_TOLERANCE
    with write_atomically(output_path) as temporary_path:
        with suppress_native_output():
            convert_checkpoint(checkpoint, format, temporary_path, shape_hw)
        result = verify_export(
            source_model, checkpoint.settings, temporary_path, tolerance, verification_images
        )
        if not result.passed:
            raise TextdetError(
                f"{output_path}: not written, because it differs from {model_name} "
                f"({result.format_agreement()})"
            )
    return replace(result, path=output_path)
