import pytest
from support.helpers import assert_single_line_error, run_textdet

from tf_textdet.export.tflite_metadata import add_metadata
from tf_textdet.presets import DEFAULT_PRESET, get_preset_path


def set_future_version(content):
    return add_metadata(content, '{"format_version": 99}')


def rename_metadata(content):
    return content.replace(b"tf_textdet", b"other_name")


def truncate_content(content):
    return content[: len(content) // 2]


def remove_content(content):
    return b""


@pytest.mark.parametrize(
    ("suffix", "modify", "message"),
    [
        (".tflite", set_future_version, "newer than"),
        (".tflite", rename_metadata, "not a tf-textdet model"),
        (".tflite", truncate_content, "truncated or corrupt"),
        (".tflite", remove_content, "not a TFLite"),
        pytest.param(
            ".safetensors", truncate_content, "truncated or corrupt", marks=pytest.mark.slow
        ),
    ],
)
def test_invalid_model_error_names_file_and_cause(suffix, modify, message, tmp_path):
    path = tmp_path / f"invalid{suffix}"
    path.write_bytes(modify(get_preset_path(DEFAULT_PRESET, suffix).read_bytes()))
    assert_single_line_error(run_textdet("detect", "a.png", "--model", path), path.name, message)


def test_unknown_model_error_lists_presets():
    result = run_textdet("detect", "a.png", "--model", "unknown")
    assert_single_line_error(result, "unknown", DEFAULT_PRESET)
