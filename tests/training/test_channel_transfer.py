import numpy as np
import pytest

from tf_textdet.errors import TextdetError

pytestmark = pytest.mark.slow

PIXELS = np.random.default_rng(0).normal(size=(1, 8, 8, 3)).astype(np.float32)


def build_network(width, lateral_width=None):
    """Build a network with a residual block, upsampling and a concatenation.

    With `lateral_width`, the stem has that width and a convolution projects it to `width`.
    """
    from keras import Input, Model, layers

    from tf_textdet.layers.subpixel import SubPixel

    pixels = Input((None, None, 3))
    x = layers.Conv2D(lateral_width or width, 1, name="stem")(pixels)
    x = layers.ReLU()(layers.BatchNormalization(name="norm")(x))
    residual = layers.DepthwiseConv2D(3, padding="same", name="depthwise")(x)
    residual = layers.Conv2D(width, 1, name="projection")(residual)
    lateral = layers.Conv2D(width, 1, name="lateral")(x) if lateral_width else x
    x = layers.Add()([lateral, residual])
    first = layers.ReLU()(SubPixel(width + 1, 0.0, name="first")(x))
    second = layers.ReLU()(SubPixel(width + 3, 0.0, name="second")(x))
    x = layers.Concatenate()([first, second])
    return Model(pixels, layers.Conv2D(2, 3, name="output")(x))


def sample_weights(model):
    from tf_textdet.training.model import get_weights

    rng = np.random.default_rng(0)
    weights = {name: rng.normal(size=value.shape) for name, value in get_weights(model).items()}
    weights["norm/moving_variance"] **= 2
    return weights


def transfer_weights(source_model, source_weights, model):
    """Load both models, and return the resized weights."""
    from tf_textdet.training.channel_transfer import resize_channels
    from tf_textdet.training.model import set_weights

    resized_weights = resize_channels(model, source_weights)
    assert set_weights(source_model, source_weights) == []
    assert set_weights(model, resized_weights) == []
    return resized_weights


def test_widening_preserves_function():
    narrow_model = build_network(4)
    wide_model = build_network(11)
    transfer_weights(narrow_model, sample_weights(narrow_model), wide_model)
    assert np.allclose(wide_model(PIXELS), narrow_model(PIXELS), rtol=1e-4, atol=1e-2)


def test_copies_of_a_channel_are_read_with_different_weights():
    narrow_model = build_network(4)
    weights = transfer_weights(narrow_model, sample_weights(narrow_model), build_network(8))
    assert weights["norm/gamma"][0] == weights["norm/gamma"][1]
    assert (weights["first/kernel"][:, :, 0] != weights["first/kernel"][:, :, 1]).all()


def test_pruning_keeps_channels_with_highest_gain_times_reader_norm():
    wide_model = build_network(6)
    weights = sample_weights(wide_model)
    weights["norm/gamma"] = np.array([0.01, -3, 9, 2, 0.02, 4])
    for name in "projection", "first", "second":
        weights[f"{name}/kernel"][:, :, 2] *= 1e-3  # Channel 2 has a high gain, but is not read.
    pruned_weights = transfer_weights(wide_model, weights, build_network(3))
    assert pruned_weights["norm/gamma"].tolist() == [-3, 2, 4]
    assert np.allclose(pruned_weights["stem/kernel"], weights["stem/kernel"][..., [1, 3, 5]])


def test_sum_of_tensors_with_different_source_widths_is_rejected():
    from tf_textdet.training.channel_transfer import resize_channels

    source_weights = sample_weights(build_network(4, lateral_width=6))
    with pytest.raises(TextdetError, match="projection has 4 channels"):
        resize_channels(build_network(8), source_weights)
