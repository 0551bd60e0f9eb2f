import numpy as np
import pytest

from tf_textdet.training.config import parse_config

pytestmark = pytest.mark.slow

METHOD_SECTIONS = {
    "cohesion": {"name": "cohesion"},
    "regression": {"name": "regression", "skeleton_weight": 1},
}
FIRST_RELEASE_PARAMETER_COUNTS = {"cohesion": 1_370_597, "regression": 1_711_080}


def build_network(method, **options):
    from tf_textdet.training.model import build_model

    config = parse_config({"method": METHOD_SECTIONS[method] | options}, "test")
    return build_model(config, imagenet=False)


@pytest.fixture(scope="module", params=METHOD_SECTIONS)
def default_model(request):
    return build_network(request.param)


def test_config_without_blocks_keeps_parameter_count(default_model):
    assert default_model.count_params() == FIRST_RELEASE_PARAMETER_COUNTS[default_model.name]


def test_added_blocks_start_as_identity(default_model):
    from tf_textdet.training.model import get_weights, set_weights

    deeper_model = build_network(default_model.name, blocks=[2, 1, 1])
    pixels = np.random.default_rng(0).uniform(0, 255, (2, 64, 64, 3))

    missing_weight_names = set_weights(deeper_model, get_weights(default_model))

    missing_prefixes = {name.split(".")[0] for name in missing_weight_names}
    assert missing_prefixes == {"pyramid16", "pyramid8", "pyramid4"}
    expected = default_model(pixels, training=True)["maps"].numpy()
    assert expected.std() > 0.1
    np.testing.assert_allclose(deeper_model(pixels, training=True)["maps"], expected, 0, 1e-4)
