"""Arguments of `textdet train`. tests/training has the runs."""

import pytest
from support.helpers import (
    assert_single_line_error,
    run_textdet,
)
from support.training import make_train_arguments


@pytest.mark.parametrize(
    ("config_text", "expected_message"),
    [
        ("method: {name: cohesion}\ntrain: {stpes: 3}", "unknown key train.stpes"),
        ("method: {name: cohesion, bta: 3}", "unknown key method.bta"),
        ("method: {name: other}", "unknown method"),
        ("method: {name: cohesion}\ntrain: {batch: 0}", "train.batch"),
        ("method: {name: cohesion}\nmodel: {widths: [8, 8, 8, 8, 8, 8]}", "imagenet=false"),
        ("method: [", "cannot read"),
        ("!!python/object/apply:os.getcwd []", "cannot read"),
        ("train: {}", "--from"),
        (None, "no such config"),
    ],
)
def test_invalid_config_is_single_line_error(tmp_path, config_text, expected_message):
    path = tmp_path / "invalid.yaml"
    if config_text:
        path.write_text(config_text)
    result = run_textdet("train", path, "--data", tmp_path, "--out", tmp_path / "run")
    assert_single_line_error(result, "invalid.yaml", expected_message)


def test_malformed_override_is_single_line_error(tmp_path):
    result = run_textdet(*make_train_arguments(tmp_path, tmp_path, "batch=8"))
    assert_single_line_error(result, "--set batch=8", "section.key=value")


def test_unlabeled_directory_without_images_is_single_line_error(tiny_dataset, tmp_path):
    result = run_textdet(*make_train_arguments(tiny_dataset, tmp_path), "--unlabeled", tmp_path)
    assert_single_line_error(result, tmp_path, "contains images")
