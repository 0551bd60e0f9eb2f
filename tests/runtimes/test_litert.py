import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter
from support.helpers import render_sign

from tf_textdet import Detector, load_image
from tf_textdet.presets import PRESETS, get_preset_path


@pytest.fixture(scope="module")
def pixels():
    return np.ascontiguousarray(load_image(render_sign()[0])[:256])


@pytest.mark.parametrize("preset", PRESETS)
def test_outputs_equal_those_of_unpatched_interpreter(preset, pixels):
    runner = Interpreter(str(get_preset_path(preset, ".tflite"))).get_signature_runner()
    actual = Detector(preset).runtime(pixels, 0)
    for name, (quantized,) in runner(pixels=pixels[None]).items():
        scale, zero_point = runner.get_output_details()[name]["quantization"]
        assert np.array_equal(actual[name], (quantized.astype(np.float32) - zero_point) * scale)


def test_outputs_are_unchanged_after_cache_eviction(pixels):
    runtime = Detector().runtime
    expected = runtime(pixels, 0)
    for height in 32, 64, 96, 128:
        runtime(pixels[:height], 0)
    np.testing.assert_equal(runtime(pixels, 0), expected)
