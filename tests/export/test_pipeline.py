from dataclasses import replace

import pytest
from support.export import COHESION_PRESET, create_verification_directory
from support.helpers import (
    assert_single_line_error,
    make_import_blocker,
    run_textdet,
    start_python,
    wait_for_process,
)

from tf_textdet import TextdetError
from tf_textdet.export import export


@pytest.mark.parametrize(
    ("format", "filename", "options", "message"),
    [
        ("coreml", "model", {}, "unknown format coreml"),
        ("tflite", "model", {"size": (10, 64)}, "from 32 to 4096, not 10x64"),
        ("saved-model", "model", {"size": (64, 64)}, "`size` applies to TFLite and ONNX"),
        ("onnx", "model", {"calibrate": "images"}, "`calibrate` applies to tflite-int8"),
        ("weights", "model.bin", {}, "must end in .safetensors"),
        ("onnx", "model.safetensors", {}, "must end in .safetensors"),
        ("onnx", ".", {}, "is a directory, but onnx needs a file"),
    ],
)
def test_export_rejects_invalid_option(format, filename, options, message, tmp_path):
    with pytest.raises(TextdetError, match=message):
        export(COHESION_PRESET, format, tmp_path / filename, **options)


def test_export_command_reports_invalid_size(tmp_path):
    result = run_textdet("export", COHESION_PRESET, "--size", "10x64", "--out", tmp_path / "model")
    assert_single_line_error(result, "--size", "from 32 to")


def test_export_command_rejects_source_that_is_no_checkpoint(tmp_path):
    (tmp_path / "model.tflite").touch()
    result = run_textdet("export", tmp_path / "model.tflite", "--out", tmp_path / "output")
    assert_single_line_error(result, "model.tflite", "or a preset")


@pytest.mark.slow
def test_missing_framework_error_gives_install_command(tmp_path):
    source = make_import_blocker("keras", "tensorflow") + "from tf_textdet.cli import main; main()"
    process = start_python("-c", source, "export", COHESION_PRESET, "--out", tmp_path / "m.tflite")
    output = wait_for_process(process, 1)
    assert len(output.splitlines()) == 1
    assert 'pip install ".[train]"' in output


@pytest.mark.slow
def test_failed_verification_keeps_existing_file(tmp_path, tmp_path_factory, monkeypatch):
    from tf_textdet.export import pipeline

    convert_checkpoint = pipeline.convert_checkpoint

    def convert_with_wrong_bias(checkpoint, *arguments):
        weights = checkpoint.weights | {"maps/bias": checkpoint.weights["maps/bias"] - 6}
        convert_checkpoint(replace(checkpoint, weights=weights), *arguments)

    monkeypatch.setattr(pipeline, "convert_checkpoint", convert_with_wrong_bias)
    path = tmp_path / "model.safetensors"
    path.write_text("previous content")
    options = "--out", path, "--check-on", create_verification_directory(tmp_path_factory)

    result = run_textdet("export", COHESION_PRESET, "--format", "weights", *options)

    assert_single_line_error(result, "differs")
    assert path.read_text() == "previous content"
    assert list(tmp_path.iterdir()) == [path]
