"""The manual's examples run, its links resolve, and its references match the code."""

import re
import runpy
import shlex
import shutil
from argparse import _SubParsersAction
from pathlib import Path

import pytest
from render_tables import ROOT, list_pages
from support.helpers import render_sign

from tf_textdet.cli import build_parser

for_each_page = pytest.mark.parametrize("page", list_pages(), ids=lambda page: page.name)


def read_page(path):
    return (ROOT / path).read_text("utf-8")


def run_example(page, heading):
    """Execute the first Python block after `heading`, and return its global variables."""
    section = read_page(page).split(heading)[1]
    variables = {}
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], variables)
    return variables


def list_anchors(page):
    """Return the anchor that GitHub gives each heading."""
    headings = re.findall(r"^#+ (.*)", read_page(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def list_command_flags(parser):
    """Yield the name and the long flags of `parser` and of each of its subcommands."""
    flags = {flag for flag in parser._option_string_actions if flag not in ("-h", "--help")}
    if parser.get_default("run"):
        yield parser.prog, flags
    for action in parser._actions:
        if isinstance(action, _SubParsersAction):
            for subparser in action.choices.values():
                yield from list_command_flags(subparser)


@pytest.fixture(scope="module")
def config_generator():
    return runpy.run_path(str(ROOT / "docs/generate_config_reference.py"))


def test_readme_example_returns_one_crop_per_word(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    render_sign()[0].save("street.jpg")
    assert len(run_example("README.md", "## Usage")["crops"]) == 3


def test_detection_example_prints_each_word(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    render_sign()[0].save("street.jpg")
    run_example("docs/detection.md", "## Python")
    assert capsys.readouterr().out.count("]]") == 3


def test_layout_example_returns_one_crop_per_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    render_sign()[0].save("street.jpg")
    assert len(run_example("docs/layout.md", "## Lines, blocks and masks")["line_crops"]) == 2


def test_service_example_detects_words_in_roi(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    render_sign()[0].save("street.jpg")
    assert len(run_example("docs/detection.md", "## In a service")["detections"]) == 2


def test_stream_example_prints_word_count(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("photos").mkdir()
    render_sign()[0].save("photos/street.jpg")
    run_example("docs/detection.md", "## Many files")
    assert capsys.readouterr().out == "street.jpg None 3\n"


@pytest.mark.slow
def test_recognition_example_reads_curved_sign(monkeypatch, capsys):
    pytest.importorskip("rapidocr")
    monkeypatch.chdir(ROOT)
    run_example("docs/detection.md", "## Text recognition")
    expected_lines = ["RIVERSIDE MARKET", "OPEN DAILY", "FRESH BREAD"]
    assert capsys.readouterr().out.upper().splitlines() == expected_lines


@pytest.mark.slow
@pytest.mark.network
def test_plain_keras_example_reduces_loss(tiny_dataset, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(tiny_dataset, "my-labels")
    losses = run_example("docs/training.md", "## Plain Keras")["history"].history["loss"]
    assert losses[-1] < losses[0]
    assert Path("run/best.safetensors").is_file()


@for_each_page
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read_page(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in list_anchors(target), f"{path}#{anchor}"


@for_each_page
def test_commands_parse(page):
    text = read_page(page).replace("\\\n", " ")
    for line in re.findall(r"^textdet (.*)", text, re.MULTILINE):
        assert build_parser().parse_args(shlex.split(line.split(" > ")[0], comments=True)).run


def test_command_reference_lists_every_flag():
    sections = read_page("docs/commands.md").split("\n## ")
    sections_by_title = {section.split("\n")[0]: section for section in sections}
    documented_flags = {
        title: set(re.findall(r"`(--[a-z-]+)", section))
        for title, section in sections_by_title.items()
        if title.startswith("textdet ")
    }
    assert documented_flags == dict(list_command_flags(build_parser()))


def test_config_reference_is_up_to_date(config_generator):
    expected = config_generator["render_reference"]()
    actual = read_page("docs/config-reference.md")
    assert actual == expected, "run python docs/generate_config_reference.py"


@pytest.mark.parametrize(
    "expected_cells",
    [
        "| `augment.size` | integer | `320` | ≥ 64, ≤ 2048, a multiple of 32 |",
        "| `augment.scale` | list of 2 numbers | `[0.5, 1.6]` | > 0 |",
        "| `model.widths` | list of 6 integers or null | `null` | > 0 |",
        "| `method.decoder` | string | `mobile` | `mobile`, `paper` |",
    ],
)
def test_config_reference_formats_field(config_generator, expected_cells):
    assert expected_cells in config_generator["render_reference"]()
