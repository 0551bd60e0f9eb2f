"""A wheel that is built from the source distribution works outside the repository."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.helpers import (
    PROCESS_TIMEOUT_SECONDS,
    render_sign,
    start_python,
    wait_for_process,
)

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    """The unpacked wheel."""
    directory = tmp_path_factory.mktemp("wheel")
    wait_for_process(start_python("-m", "build", "--no-isolation", "--outdir", directory, ROOT))
    (wheel_path,) = directory.glob("*.whl")
    shutil.unpack_archive(wheel_path, directory / "site", "zip")
    return directory / "site"


def run_python(working_directory, *arguments):
    return subprocess.check_output(
        [sys.executable, *arguments],
        cwd=working_directory,
        text=True,
        timeout=PROCESS_TIMEOUT_SECONDS,
    )


@pytest.mark.parametrize("name", ["evaluation/report.html", "py.typed"])
def test_wheel_contains_data_file(site_directory, name):
    assert (site_directory / "tf_textdet" / name).is_file()


def test_wheel_gives_same_detections(site_directory, detector):
    image = render_sign()[0]
    image.save(site_directory / "sign.png")
    actual = json.loads(run_python(site_directory, "-m", "tf_textdet", "detect", "sign.png"))
    assert actual["detections"] == detector(image).to_dict()["detections"] != []


def test_wheel_uses_its_own_copy_of_configs(site_directory):
    source = "from tf_textdet.presets import CONFIG_DIRECTORY; print(CONFIG_DIRECTORY)"
    config_directory = Path(run_python(site_directory, "-c", source).strip())
    assert config_directory.is_relative_to(site_directory)
    expected_names = {path.name for path in (ROOT / "configs").iterdir()}
    assert {path.name for path in config_directory.iterdir()} == expected_names
