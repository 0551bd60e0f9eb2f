import json

import numpy as np
import pytest
from support.export import METHOD_PRESETS, SCRIPTS_DIRECTORY, run_script
from support.helpers import compute_f_score

from tf_textdet import Detector, load_image
from tf_textdet.methods import get_decoder
from tf_textdet.presets import get_preset_path

FIXTURE_DIRECTORY = SCRIPTS_DIRECTORY / "fixture"
UPDATE_HINT = "run python export/make_fixture.py"


def load_fixture(directory):
    """Return the content of expected.json, and the dequantized output tensors."""
    expected = json.loads((directory / "expected.json").read_text())
    outputs = {}
    for name, details in expected["tensors"].items():
        values = np.fromfile(directory / f"{name}.bin", np.uint8).reshape(details["shape"])[0]
        scale = np.float32(details["scale"])
        outputs[name] = (values.astype(np.float32) - details["zero_point"]) * scale
    return expected, outputs


def assert_fixture_matches_preset(directory, preset):
    expected, outputs = load_fixture(directory / preset)
    detector = Detector(preset)
    actual = detector.runtime(load_image(directory / "image.png"), 0)
    assert expected["settings"] == json.loads(detector.settings.to_json()), UPDATE_HINT
    for name, details in expected["tensors"].items():
        assert np.abs(outputs[name] - actual[name]).mean() < details["scale"], UPDATE_HINT


@pytest.mark.parametrize("preset", METHOD_PRESETS)
def test_fixture_tensors_match_preset(preset):
    assert_fixture_matches_preset(FIXTURE_DIRECTORY, preset)


@pytest.mark.parametrize("preset", METHOD_PRESETS)
def test_fixture_tensors_decode_to_expected_polygons(preset):
    expected, outputs = load_fixture(FIXTURE_DIRECTORY / preset)
    settings = expected["settings"]
    decode = get_decoder(settings["method"])
    polygons = decode(outputs, (256, 256), settings["min_score"], **settings["decode"]).polygons
    assert compute_f_score([word["polygon"] for word in expected["detections"]], polygons) == 1


@pytest.mark.slow
def test_make_fixture_writes_fixture_for_given_model(tmp_path):
    preset = METHOD_PRESETS[0]
    run_script("make_fixture.py", get_preset_path(preset, ".tflite"), "--out", tmp_path)
    assert_fixture_matches_preset(tmp_path, preset)
