"""Rewriting library errors for the command line: parameter names become flags."""

import re
from collections.abc import Mapping

from tf_textdet.utils.logging import logger

PARAMETER_FLAGS = {
    "backgrounds": "--backgrounds",
    "calibrate": "--calibrate",
    "check_on": "--check-on",
    "classes": "--classes",
    "font_paths": "--fonts",
    "format": "--format",
    "image_format": "--image-format",
    "images": "--images",
    "initial_checkpoint": "--from",
    "max_side": "--max-side",
    "min_score": "--min-score",
    "minutes": "--minutes",
    "model": "--model",
    "output_directory": "--out",
    "output_path": "--out",
    "overrides": "--set",
    "size": "--size",
    "teachers": "--teacher",
    "threads": "--threads",
    "unlabeled": "--unlabeled",
    "validation_datasets": "--validation",
    "word_paths": "--words",
}


def replace_parameters_with_flags(message: str, flags: Mapping[str, str] = PARAMETER_FLAGS) -> str:
    """Replace each name in backticks that is a key of `flags` with its flag."""
    return re.sub(r"`(\w+)`", lambda match: flags.get(match[1], match[0]), message)


def log_error(error: Exception | str) -> None:
    """Log `error` as one line that names flags instead of parameters."""
    logger.error(f"textdet: {replace_parameters_with_flags(str(error))}")
