import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.helpers import (
    assert_single_line_error,
    make_import_blocker,
    render_sign,
    run_textdet,
    start_python,
    wait_for_process,
)
from support.labels import create_exif

from tf_textdet.data.label_writer import WRITE_FORMATS
from tf_textdet.images.video import VideoFrame, VideoWriter, iterate_video_frames

IMAGE = render_sign()[0]
FRAME_RATE = 12


@pytest.fixture(autouse=True)
def _use_temporary_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def video_name():
    """A video of three frames, of which the second is blank."""
    writer = VideoWriter(Path("clip.mp4"), VideoFrame(np.asarray(IMAGE), "", 1, FRAME_RATE))
    for image in IMAGE, Image.new("RGB", IMAGE.size, "white"), IMAGE:
        writer.write(np.asarray(image))
    writer.close()
    return "clip.mp4"


def save_images(*names, **options):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        IMAGE.save(path, **options)


def parse_records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def count_detections(result, key):
    return [(record[key], len(record["detections"])) for record in parse_records(result)]


def test_detect_prints_only_json_without_training_packages(detector):
    save_images("a.png")
    source = make_import_blocker("tensorflow", "keras", "yaml", "safetensors")
    source += "from tf_textdet.cli import main; main()"
    output = wait_for_process(start_python("-c", source, "detect", "a.png"))
    assert json.loads(output) == {"image": "a.png", **detector(IMAGE).to_dict()}


def test_detect_expands_directories_and_glob_patterns():
    names = ["in/b2.png", "in/b10.JPG", "in/sub/вывеска 看板.WebP", "x[1].png", "y1.png"]
    save_images(*names)
    Path("in/notes.txt").write_text("")
    result = run_textdet("detect", "in", "x[1].png", "y*.png")
    assert result.exit_code == 0
    assert count_detections(result, "image") == [(name, 3) for name in names]


def test_detect_continues_after_corrupt_image():
    save_images("in/b.png")
    Path("in/a.jpg").write_text("no image")
    result = run_textdet("detect", "in")
    assert_single_line_error(result, "in/a.jpg", "not an image")
    assert count_detections(result, "image") == [("in/b.png", 3)]


def test_detect_reports_unmatched_pattern():
    assert_single_line_error(run_textdet("detect", "z*.png"), "z*.png", "No such file")


def test_detect_reports_empty_directory():
    Path("empty").mkdir()
    assert_single_line_error(run_textdet("detect", "empty"), "empty", "no images")


def test_detect_reports_corrupt_video():
    Path("corrupt.mp4").write_text("no video")
    assert_single_line_error(run_textdet("detect", "corrupt.mp4"), "corrupt.mp4", "not a video")


def test_outputs_overwrite_neither_inputs_nor_each_other():
    names = ["a/x.png", "b/x.png", "a/x.jpg", "a/y.png", "a/y_words.jpg"]
    save_images(*names)
    original_bytes = [Path(name).read_bytes() for name in names]
    result = run_textdet("detect", "a", "b", "--out", "a", "--draw", "--crops", "--crop-height", 32)
    assert result.exit_code == 0
    assert [Path(name).read_bytes() for name in names] == original_bytes
    assert len(list(Path("a").rglob("*_words*.jpg"))) == 5 + 1
    assert [Image.open(path).height for path in Path("a").rglob("*_crops/*.png")] == [32] * 15


def test_second_run_skips_output_of_first_run():
    save_images("a.png")
    for _ in range(2):
        assert len(parse_records(run_textdet("detect", ".", "--draw", "--crops"))) == 1


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_saved_labels_match_printed_detections(format):
    save_images("in/a.png", "in/a.jpg")
    IMAGE.transpose(Image.Transpose.ROTATE_270).save("in/rotated.jpg", exif=create_exif(8))
    result = run_textdet("detect", "in", "--format", format, "--out", "in/labels")
    Path("printed.jsonl").write_text(result.stdout)
    result = run_textdet("evaluate", "in", "--predictions", "printed.jsonl", "--json")
    metrics = json.loads(result.stdout)
    assert (metrics["words"], metrics["f"]) == (9, 1)
    assert metrics["mean_iou"] > 0.999


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_saved_labels_are_never_overwritten(format):
    save_images("a.png")
    assert run_textdet("detect", "a.png", "--format", format).exit_code == 0
    result = run_textdet("detect", "a.png", "--format", format)
    assert result.exit_code == 1
    assert "never overwritten: choose another --out" in result.stderr


def test_lines_flag_numbers_text_lines_on_each_page():
    save_images("a.tif", save_all=True, append_images=[IMAGE])
    line_numbers = [
        (record["page"], [word["line"] for word in record["detections"]])
        for record in parse_records(run_textdet("detect", "a.tif", "--lines"))
    ]
    assert line_numbers == [(1, [0, 0, 1]), (2, [0, 0, 1])]


def test_draw_writes_one_overlay_per_page():
    save_images("a.tif", save_all=True, append_images=[IMAGE])
    run_textdet("detect", "a.tif", "--draw")
    names = sorted(path.name for path in Path("detections").iterdir())
    assert names == ["a-1_words.jpg", "a-2_words.jpg"]


def test_draw_writes_overlay_video(video_name):
    result = run_textdet("detect", video_name, "--draw")
    assert count_detections(result, "page") == [(1, 3), (2, 0), (3, 3)]
    frames = list(iterate_video_frames(Path("detections/clip_words.mp4")))
    assert [frame.frame_rate for frame in frames] == [FRAME_RATE] * 3
    has_color = [np.ptp(frame.get_pixels(), axis=2).max() > 80 for frame in frames]
    assert has_color == [True, False, True]


def test_camera_script_counts_words_without_tensorflow(video_name):
    script_path = Path(__file__).parents[2] / "export/camera.py"
    source = make_import_blocker("tensorflow", "keras")
    source += f"import runpy; runpy.run_path({str(script_path)!r}, run_name='__main__')"
    command = [sys.executable, "-c", source, video_name]
    stdout = subprocess.check_output(command, text=True, timeout=400)
    assert [line.split()[0] for line in stdout.splitlines()] == ["3", "0", "3"]


def test_level_applies_to_json_and_crops(tmp_path):
    render_sign()[0].save(tmp_path / "a.png")
    options = "--level", "line", "--crops", "--out", tmp_path / "out"
    result = run_textdet("detect", tmp_path / "a.png", *options)
    assert len(json.loads(result.stdout)["detections"]) == 2
    assert len(list((tmp_path / "out/a_crops").iterdir())) == 2


def test_lines_flag_is_rejected_above_word_level():
    result = run_textdet("detect", "a.png", "--lines", "--level", "block")
    assert_single_line_error(result, "--lines", "--level block")
