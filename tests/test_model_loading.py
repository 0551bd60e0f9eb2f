import pytest

from tf_textdet import TextdetError
from tf_textdet.model_loading import load_runtime
from tf_textdet.presets import DEFAULT_PRESET, get_preset_path


def test_missing_model_error_lists_presets(tmp_path):
    with pytest.raises(TextdetError, match=f"no such model.*{DEFAULT_PRESET}"):
        load_runtime(tmp_path / "missing.tflite")


def test_unknown_file_format_is_rejected(tmp_path):
    (tmp_path / "model.tflite").write_text("text")
    with pytest.raises(TextdetError, match="not a TFLite, ONNX or checkpoint file"):
        load_runtime(tmp_path / "model.tflite")


def test_format_is_identified_by_content(detector, tmp_path):
    (tmp_path / "model.bin").write_bytes(get_preset_path(DEFAULT_PRESET, ".tflite").read_bytes())
    assert load_runtime(tmp_path / "model.bin").settings == detector.settings
