"""Importing the package and detecting leave the calling process's state unchanged."""

import json
from pathlib import Path

import pillow_heif
import pytest
from support.helpers import render_sign, start_python, wait_for_process

SCRIPT_PATH = Path(__file__).parent / "support/observe_side_effects.py"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    directory = tmp_path_factory.mktemp("side_effects")
    image, _ = render_sign()
    image_paths = [directory / f"sign.{suffix}" for suffix in ("jpg", "png", "tif", "webp", "gif")]
    for path in image_paths:
        image.save(path)
    image_paths.append(directory / "sign.heic")
    pillow_heif.from_pillow(image).save(image_paths[-1])

    wait_for_process(start_python(SCRIPT_PATH, directory / "report.json", *image_paths))

    report = json.loads((directory / "report.json").read_text())
    assert report["word_counts"] == [3] * len(image_paths)
    return report


def test_pillow_globals_are_unchanged(report):
    assert report["assigned_pillow_names"] == []
    assert report["is_pillow_state_unchanged"]


def test_descriptors_are_not_redirected(report):
    assert report["dup2_call_count"] == 0
    assert report["are_descriptors_unchanged"]


def test_nothing_is_printed_through_python(report):
    assert report["python_output"] == ""
