"""The package's version, lazy exports and type information."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from hatchling.metadata.core import ProjectMetadata
from hatchling.plugin.manager import PluginManager
from support.helpers import start_python, wait_for_process

import tf_textdet

PROJECT_ROOT = Path(__file__).parents[1]
USER_PROGRAM = """\
import tf_textdet
from tf_textdet import Detections, Detector, TextdetError, load_image

reveal_type(Detector())
reveal_type(Detector()("a.jpg"))
reveal_type(Detections([], load_image("a.jpg"), 1, 1).width)
reveal_type(TextdetError())
reveal_type(tf_textdet.__version__)
load_image(1)
tf_textdet.Detectr
"""


def test_distribution_version_is_package_version():
    assert ProjectMetadata(str(PROJECT_ROOT), PluginManager()).version == tf_textdet.__version__


def test_reading_version_imports_no_dependency():
    program = "import sys, tf_textdet; tf_textdet.__version__; print(*sys.modules)"
    module_names = set(wait_for_process(start_python("-c", program)).split())
    assert "tf_textdet" in module_names
    assert not module_names & {"numpy", "PIL", "cv2", "importlib.metadata"}


@pytest.mark.parametrize("name", tf_textdet.__all__)
def test_public_name_resolves_to_its_definition(name):
    assert getattr(tf_textdet, name).__name__ == name


def test_dir_lists_public_names():
    assert set(tf_textdet.__all__) <= set(dir(tf_textdet))


def test_unknown_name_raises_attribute_error():
    with pytest.raises(AttributeError, match="Detectr"):
        _ = tf_textdet.Detectr


@pytest.mark.slow
def test_mypy_sees_real_types_in_user_program(tmp_path, monkeypatch):
    (tmp_path / "program.py").write_text(USER_PROGRAM)
    # mypy treats a package on PYTHONPATH as installed, and ignores its types without py.typed.
    monkeypatch.setenv("PYTHONPATH", str(PROJECT_ROOT))

    output = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "program.py"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=300,
    ).stdout

    assert re.findall(r'Revealed type is "(?:builtins\.)?(.*)"', output) == [
        "tf_textdet.detector.Detector",
        "tf_textdet.detections.Detections",
        "int",
        "tf_textdet.errors.TextdetError",
        "str",
    ], output
    errors = re.findall(r"program.py:(\d+): error: .*\[([\w-]+)\]", output)
    assert errors == [("9", "arg-type"), ("10", "attr-defined")], output
