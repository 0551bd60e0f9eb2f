import inspect

import numpy as np
import pytest
from support.helpers import create_training_sample

from tf_textdet.geometry.polygons import create_box, rotate_points
from tf_textdet.methods import METHODS, get_config_class
from tf_textdet.methods.cohesion import decode as cohesion_decode
from tf_textdet.methods.cohesion import targets as cohesion_targets
from tf_textdet.methods.cohesion.config import CohesionConfig
from tf_textdet.methods.regression import decode as regression_decode
from tf_textdet.methods.regression import targets as regression_targets
from tf_textdet.methods.regression.config import CELLS_OUTPUT, RegressionConfig
from tf_textdet.training.config import CONFIG_DIRECTORY, load_config


@pytest.fixture(scope="module")
def sample():
    rotated_box = rotate_points(create_box(60, 130, 300, 190), 0.3)
    return create_training_sample([create_box(20, 20, 120, 44), rotated_box])


@pytest.mark.parametrize("name", sorted(path.stem for path in CONFIG_DIRECTORY.glob("*.yaml")))
def test_shipped_config_loads(name):
    config = load_config(name, initial_config=load_config("cohesion-mobile"))
    assert name.startswith((config.method.name, "fine-tune"))


@pytest.mark.parametrize("method", METHODS)
def test_every_field_has_description(method):
    fields = get_config_class(method).model_fields
    assert [name for name, field in fields.items() if not field.description] == []


@pytest.mark.parametrize(
    ("config", "decode", "expected_options"),
    [
        (
            CohesionConfig(),
            cohesion_decode.decode_outputs,
            {"skeleton_threshold": 0.5, "direction_threshold": 0.35},
        ),
        (RegressionConfig(), regression_decode.merge_candidates, {"iou": 0.3, "inside": 0.6}),
    ],
    ids=["cohesion", "regression"],
)
def test_config_and_decoder_keep_released_defaults(config, decode, expected_options):
    parameters = inspect.signature(decode).parameters
    assert config.get_decode_options() == expected_options
    assert {name: parameters[name].default for name in expected_options} == expected_options


@pytest.mark.parametrize(
    ("config", "build_targets"),
    [
        (CohesionConfig(), cohesion_targets.build_targets),
        (RegressionConfig(), regression_targets.build_targets),
    ],
    ids=["cohesion", "regression"],
)
def test_config_and_target_builder_share_defaults(config, build_targets, sample):
    (targets,) = config.build_targets(sample).values()
    np.testing.assert_array_equal(targets, build_targets(sample))


@pytest.mark.parametrize(
    "options",
    [{}, {"beta": 0.2}, {"alpha": 5}, {"shorten": 0.8}, {"self_adjust": True}, {"gap_weight": 1}],
    ids=str,
)
def test_auxiliary_keys_configure_cohesion_maps(options, sample):
    auxiliary_options = {f"auxiliary_{key}": value for key, value in options.items()}

    maps = RegressionConfig(skeleton_weight=1, **auxiliary_options).build_targets(sample)["maps"]

    np.testing.assert_array_equal(maps, CohesionConfig(**options).build_targets(sample)["maps"])


@pytest.mark.slow
def test_accuracy_weight_follows_schedule():
    config = RegressionConfig(accuracy_weight=(0.01, 1), accuracy_from=0.6)

    weights = [config.loss(progress)[CELLS_OUTPUT].weights[2] for progress in (0, 0.59, 0.6)]

    assert config.loss_change_fractions == (0.6,)
    assert weights == [0.01, 0.01, 1]
