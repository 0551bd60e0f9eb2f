"""Deciding whether a run directory can be resumed."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from tf_textdet.data.annotations import AnnotatedImage
from tf_textdet.errors import TextdetError
from tf_textdet.training.checkpoint import (
    BEST_FILENAME,
    LATEST_FILENAME,
    Checkpoint,
    load_checkpoint,
)
from tf_textdet.training.config import Config

_MACHINE_SPECIFIC_KEYS = {"data": {"workers", "pool_megabytes"}}  # These may change on resuming.


def compute_data_fingerprint(
    samples: Sequence[AnnotatedImage], teachers: Sequence[Checkpoint] = ()
) -> int:
    """Return a checksum of the images' file names and the teachers' weights."""
    file_names = sorted(sample.get_image_file().basename for sample in samples)
    checksum = zlib.crc32(repr(file_names).encode())
    for teacher in teachers:
        for name in sorted(teacher.weights):
            checksum = zlib.crc32(teacher.weights[name].tobytes(), checksum)
    return checksum


def _describe_first_difference(stored_config: Config, config: Config) -> str | None:
    stored_sections = stored_config.model_dump()
    for section, values in config.model_dump(exclude=_MACHINE_SPECIFIC_KEYS).items():
        for key, value in values.items():
            if (stored_value := stored_sections[section].get(key)) != value:
                return f"another {section}.{key} ({stored_value}, not {value})"
    return None


def load_resume_checkpoint(directory: Path, config: Config, fingerprint: int) -> Checkpoint | None:
    """Return the latest checkpoint of the run in `directory`, or None if there is no run.

    Args:
        directory: The run directory, which need not exist.
        config: The config to resume with.
        fingerprint: From `compute_data_fingerprint`.

    Raises:
        TextdetError: `directory` is a file, or contains a model that cannot be resumed, or a run
            with another config or fingerprint.
    """
    if not (directory / LATEST_FILENAME).exists():
        if (directory / BEST_FILENAME).exists() or directory.is_file():
            raise TextdetError(
                f"{directory}: exists, but has no {LATEST_FILENAME} to resume from: "
                "choose another `output_directory`"
            )
        return None
    checkpoint = load_checkpoint(directory / LATEST_FILENAME)
    difference = _describe_first_difference(checkpoint.config, config)
    if not difference and checkpoint.progress.get("data") != fingerprint:
        difference = "other training images or teachers"
    if difference:
        raise TextdetError(
            f"{directory}: contains a run with {difference}: "
            f"choose another `output_directory`, with `initial_checkpoint` {directory}"
        )
    return checkpoint
