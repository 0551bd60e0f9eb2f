import importlib
import math

import numpy as np
import pytest
from support.helpers import create_arc_polygon, create_training_sample

from tf_textdet.geometry.polygons import create_box
from tf_textdet.methods.regression.targets import WEIGHT, build_targets

pytestmark = pytest.mark.slow

POLYGON_LOSS_NAMES = ["QualityFocalLoss", "CyclicSmoothL1", "SweptAreaLoss", "InstanceAccuracyLoss"]
LOSS_NAMES = ["FocalLoss", *POLYGON_LOSS_NAMES]
WORD = create_arc_polygon((0, 2), 4, 2, -70, 70, 8)
SQUARE = create_box(0, 0, 4, 4)
CELL_COUNT = 20
POSITIVE_INDEX = 3


def import_losses():
    return importlib.import_module("tf_textdet.methods.regression.losses")


def create_loss(name, **options):
    return getattr(import_losses(), name)(**options)


def create_batch(target, prediction, logit=0.0):
    """Create one positive cell whose weight equals the normalizer, among confident negatives."""
    y_true = np.zeros((1, CELL_COUNT, 2 + target.size), np.float32)
    y_true[..., WEIGHT] = 1
    y_true[0, POSITIVE_INDEX] = [1, import_losses().MIN_NORMALIZER, *target.ravel()]
    y_pred = np.full((1, CELL_COUNT, 1 + target.size), -30, np.float32)
    y_pred[0, POSITIVE_INDEX] = [logit, *prediction.ravel()]
    return y_true, y_pred


def compute_gradient(loss, y_true, y_pred):
    import tensorflow as tf

    y_pred = tf.constant(y_pred)
    with tf.GradientTape() as tape:
        tape.watch(y_pred)
        value = loss(y_true, y_pred)
    return tf.convert_to_tensor(tape.gradient(value, y_pred)).numpy()


@pytest.mark.parametrize("name", POLYGON_LOSS_NAMES)
def test_loss_is_independent_of_starting_vertex(name):
    loss = create_loss(name)
    prediction = WORD + np.random.default_rng(0).normal(0, 0.15, WORD.shape)

    values = [
        float(loss(*create_batch(np.roll(WORD, start, 0), prediction))) for start in range(16)
    ]

    assert values[0] > 0
    assert values == pytest.approx([values[0]] * 16, 1e-4)


@pytest.mark.parametrize(
    ("name", "options", "prediction", "expected"),
    [
        ("CyclicSmoothL1", {}, np.roll(SQUARE, 1, 0) + (0.5, -1.5), 4 * (0.125 + 1)),
        ("CyclicSmoothL1", {"cyclic": False}, np.roll(SQUARE, 1, 0), 4 * 3.5),
        ("FocalLoss", {}, SQUARE, 0.25 * 0.25 * math.log(2)),
        ("QualityFocalLoss", {}, SQUARE, 0.25 * math.log(2)),
        ("SweptAreaLoss", {}, SQUARE + (1, 0), 1 - math.exp(-8 / 16)),
        ("InstanceAccuracyLoss", {}, SQUARE + (0.5, 0), 0.7**2 * 2 / 8),
        ("InstanceAccuracyLoss", {}, SQUARE + (3, 0), 0),  # The IoU is below 0.5.
    ],
)
def test_loss_matches_analytic_value(name, options, prediction, expected):
    value = create_loss(name, **options)(*create_batch(SQUARE, prediction))
    assert float(value) == pytest.approx(expected, 0.01)


def test_focal_loss_of_negative_matches_analytic_value():
    y_true = np.array([[[0, 1, 0, 0]]], np.float32)
    y_pred = np.array([[[math.log(4), 0, 0]]])
    expected = -0.75 * 0.8**2 * math.log(0.2) / import_losses().MIN_NORMALIZER
    assert float(create_loss("FocalLoss")(y_true, y_pred)) == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize("name", LOSS_NAMES)
def test_gradient_matches_finite_differences(name):
    loss = create_loss(name)
    rng = np.random.default_rng(1)
    y_true, y_pred = create_batch(WORD, WORD + rng.normal(0, 0.2, WORD.shape), logit=-1)
    perturbed = np.s_[0, POSITIVE_INDEX, slice(0, 1) if "Focal" in name else slice(1, None)]

    gradient = compute_gradient(loss, y_true, y_pred)

    for _ in range(3):
        step = np.zeros_like(y_pred)
        step[perturbed] = rng.normal(0, 2e-3, step[perturbed].shape)
        difference = float(loss(y_true, y_pred + step) - loss(y_true, y_pred - step)) / 2
        assert difference != 0
        assert (gradient * step).sum() == pytest.approx(difference, 0.08)


def test_accuracy_loss_converges_under_gradient_descent():
    loss = create_loss("InstanceAccuracyLoss", candidates=1)
    y_true, y_pred = create_batch(WORD, WORD + 0.3)
    initial_value = float(loss(y_true, y_pred))

    for _ in range(25):
        y_pred -= 1.5 * compute_gradient(loss, y_true, y_pred)

    assert 0 < float(loss(y_true, y_pred)) < initial_value / 3


@pytest.fixture(scope="module")
def batch_without_text():
    y_true = build_targets(create_training_sample([], (64, 64)))[None]
    return y_true, np.zeros((1, y_true.shape[1], 33), np.float32)


@pytest.mark.parametrize("name", LOSS_NAMES)
def test_only_score_losses_are_positive_without_text(name, batch_without_text):
    assert (float(create_loss(name)(*batch_without_text)) > 0) == ("Focal" in name)


@pytest.mark.parametrize("name", LOSS_NAMES)
def test_gradient_is_finite_without_text(name, batch_without_text):
    assert np.isfinite(compute_gradient(create_loss(name), *batch_without_text)).all()
