from line_metrics import count_recognized_words

from tf_textdet.data.annotations import TextInstance
from tf_textdet.evaluation.matching import MatchCounts
from tf_textdet.geometry.polygons import create_box


def test_word_recall_ignores_case_punctuation_and_short_words():
    words = [TextInstance(create_box(0, 0, 1, 1), text) for text in ("Joe's", "at", "CAFE")]
    assert count_recognized_words(words, ["EAT AT JOES"]) == MatchCounts(2, 0, 1, 0)
