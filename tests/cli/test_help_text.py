import re
import shlex

import pytest
from support.helpers import make_import_blocker, run_textdet, start_python, wait_for_process

from tf_textdet import __version__
from tf_textdet.cli import build_parser
from tf_textdet.cli.help_text import NAME_LISTS
from tf_textdet.data.convert import IMAGE_FORMATS
from tf_textdet.data.formats import FORMAT_NAMES
from tf_textdet.data.label_writer import WRITE_FORMATS
from tf_textdet.evaluation.protocols import PROTOCOLS
from tf_textdet.export.options import FORMATS

DATA_COMMANDS = ["data", "data check", "data show", "data convert", "data synth"]


@pytest.mark.parametrize(
    "command", ["", "detect", "evaluate", "train", "export", "info", *DATA_COMMANDS]
)
def test_help_shows_valid_examples(command):
    help_text = run_textdet(*command.split(), "--help").stdout
    examples = re.findall(r"^  textdet (.*)(?<!--help)$", help_text, re.MULTILINE)
    assert examples
    for example in examples:
        assert example.startswith(command)
        assert build_parser().parse_args(shlex.split(example)).run


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("detect", "regression-mobile"),
        ("evaluate", "deteval"),
        ("train", "cohesion-paper-ctw1500"),
        ("export", "saved-model"),
        ("data convert", "label-studio"),
    ],
)
def test_help_lists_names(command, name):
    assert name in run_textdet(*command.split(), "--help").stdout


@pytest.mark.parametrize(
    ("title", "registry"),
    [
        ("label formats", FORMAT_NAMES),
        ("output label formats", WRITE_FORMATS),
        ("image formats", IMAGE_FORMATS),
        ("export formats", FORMATS),
        ("protocols", PROTOCOLS),
    ],
)
def test_name_list_equals_registry(title, registry):
    assert sorted(NAME_LISTS[title]) == sorted(registry)


def test_help_imports_no_large_library():
    source = make_import_blocker("numpy", "cv2", "PIL", "pydantic", "yaml", "rich")
    source += "from tf_textdet.cli import main; main()"
    assert "fine-tune" in wait_for_process(start_python("-c", source, "train", "--help"))


def test_version_flag_prints_version():
    result = run_textdet("--version")
    assert (result.exit_code, result.stdout) == (0, f"textdet {__version__}\n")
