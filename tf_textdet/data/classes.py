"""Selecting the classes of a dataset that are text."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tf_textdet.data.annotations import AnnotatedImage, TextInstance
from tf_textdet.errors import TextdetError
from tf_textdet.utils.logging import logger

ALL_CLASSES = "all"
_TEXT_CLASS_NAME = re.compile(
    r"((printed|handwritten|scene)[ _-]?)?(text([ _-]?(line|box|region))?|word)s?"
    r"|handwriting|handwritten"
)
_MAX_LISTED_CLASSES = 12


def _format_counts(counts: Counter[str]) -> str:
    listed = [f"{name} ({count})" for name, count in counts.most_common(_MAX_LISTED_CLASSES)]
    return ", ".join([*listed, "..."] if len(counts) > len(listed) else listed)


def _detect_text_classes(words: list[TextInstance]) -> set[str]:
    """Return the classes that are named like text or have a transcription."""
    return {
        word.class_name
        for word in words
        if word.text or _TEXT_CLASS_NAME.fullmatch(word.class_name.casefold())
    }


def _warn_of_class_transcriptions(words: list[TextInstance], path: Path) -> None:
    """Warn if LabelMe's labels mix a text class with what may be other classes."""
    counts = Counter(word.text for word in words if word.text == word.class_name)
    if counts and any(word.class_name == "text" and not word.text for word in words):
        logger.warning(
            f"{path}: the labels {_format_counts(counts)} are read as transcriptions; "
            'if they are other classes, select the class "text"'
        )


def select_text_classes(
    samples: list[AnnotatedImage], classes: Sequence[str] | None, path: Path
) -> None:
    """Remove the shapes that are not text from `samples`, in place, and log their classes.

    Args:
        samples: The dataset's labels. A shape without a class is always kept.
        classes: The text classes in any letter case, or `ALL_CLASSES`. By default they are the
            only class, or those that are named like text or have a transcription.
        path: The dataset's path, for messages.

    Raises:
        TextdetError: No class of the dataset is selected.
    """
    words = [
        word for sample in samples for word in sample.words if word.class_name and not word.ignore
    ]
    counts = Counter(word.class_name for word in words)
    requested = {name.casefold() for name in classes or ()}
    if not counts or ALL_CLASSES in requested:
        return
    text_classes = _detect_text_classes(words)
    if requested:
        selected = {name for name in counts if name.casefold() in requested}
        if not selected and text_classes == set(counts):  # `classes` is for another dataset.
            logger.warning(f"{path}: has none of the selected classes, and all its shapes are text")
            return
    elif len({name.casefold() for name in counts}) == 1:
        return
    else:
        selected = text_classes
        _warn_of_class_transcriptions(words, path)
    if not selected:
        raise TextdetError(
            f"{path}: has the classes {_format_counts(counts)}: "
            f"name those that are text with `classes`, or pass `classes` {ALL_CLASSES}"
        )
    excluded = Counter({name: count for name, count in counts.items() if name not in selected})
    if excluded:
        logger.warning(f"{path}: these classes are not read as text: {_format_counts(excluded)}")
        for sample in samples:
            sample.words = [word for word in sample.words if word.class_name not in excluded]
