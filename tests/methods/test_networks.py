"""The contract of every head. Each is paired with a different backbone, and built once."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pytest
from support.helpers import create_arc_polygon, create_training_sample

from tf_textdet.geometry.polygons import create_box
from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.methods.regression.levels import compute_map_sizes
from tf_textdet.training.config import load_config

pytestmark = pytest.mark.slow

# For each config: its backbone, and the format that it is exported to.
CASES = {
    "cohesion-mobile": ("resnet50", "onnx"),
    "cohesion-paper-totaltext": ("vgg16", "tflite-int8"),
    "regression-mobile": ("resnet18", "tflite-int8"),
    "regression-paper-icdar2015": ("mobilenetv4", "tflite-int8"),
}
# One word for each of the mobile regression network's levels.
WORDS = [
    create_arc_polygon((80, 60), 40, 12, -60, 60),
    create_box(9, 70, 150, 96),
    create_box(4, 100, 156, 158),
]


class Network(NamedTuple):
    config: Any
    model: Any
    pixels: np.ndarray
    targets: dict[str, np.ndarray]
    export_format: str


@pytest.fixture(scope="module")
def shallow_resnets():
    """Remove repeated blocks, which only add export time. test_imagenet.py checks the depths."""
    from tf_textdet.backbones import BACKBONES

    with pytest.MonkeyPatch.context() as patch:
        for name in "resnet18", "resnet50":
            build = partial(BACKBONES[name].build, depths=(2, 1, 1, 1))
            patch.setitem(BACKBONES, name, BACKBONES[name]._replace(build=build))
        yield


@pytest.fixture(scope="module", params=CASES)
def network(request, shallow_resnets):
    from tf_textdet.training.model import build_model

    backbone, export_format = CASES[request.param]
    overrides = [f"model.backbone={backbone}", "model.freeze_stride=0", "detect.size=64"]
    config = load_config(request.param, overrides)
    model = build_model(config, imagenet=False)
    model.compile("sgd", config.method.loss())
    height = max(config.method.min_side, 160)
    shape_hw = height, height + 32
    targets = config.method.build_targets(create_training_sample(WORDS, shape_hw))
    batched_targets = {name: array[None] for name, array in targets.items()}
    pixels = np.random.default_rng(0).integers(0, 256, (1, *shape_hw, 3), np.uint8)
    return Network(config, model, pixels, batched_targets, export_format)


def test_gradients_are_finite_and_reach_first_layer(network):
    import tensorflow as tf

    model = network.model
    with tf.GradientTape() as tape:
        outputs = model(network.pixels, training=True)
        loss = model.compute_loss(network.pixels, network.targets, outputs)

    gradients = tape.gradient(loss, model.trainable_weights)

    assert all(np.isfinite(gradient).all() for gradient in gradients)
    assert np.abs(gradients[0]).max() > 0


def test_saved_model_gives_same_loss(network, tmp_path):
    import keras

    network.model.save(tmp_path / "model.keras")
    loaded_model = keras.saving.load_model(tmp_path / "model.keras")

    expected, actual = (
        float(model.compute_loss(network.pixels, network.targets, model(network.pixels)))
        for model in (network.model, loaded_model)
    )
    assert actual == pytest.approx(expected, 1e-5)


def test_exported_model_matches_keras(network, tmp_path):
    from tf_textdet.export import export
    from tf_textdet.training.calibration import measure_activation_ranges
    from tf_textdet.training.checkpoint import Checkpoint
    from tf_textdet.training.model import build_inference_model, get_weights

    weights = get_weights(network.model)
    settings = network.config.settings()
    inference_model = build_inference_model(network.config, weights)
    ranges = measure_activation_ranges(inference_model, settings, [LazyImage(network.pixels[0])])
    Checkpoint(network.config, settings, weights, ranges).save(tmp_path / "best.safetensors")

    assert export(tmp_path, network.export_format, tmp_path / "exported").error < 0.03


def test_ssd_map_shapes_match_table_1():
    from tf_textdet.training.model import build_model

    model = build_model(
        load_config("regression-paper-totaltext"), imagenet=False, shape_hw=(512, 736)
    )

    shapes = [model.get_layer(f"offsets{level}").output.shape[1:] for level in range(7)]
    expected_sizes = zip([64, 32, 16, 8, 6, 4, 2], compute_map_sizes("paper", 736), strict=True)
    assert shapes == [(height, width, 32) for height, width in expected_sizes]
