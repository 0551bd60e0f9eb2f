import pytest
from support.helpers import assert_single_line_error, run_textdet
from support.labels import POINTS_LINE, write_files

from tf_textdet import TextdetError
from tf_textdet.cli.error_messages import replace_parameters_with_flags
from tf_textdet.data.dataset import read_dataset


@pytest.fixture
def labels(tmp_path):
    """Labels whose image is missing."""
    return write_files(tmp_path, {"a.txt": POINTS_LINE})


def test_only_known_names_in_backticks_are_replaced():
    message = "images: pass `images` or `other`"
    assert replace_parameters_with_flags(message) == "images: pass --images or `other`"


def test_library_error_names_parameter(labels):
    with pytest.raises(TextdetError, match=r"as `images`$"):
        read_dataset(labels).samples[0].get_image_file()


def test_command_error_names_flag(labels):
    assert_single_line_error(run_textdet("evaluate", labels), "as --images")


@pytest.mark.parametrize("flag", ["--format", "--predictions-format"])
def test_format_error_names_flag_that_was_passed(labels, flag):
    result = run_textdet("evaluate", labels, "--predictions", labels, flag, "x")
    assert_single_line_error(result, f"unknown {flag} x")


@pytest.mark.parametrize("value", ["0", "many"])
def test_invalid_integer_is_usage_error(labels, value):
    result = run_textdet("detect", labels, "--crop-height", value)
    assert result.exit_code == 2
    assert f"--crop-height: must be an integer from 1 to 1024, not {value}" in result.stderr
