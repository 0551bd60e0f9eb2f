"""Converting a checkpoint for phones, servers and other runtimes."""

from pathlib import Path
from typing import TYPE_CHECKING

from tf_textdet.errors import TextdetError
from tf_textdet.export.options import PathLike, validate_options
from tf_textdet.images.sources import sample_images
from tf_textdet.utils.imports import import_framework, import_optional

if TYPE_CHECKING:
    from tf_textdet.export.verification import VerificationResult

MAX_VERIFICATION_IMAGES = 50


def export(
    model: PathLike,
    format: str,
    out: PathLike,
    *,
    size: tuple[int, int] | None = None,
    calibrate: PathLike | None = None,
    check_on: PathLike | None = None,
) -> "VerificationResult":
    """Convert a checkpoint, verify the result against it, and write it only if it passes.

    Args:
        model: A preset name, a run directory or a .safetensors file.
        format: One of `options.FORMATS`, in any case.
        out: The output file. For "saved-model", a directory that gains the next version.
        size: A fixed input (width, height) for TFLite or ONNX. By default any size is accepted.
        calibrate: Images for int8 calibration. By default the checkpoint's activation ranges.
        check_on: Images for the verification. By default synthetic images.

    Returns:
        The path and size of the export, and its agreement with the checkpoint.

    Raises:
        TextdetError: If an argument is invalid, a package is missing or the verification fails.
    """
    format = format.lower()
    output_path = Path(out)
    validate_options(format, output_path, size, calibrate)
    import_optional("safetensors", "train")
    from tf_textdet.training.checkpoint import BEST_FILENAME, LATEST_FILENAME, load_checkpoint

    if output_path.name in (BEST_FILENAME, LATEST_FILENAME):
        raise TextdetError(f"{out}: the name is reserved for run checkpoints: choose another `out`")
    checkpoint = load_checkpoint(model)
    verification_images = sample_images(check_on, MAX_VERIFICATION_IMAGES) if check_on else None
    backend = import_framework().backend.backend()
    if backend != "tensorflow":
        raise TextdetError(f"export needs TensorFlow, not {backend}: unset KERAS_BACKEND")
    from tf_textdet.export.pipeline import export_checkpoint

    return export_checkpoint(
        checkpoint,
        format,
        output_path,
        model_name=str(model),
        size_wh=size,
        calibration_directory=calibrate,
        verification_images=verification_images,
    )
