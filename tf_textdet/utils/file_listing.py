"""Listing and reading the files of a directory or zip archive."""

import os
import re
import zipfile
import zlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tf_textdet.errors import TextdetError, format_error

MAX_FILE_BYTES = 4 << 30


@lru_cache(maxsize=16)
def _open_archive_version(path: Path, modification_time_ns: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def _open_archive(path: Path) -> zipfile.ZipFile:
    """Open a zip archive, reusing the open file until its modification time changes."""
    return _open_archive_version(path, path.stat().st_mtime_ns)


@dataclass(frozen=True, slots=True)
class FileEntry:
    """A file in a directory or zip archive.

    Attributes:
        root: The directory or archive.
        name: The slash-separated path relative to `root`.
        is_zipped: Whether `root` is an archive.
    """

    root: Path
    name: str
    is_zipped: bool = False

    def __str__(self) -> str:
        return str(self.root / self.name)

    @property
    def basename(self) -> str:
        """The last component of `name`."""
        return self.name.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        """The lowercase extension, with its dot."""
        return os.path.splitext(self.name)[1].lower()

    def read(self) -> bytes:
        """Return the file's content.

        Raises:
            TextdetError: If the file is unreadable or larger than `MAX_FILE_BYTES`.
        """
        try:
            if not self.is_zipped:
                self._check_size((self.root / self.name).stat().st_size)
                return (self.root / self.name).read_bytes()
            archive = _open_archive(self.root)
            self._check_size(archive.getinfo(self.name).file_size)
            return archive.read(self.name)
        except (OSError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            raise TextdetError(f"{self}: {format_error(error)}") from error

    def _check_size(self, byte_count: int) -> None:
        if byte_count > MAX_FILE_BYTES:
            raise TextdetError(
                f"{self}: {byte_count} bytes is over the limit of {MAX_FILE_BYTES >> 30} GB"
            )


def _is_hidden(path_component: str) -> bool:
    is_dotfile = path_component.startswith(".") and path_component not in (".", "..")
    return is_dotfile or path_component == "__MACOSX"


def get_natural_sort_key(name: str) -> list[str | int]:
    """Return a case-insensitive sort key under which img2 precedes img10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _list_directory(root: Path) -> list[str]:
    names = []
    visited_paths = set()  # Symbolic links are followed, and may form a cycle.
    for directory, subdirectory_names, file_names in os.walk(root, followlinks=True):
        real_path = os.path.realpath(directory)
        if real_path in visited_paths:
            subdirectory_names.clear()
            continue
        visited_paths.add(real_path)
        subdirectory_names[:] = sorted(name for name in subdirectory_names if not _is_hidden(name))
        prefix = Path(directory).relative_to(root)
        names += [(prefix / name).as_posix() for name in file_names if not _is_hidden(name)]
    return names


def _list_archive(path: Path) -> list[str]:
    try:
        members = _open_archive(path).infolist()
    except (OSError, zipfile.BadZipFile) as error:
        raise TextdetError(f"{path}: {format_error(error)}") from error
    names = [member.filename for member in members if not member.is_dir()]
    return [name for name in names if not any(map(_is_hidden, name.split("/")))]


def list_files(root: Path) -> list[FileEntry]:
    """List the non-hidden files of a directory or zip archive, recursively and in natural order.

    Raises:
        TextdetError: If `root` is neither a directory nor a readable zip archive.
    """
    is_zipped = not root.is_dir()
    names = _list_archive(root) if is_zipped else _list_directory(root)
    return [FileEntry(root, name, is_zipped) for name in sorted(names, key=get_natural_sort_key)]
