"""End-to-end word recall, which is fair to word and line detectors. See docs/benchmarks.md."""

import re
from collections.abc import Iterable

from tf_textdet.data.annotations import TextInstance
from tf_textdet.evaluation.matching import MatchCounts

MIN_WORD_LENGTH = 3  # In letters and digits, for end-to-end word recall.


def _normalize_text(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def count_recognized_words(words: Iterable[TextInstance], texts: Iterable[str]) -> MatchCounts:
    """Count the labeled `words` that occur in the recognized `texts` of the same image."""
    recognized = " ".join(map(_normalize_text, texts))
    expected = [_normalize_text(word.text) for word in words if not word.ignore]
    expected = [text for text in expected if len(text) >= MIN_WORD_LENGTH]
    return MatchCounts(len(expected), 0, sum(text in recognized for text in expected))
