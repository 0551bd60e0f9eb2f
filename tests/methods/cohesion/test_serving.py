import numpy as np
import pytest
from support.cohesion_maps import SPLIT_WORD_SHAPE_HW, create_split_word_maps

from tf_textdet.methods.cohesion.decode import decode_outputs
from tf_textdet.methods.cohesion.serving import decode_response, encode_response

pytestmark = pytest.mark.slow

THRESHOLDS = {"skeleton_threshold": 0.3, "direction_threshold": 0.5, "faint_threshold": 0.07}


@pytest.mark.parametrize(("fragment_score", "expected_word_count"), [(0.6, 1), (0.85, 2)])
def test_response_does_not_round_across_skeleton_threshold(fragment_score, expected_word_count):
    maps = create_split_word_maps(fragment_score, bridge_score=0.2999)
    expected = decode_outputs({"maps": maps}, SPLIT_WORD_SHAPE_HW, 0.5, **THRESHOLDS)

    tensors = encode_response(maps, **THRESHOLDS)
    response = {key: np.array(tensor.numpy()) for key, tensor in tensors.items()}
    actual = decode_response(response, SPLIT_WORD_SHAPE_HW, 0.5, **THRESHOLDS)

    assert len(actual) == expected_word_count
    np.testing.assert_equal(actual.polygons, expected.polygons)
