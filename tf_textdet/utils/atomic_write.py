"""Atomic writes: a failure never leaves a partial file or directory."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tf_textdet.errors import TextdetError


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path for a file or directory, and rename it to `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_directory = Path(tempfile.mkdtemp(prefix=".partial-", dir=path.parent))
    try:
        temporary_path = temporary_directory / path.name
        yield temporary_path
        if temporary_path.is_file():
            with temporary_path.open("rb+") as file:
                os.fsync(file.fileno())
        temporary_path.replace(path)
    finally:
        shutil.rmtree(temporary_directory, ignore_errors=True)


@contextmanager
def create_directory_atomically(output_directory: Path) -> Iterator[Path]:
    """Yield an empty temporary directory, and rename it to `output_directory` on success.

    Raises:
        TextdetError: If `output_directory` exists and is not an empty directory.
    """
    if output_directory.exists() and (
        not output_directory.is_dir() or any(output_directory.iterdir())
    ):
        raise TextdetError(
            f"{output_directory}: exists and is not empty: choose another `output_directory`"
        )
    with write_atomically(output_directory.absolute()) as temporary_path:
        temporary_path.mkdir()
        yield temporary_path
