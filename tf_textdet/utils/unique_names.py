"""Collision-free output file names."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count


def iterate_numbered_names(name: str) -> Iterator[str]:
    """Yield the candidates for a unique name: `name`, `name`-2, `name`-3 and so on."""
    yield name
    for number in count(2):
        yield f"{name}-{number}"


def make_unique_stems(names: Sequence[str]) -> list[str]:
    """Return one stem per file name, unique under case-insensitive comparison.

    A name whose stem collides keeps its suffix, and is numbered if it still collides.
    """
    stems = [os.path.splitext(name)[0] for name in names]
    stem_counts = Counter(stem.casefold() for stem in stems)
    used_stems = {stem for stem in stem_counts if stem_counts[stem] == 1}
    unique_stems = []
    candidates: dict[str, Iterator[str]] = {}  # Resumed for each repeat, to stay linear in time.
    for name, stem in zip(names, stems, strict=True):
        if stem_counts[stem.casefold()] > 1:
            numbered_names = candidates.setdefault(name, iterate_numbered_names(name))
            stem = next(option for option in numbered_names if option.casefold() not in used_stems)
            used_stems.add(stem.casefold())
        unique_stems.append(stem)
    return unique_stems
