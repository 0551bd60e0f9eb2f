import numpy as np
import pytest

from tf_textdet import Detections
from tf_textdet.geometry.polygons import create_box
from tf_textdet.inference.scale_merging import merge_preferring_coarse, merge_preferring_fine

COARSE_BOX = [0, 0, 300, 100]


def create_detections(boxes):
    return Detections([create_box(*box) for box in boxes], np.ones(len(boxes)), 400, 400)


@pytest.mark.parametrize("merge", [merge_preferring_coarse, merge_preferring_fine])
@pytest.mark.parametrize("line_width", [100, 300])
def test_coarse_detection_never_replaces_several_lines(merge, line_width):
    lines = [[0, top, line_width, top + 25] for top in (0, 37, 75)]
    merged = merge(create_detections([COARSE_BOX]), create_detections(lines))
    assert merged.boxes.tolist() == lines


def test_preferred_coarse_word_replaces_only_its_fragments():
    fragments = [[0, 5, 90, 95], [120, 0, 300, 80], [95, 10, 115, 25]]
    other_word = [0, 200, 60, 220]
    fine = create_detections([*fragments, other_word])
    merged = merge_preferring_coarse(create_detections([COARSE_BOX]), fine)
    assert merged.boxes.tolist() == [COARSE_BOX, other_word]


def test_preferred_fine_words_replace_only_the_coarse_word_that_they_cover():
    words = [[0, 0, 140, 100], [160, 0, 300, 100]]
    other_word = [0, 200, 60, 220]
    coarse = create_detections([COARSE_BOX, other_word])
    merged = merge_preferring_fine(coarse, create_detections(words))
    assert merged.boxes.tolist() == [*words, other_word]
