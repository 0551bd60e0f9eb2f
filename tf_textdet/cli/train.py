"""`textdet train`."""

import math
import shlex
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tf_textdet.cli.exit_codes import EXIT_INTERRUPTED
from tf_textdet.cli.options import add_label_arguments
from tf_textdet.errors import TextdetError
from tf_textdet.utils.imports import import_framework, import_optional
from tf_textdet.utils.logging import logger

if TYPE_CHECKING:
    from tf_textdet.training.state import TrainingState


def add_arguments(parser: ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add = parser.add_argument
    repeatable: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    paths = {"type": Path, "metavar": "DIR", **repeatable}
    add("config_name", metavar="CONFIG", help="a YAML file, or the name of a shipped config")
    add("--data", dest="data_paths", required=True, help="labeled training datasets", **paths)
    add(
        "--out",
        dest="output_directory",
        type=Path,
        required=True,
        metavar="RUN",
        help="the run directory; an unfinished run is resumed",
    )
    add("--from", dest="initial_model", metavar="M", help="a preset or run to start from")
    add(
        "--validation",
        dest="validation_paths",
        help="labeled datasets to validate on, instead of held-out training images",
        **paths,
    )
    add("--teacher", dest="teachers", metavar="M", help="presets or runs to distill", **repeatable)
    add("--unlabeled", dest="unlabeled_paths", help="images for the teachers to label", **paths)
    add("--minutes", type=float, metavar="N", help="fit the whole schedule into this time limit")
    add(
        "--set",
        dest="overrides",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="override a config value, such as train.batch=8",
    )
    add_label_arguments(parser, has_several_datasets=True)


def _log_summary(output_directory: Path, progress: "TrainingState") -> None:
    summary = f"{output_directory}: finished"
    export_options = "--format tflite-int8"
    if progress.scores:
        baseline = "" if progress.before is None else f"{100 * progress.before:.1f} before, "
        summary += f"; validation F {baseline}{100 * progress.best_score['f']:.1f} after training"
    else:  # Activation ranges are measured during validation.
        export_options += " --calibrate DIR"
    logger.info(summary)
    run_path = shlex.quote(str(output_directory))
    model_path = shlex.quote(str(output_directory / "model.tflite"))
    logger.info(f"Next: textdet export {run_path} {export_options} --out {model_path}")


def run_command(
    config_name: str,
    data_paths: list[Path],
    output_directory: Path,
    initial_model: str | None,
    validation_paths: list[Path],
    teachers: list[str],
    unlabeled_paths: list[Path],
    minutes: float | None,
    overrides: list[str],
    format: str | None,
    images: list[Path] | None,
    classes: list[str] | None,
) -> None:
    """Train a model, or fine-tune one on your own labels."""
    start_time = time.monotonic()
    if minutes is not None and not 0 < minutes < math.inf:
        raise TextdetError(f"--minutes must be above 0, not {minutes}")
    import_optional("safetensors", "train")
    from tf_textdet.data.dataset import read_datasets
    from tf_textdet.data.unlabeled import list_unlabeled_images
    from tf_textdet.training.checkpoint import load_checkpoint
    from tf_textdet.training.config import load_config

    initial_checkpoint = load_checkpoint(initial_model) if initial_model else None
    initial_config = initial_checkpoint.config if initial_checkpoint else None
    config = load_config(config_name, overrides, initial_config)
    datasets = read_datasets(data_paths, format, images, classes)
    validation_datasets = read_datasets(validation_paths, format, classes=classes)
    unlabeled = [image for path in unlabeled_paths for image in list_unlabeled_images(path)]
    teacher_checkpoints = [load_checkpoint(teacher) for teacher in teachers]
    import_framework()
    from tf_textdet.training.fit import train_model

    progress = train_model(
        config,
        datasets,
        output_directory,
        initial_checkpoint=initial_checkpoint,
        validation_datasets=validation_datasets,
        teachers=teacher_checkpoints,
        unlabeled=unlabeled,
        minutes=minutes,
        elapsed_seconds=time.monotonic() - start_time,
    )
    if progress.done < 1:
        logger.info(
            f"{output_directory}: stopped at step {progress.step}; run the same command to resume"
        )
        raise SystemExit(EXIT_INTERRUPTED)
    _log_summary(output_directory, progress)
