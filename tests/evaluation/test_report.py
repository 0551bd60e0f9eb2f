"""The HTML report, as written and as Chromium parses it."""

import os
import shutil
import subprocess

import pytest
from support.helpers import render_sign, run_textdet
from support.labels import write_files

IMAGE_NAME = "<img src=x onerror=document.write(7)>"
TRANSCRIPTION = "</title><script>document.write(7)</script>"
CHROMIUM_FLAGS = """--headless --disable-gpu --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-quic --dump-dom"""


def dump_dom(path):
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    command = [chromium, *CHROMIUM_FLAGS.split(), f"--user-data-dir={path.parent / 'profile'}"]
    if os.geteuid() == 0:
        command.append("--no-sandbox")
    command.append(path.as_uri())
    return subprocess.run(command, capture_output=True, text=True, timeout=120).stdout


@pytest.fixture(scope="module", params=["file", pytest.param("chromium", marks=pytest.mark.slow)])
def html(request, tmp_path_factory):
    """The report of an image with three unlabeled words and one label on the background."""
    directory = tmp_path_factory.mktemp("report")
    label = f"300,200,400,200,400,240,300,240,{TRANSCRIPTION}"
    dataset_path = write_files(directory / "dataset", {f"{IMAGE_NAME}.txt": label})
    render_sign()[0].save(dataset_path / f"{IMAGE_NAME}.png")
    report_path = directory / "report.html"
    assert run_textdet("evaluate", dataset_path, "--report", report_path).exit_code == 0
    return report_path.read_text("utf-8") if request.param == "file" else dump_dom(report_path)


@pytest.mark.parametrize(
    ("markup", "escaped"), [("<img", "&lt;img src=x"), ("<script", "&lt;script&gt;")]
)
def test_report_escapes_names_and_transcriptions(html, markup, escaped):
    assert escaped in html
    assert markup not in html


def test_report_draws_false_negatives_and_false_positives(html):
    assert html.count('<polygon class="missed"') == 1
    assert html.count('<polygon class="false"') == 3


def test_report_is_self_contained(html):
    assert "data:image/jpeg" in html
    assert "://" not in html
