from unittest.mock import Mock

import numpy as np
import pytest

pytestmark = pytest.mark.slow


def test_subpixel_output_is_same_for_static_and_dynamic_shapes():
    from tf_textdet.layers import SubPixel

    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(1, 4, 6, 5))
    weights = [rng.normal(size=(1, 1, 5, 12)), rng.normal(size=3)]
    outputs = []
    for input_shape in (None, None, None, 5), inputs.shape:
        layer = SubPixel(3, bias=0.0)
        layer.build(input_shape)
        layer.set_weights(weights)
        outputs.append(layer(inputs).numpy())

    assert outputs[0] == pytest.approx(outputs[1], abs=1e-5)


def test_fused_batch_norm_matches_keras():
    import keras

    from tf_textdet.layers import BatchNorm

    inputs = np.random.default_rng(0).normal(3, 2, (8, 16, 16, 4))
    layer = BatchNorm(momentum=0.5)
    reference = keras.layers.BatchNormalization(momentum=0.5)
    expected = reference(inputs, training=True).numpy()

    assert layer(inputs, training=True).numpy() == pytest.approx(expected, abs=1e-4)
    assert np.array(layer.get_weights()) == pytest.approx(np.array(reference.get_weights()), 1e-3)


@pytest.mark.parametrize("height", [9, 12])
@pytest.mark.parametrize(("stride", "padding"), [(1, "same"), (2, "valid")])
@pytest.mark.parametrize("kernel_size", [3, 5])
def test_custom_depthwise_gradients_match_keras(kernel_size, stride, padding, height, monkeypatch):
    import keras
    import tensorflow as tf

    from tf_textdet.layers import depthwise

    monkeypatch.setattr(depthwise, "_may_run_on_onednn", lambda: True)
    inputs = tf.constant(np.random.default_rng(0).normal(size=(2, height, 14, 8)), tf.float32)
    options = {"use_bias": False, "depthwise_initializer": keras.initializers.RandomNormal(seed=0)}
    results = []
    for layer_class in depthwise.Depthwise, keras.layers.DepthwiseConv2D:
        layer = layer_class(kernel_size, stride, padding, **options)
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            loss = tf.reduce_sum(layer(inputs, training=True) ** 2)
        gradients = tape.gradient(loss, [inputs, layer.kernel])
        results.append(np.concatenate([np.ravel(value) for value in (loss, *gradients)]))

    assert results[0] == pytest.approx(results[1], 1e-4, 1e-5)


@pytest.mark.parametrize(("onednn_setting", "expected_call_count"), [("0", 0), ("1", 1)])
def test_custom_depthwise_gradients_require_onednn(
    onednn_setting, expected_call_count, monkeypatch
):
    from tf_textdet.layers import depthwise

    convolve = Mock(wraps=depthwise._convolve_with_custom_gradients)
    monkeypatch.setattr(depthwise, "_convolve_with_custom_gradients", convolve)
    monkeypatch.setattr("tensorflow.config.get_visible_devices", lambda device_type=None: [])
    layer = depthwise.Depthwise(3, use_bias=False)
    inputs = np.ones((2, 4, 4, 1), np.float32)
    layer(inputs)  # TensorFlow reads the variable once, so let it do so before the change.
    monkeypatch.setenv("TF_ENABLE_ONEDNN_OPTS", onednn_setting)

    layer(inputs, training=True)

    assert convolve.call_count == expected_call_count
