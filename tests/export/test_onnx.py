import sys

import numpy as np
import pytest
from support.export import (
    COHESION_PRESET,
    METHOD_PRESETS,
    create_verification_directory,
    run_script,
)
from support.helpers import compute_f_score, render_sign

from tf_textdet import Detector, TextdetError, load_image
from tf_textdet.export import export

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=METHOD_PRESETS)
def onnx_path(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("onnx") / "model.onnx"
    if request.param == COHESION_PRESET:  # Also covers the script and the default verification.
        run_script("to_onnx.py", request.param, "--out", path)
    else:
        export(
            request.param, "onnx", path, check_on=create_verification_directory(tmp_path_factory)
        )
    return path


def test_onnx_export_detects_words(onnx_path):
    image, boxes = render_sign()
    assert compute_f_score(boxes, Detector(onnx_path)(image).polygons) == 1


def test_openvino_matches_onnx_runtime(onnx_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "openvino_telemetry", None)  # It would report the import.
    openvino = pytest.importorskip("openvino")
    pixels = load_image(render_sign()[0])[:256]
    model = openvino.Core().compile_model(onnx_path, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    outputs = model(pixels[None])
    for name, expected in Detector(onnx_path).runtime(pixels, 0).items():
        assert np.abs(outputs[name][0] - expected).max() < 0.01


def test_truncated_onnx_file_is_rejected(onnx_path, tmp_path):
    path = tmp_path / "truncated.onnx"
    path.write_bytes(onnx_path.read_bytes()[:9999])
    with pytest.raises(TextdetError, match="truncated or corrupt"):
        Detector(path)
