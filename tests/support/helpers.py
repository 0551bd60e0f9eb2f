"""Polygons, rendered images, scoring and process helpers that several test modules use."""

import contextlib
import io
import os
import subprocess
import sys
from typing import NamedTuple
from unittest import mock

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tf_textdet import cli
from tf_textdet.data.annotations import TextInstance
from tf_textdet.data.training_sample import TrainingSample
from tf_textdet.evaluation.matching import ImageComparison
from tf_textdet.evaluation.protocols import evaluate_iou
from tf_textdet.geometry.polygons import create_box
from tf_textdet.geometry.raster import fill_polygon, to_fixed_point
from tf_textdet.geometry.sidelines import sidelines_to_polygons, to_sidelines

WORDS = "MARKET Garden STREET coffee HOTEL Bakery window PARKING Museum river".split()
PROCESS_TIMEOUT_SECONDS = 400


def create_arc_polygon(center, radius, height, start_degrees, stop_degrees, point_count=7):
    """Create a curved word between two angles, measured clockwise from the top."""
    angles = np.radians(np.linspace(start_degrees, stop_degrees, point_count))
    directions = np.column_stack([np.sin(angles), -np.cos(angles)])
    outer_sideline = directions * (radius + height / 2)
    inner_sideline = directions[::-1] * (radius - height / 2)
    return np.concatenate([outer_sideline, inner_sideline]) + center


def create_training_sample(polygons, shape_hw=(320, 320), ignore_regions=(), point_count=12):
    """Create a black training sample with `point_count` points per sideline."""
    sidelines = np.reshape(
        [to_sidelines(polygon, point_count) for polygon in polygons], (-1, 2, point_count, 2)
    )
    return TrainingSample(np.zeros((*shape_hw, 3), np.uint8), sidelines, list(ignore_regions))


def rasterize_sidelines(sidelines, shape_hw):
    """Return the boolean mask of (words, 2, n, 2) sidelines."""
    mask = np.zeros(shape_hw, np.uint8)
    for polygon in to_fixed_point(sidelines_to_polygons(sidelines), 1):
        fill_polygon(mask, polygon, 1)
    return mask > 0


def compare_polygons(ground_truth, predictions):
    return ImageComparison(
        [TextInstance(np.asarray(polygon, float)) for polygon in ground_truth],
        [TextInstance(polygon) for polygon in predictions],
    )


def compute_f_score(ground_truth, predictions):
    return evaluate_iou(compare_polygons(ground_truth, predictions)).f_score


def render_words(size_wh, placements, text_color="black", background="white", mode="RGB"):
    """Render (text, x, y, font size) placements. Return the image and each word's box."""
    image = Image.new(mode, size_wh, background)
    draw = ImageDraw.Draw(image)
    boxes = []
    for text, x, y, font_size in placements:
        font = ImageFont.load_default(font_size)
        draw.text((x, y), text, text_color, font, stroke_width=font_size // 40)
        left, top, right, bottom = draw.textbbox((x, y), text, font)
        margin = 0.1 * (bottom - top)
        boxes.append(create_box(left - margin, top - margin, right + margin, bottom + margin))
    return image, boxes


def render_sign(**options):
    """Render three words on two lines. The boxes are in reading order."""
    placements = [("OPEN", 30, 30, 48), ("MARKET", 210, 30, 48), ("Garden", 60, 150, 56)]
    return render_words((480, 260), placements, **options)


def render_page(size_wh, font_size, column_pitch=7, row_pitch=2.2):
    """Render a grid of words that fills the image. The pitches are multiples of `font_size`."""
    width, height = size_wh
    xs = range(font_size, width - 5 * font_size, int(column_pitch * font_size))
    ys = range(font_size // 4, height - int(1.2 * font_size), int(row_pitch * font_size))
    positions = [(x, y) for y in ys for x in xs]
    placements = [
        (WORDS[index % len(WORDS)], x, y, font_size) for index, (x, y) in enumerate(positions)
    ]
    return render_words(size_wh, placements)


class CommandResult(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str


def run_textdet(*arguments):
    """Run the `textdet` command in this process."""
    stdout = io.StringIO()
    stderr = io.StringIO()
    exit_code = 0
    with (
        mock.patch.object(sys, "argv", ["textdet", *map(str, arguments)]),
        contextlib.redirect_stdout(stdout),
        contextlib.redirect_stderr(stderr),
    ):
        try:
            cli.main()
        except SystemExit as system_exit:
            exit_code = system_exit.code or 0
    return CommandResult(exit_code, stdout.getvalue(), stderr.getvalue())


def assert_single_line_error(result, *expected_substrings):
    assert result.exit_code == 1
    assert len(result.stderr.splitlines()) == 1, result.stderr
    assert all(str(substring) in result.stderr for substring in expected_substrings), result.stderr


def start_python(*arguments, **environment):
    """Start a Python subprocess whose stdout and stderr share one pipe."""
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env=os.environ | environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def wait_for_process(process, expected_exit_code=0):
    """Wait for `process`, check its exit code and return its output."""
    try:
        output, _ = process.communicate(timeout=PROCESS_TIMEOUT_SECONDS)
    finally:
        process.kill()
    assert process.returncode == expected_exit_code, output[-3000:]
    return output


def make_import_blocker(*module_names):
    """Return Python source that makes importing these modules fail."""
    return f"import sys; sys.modules.update(dict.fromkeys({module_names!r}));"
