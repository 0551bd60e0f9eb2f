"""Matching the image names in label files to image paths."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from tf_textdet.errors import TextdetError
from tf_textdet.images.decoding import IMAGE_SUFFIXES

_LABEL_PREFIX = re.compile(r"^(poly_gt_|rect_gt_|gt_|res_)")
_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")  # From Label Studio.
_UNSAFE_CHARACTERS = re.compile(r"[^-\w.]")
_Key = tuple[str, str]  # The kind of key, and its value.


def split_path(name: str) -> list[str]:
    """Split a POSIX or Windows path into Unicode-normalized, case-folded components."""
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/").split("/")


def _get_stem(name: str) -> str:
    filename = PurePosixPath(split_path(name)[-1])
    return filename.stem if filename.suffix in IMAGE_SUFFIXES else filename.name


def get_image_key(name: str) -> str:
    """Return the key that an image shares with its labels: img_1 for gt_img_1 and IMG_1.JPG."""
    return _LABEL_PREFIX.sub("", _get_stem(name))


def _get_loose_key(name: str) -> str:
    """Return the key without leading zeros, and sanitized as Label Studio does on upload."""
    key = _UNSAFE_CHARACTERS.sub("", get_image_key(name).strip().replace(" ", "_"))
    return key.lstrip("0") if key.isdigit() else key


class _CandidateGroup:
    """The paths that have the same key, indexed by their trailing components and directories."""

    def __init__(self, paths: dict[int, str]) -> None:
        self._paths = paths
        self._components = {index: split_path(path) for index, path in paths.items()}
        self._by_suffix: dict[tuple[str, ...], set[int]] = defaultdict(set)
        self._by_directory: dict[str, set[int]] = defaultdict(set)
        for index, components in self._components.items():
            for start in range(len(components) + 1):
                self._by_suffix[tuple(components[start:])].add(index)
            for directory in components[:-1]:
                self._by_directory[directory].add(index)

    def find_best_index(self, name: str, label_path: str) -> int:
        query = split_path(name)
        if (query[-1],) not in self._by_suffix:
            query[-1] = _LABEL_PREFIX.sub("", query[-1])
        suffixes = (tuple(query[start:]) for start in range(len(query) + 1))
        indices = next(self._by_suffix[key] for key in suffixes if key in self._by_suffix)
        directories = {*query[:-1], *split_path(label_path)[:-1]}
        index_sets = [self._by_directory[key] for key in directories if key in self._by_directory]
        # A path in all these directories ranks above any other, which avoids a linear scan.
        smallest, *others = sorted([indices, *index_sets], key=len)
        indices = smallest.intersection(*others) or indices

        def compute_similarity(index: int) -> tuple[int, int]:
            components = self._components[index]
            return len(directories & set(components[:-1])), -len(components)

        best, *rest = sorted(sorted(indices), key=compute_similarity, reverse=True)
        if rest and compute_similarity(best) == compute_similarity(rest[0]):
            raise TextdetError(
                f"{label_path or name}: matches both {self._paths[best]} and "
                f"{self._paths[rest[0]]}: rename one"
            )
        return best


class NameIndex:
    """An index of image paths by their stems."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths: dict[_Key, dict[int, str]] = defaultdict(dict)
        self._groups: dict[_Key, _CandidateGroup] = {}
        for index, path in enumerate(paths):
            self._paths["stem", _get_stem(path)][index] = path
            self._paths["loose", _get_loose_key(path)][index] = path

    def find_index(self, name: str, label_path: str = "", is_exact: bool = False) -> int | None:
        """Find the path that `name` refers to.

        Paths with the same stem are ranked by the number of trailing components that equal those
        of `name`, then by the directories shared with `name` and `label_path`, then by shortness.

        Args:
            name: An image name or path from a label file, with or without a prefix such as "gt_".
            label_path: The path of that label file.
            is_exact: If False and no stem matches, leading zeros and the changes that Label
                Studio makes to an uploaded file's name are disregarded.

        Returns:
            The index of the best path, or None if no path matches.

        Raises:
            TextdetError: The two best paths rank equally.
        """
        stem = _get_stem(name)
        keys = [("stem", get_image_key(name)), ("stem", stem)]
        if stem != split_path(name)[-1]:  # With an image suffix, the prefix is part of the name.
            keys.reverse()
        if not is_exact:
            keys += [("loose", _get_loose_key(key)) for key in (stem, _UPLOAD_PREFIX.sub("", stem))]
        key = next((key for key in keys if key in self._paths), None)
        if key is None:
            return None
        if len(self._paths[key]) == 1:
            return next(iter(self._paths[key]))
        if key not in self._groups:
            self._groups[key] = _CandidateGroup(self._paths[key])
        return self._groups[key].find_best_index(name, label_path)
