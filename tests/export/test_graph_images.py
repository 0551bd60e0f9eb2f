import numpy as np
import pytest
from support.export import encode_with_orientation
from support.helpers import render_sign

from tf_textdet import load_image


@pytest.mark.slow
@pytest.mark.parametrize("orientation", range(1, 9))
def test_decode_oriented_image_matches_load_image(orientation):
    from tf_textdet.export.graph_images import decode_oriented_image

    encoded = encode_with_orientation(render_sign()[0], orientation=orientation)
    actual = decode_oriented_image(encoded).numpy().astype(int)
    assert np.abs(actual - load_image(encoded)).max() <= 2
