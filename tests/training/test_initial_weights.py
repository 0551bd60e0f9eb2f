import logging

import numpy as np
import pytest
from support.helpers import render_sign

from tf_textdet.errors import TextdetError
from tf_textdet.training.checkpoint import Checkpoint, load_checkpoint
from tf_textdet.training.config import load_config

pytestmark = pytest.mark.slow


def initialize_model(config, checkpoint):
    from tf_textdet.training.initial_weights import load_initial_weights
    from tf_textdet.training.model import build_model

    model = build_model(config, imagenet=False)
    load_initial_weights(model, config, checkpoint)
    return model


def test_base_config_computes_same_maps_as_mobile_preset(caplog):
    caplog.set_level(logging.INFO, "tf_textdet")
    checkpoint = load_checkpoint("cohesion-mobile")
    narrow_model = initialize_model(checkpoint.config, checkpoint)
    wide_model = initialize_model(load_config("cohesion-base"), checkpoint)
    pixels = np.asarray(render_sign()[0], np.float32)[None, :96, :160]
    assert wide_model.count_params() > 2 * narrow_model.count_params()
    assert np.allclose(wide_model(pixels)["maps"], narrow_model(pixels)["maps"], atol=0.01)
    loaded_count = sum(
        wide.shape == narrow.shape
        for wide, narrow in zip(wide_model.weights, narrow_model.weights, strict=True)
    )
    resized_count = len(wide_model.weights) - loaded_count
    assert f"{loaded_count} loaded, {resized_count} resized, 0 left random" in caplog.text


def test_paper_decoder_is_resized_and_layers_absent_from_checkpoint_stay_random(caplog):
    from tf_textdet.training.model import build_model, get_weights

    caplog.set_level(logging.INFO, "tf_textdet")
    overrides = ["method.decoder=paper", "method.channels=[8, 8, 8, 8, 8]"]
    source_config = load_config("cohesion-nano", overrides)
    weights = get_weights(build_model(source_config))
    del weights["maps/kernel"], weights["maps/bias"]
    checkpoint = Checkpoint(source_config, source_config.settings(), weights)
    initialize_model(load_config("cohesion-base", overrides), checkpoint)
    assert "resized, 2 left random" in caplog.text


def test_checkpoint_of_another_backbone_is_rejected():
    config = load_config("cohesion-mobile", ["model.backbone=resnet18", "method.blocks=[0, 0, 0]"])
    with pytest.raises(TextdetError, match=r"lacks \d+ of the \d+ weights for backbone=resnet18"):
        initialize_model(config, load_checkpoint("cohesion-mobile"))
