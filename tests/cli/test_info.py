import json

from support.helpers import assert_single_line_error, run_textdet

from tf_textdet import Detector
from tf_textdet.presets import get_preset_path


def test_info_prints_stored_settings_as_json():
    path = get_preset_path("regression-mobile", ".tflite")
    assert json.loads(run_textdet("info", path, "--json").stdout) == {
        "model": str(path),
        "runtime": "litert",
        "file_bytes": len(path.read_bytes()),
        "fixed_size_wh": None,
        "settings": json.loads(Detector(path).settings.to_json()),
    }


def test_info_prints_one_line_per_setting(detector):
    lines = run_textdet("info").stdout.splitlines()
    assert "method: cohesion" in lines
    assert f"decode.skeleton_threshold: {detector.settings.decode['skeleton_threshold']}" in lines


def test_info_rejects_other_file(tmp_path):
    (tmp_path / "notes.txt").write_text("not a model")
    assert_single_line_error(run_textdet("info", tmp_path / "notes.txt"), "not a TFLite")
