import json

import numpy as np
import pytest
from PIL import Image
from support.helpers import assert_single_line_error, render_sign, run_textdet
from support.labels import create_exif, write_files

WORD_LINE = "0,0,50,0,50,10,0,10"
PIXELLINK = ("ic15_pixellink/gt.zip", "ic15_pixellink/pixellinkch4.zip")
TOTAL_TEXT = ("totaltext_baseline/total-text-gt.zip", "totaltext_baseline/total-text_baseline.zip")


def run_evaluate(ground_truth, predictions, *options):
    result = run_textdet("evaluate", ground_truth, "--predictions", predictions, "--json", *options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    ("names", "protocol", "published", "decimals"),
    [
        (PIXELLINK, "iou", (0.817, 0.829, 0.823), 3),
        (PIXELLINK, "tiou", (0.552, 0.618, 0.583), 3),
        (TOTAL_TEXT, "iou", (0.7014, 0.8038, 0.7492), 4),
        (TOTAL_TEXT, "tiou", (0.479, 0.619, 0.540), 3),
        (TOTAL_TEXT, "deteval", (0.6822, 0.7847, 0.7299), 4),
    ],
)
def test_evaluate_reproduces_published_metrics(
    data_directory, names, protocol, published, decimals
):
    paths = [data_directory / "scored" / name for name in names]
    metrics = run_evaluate(*paths, "--protocol", protocol)
    assert tuple(round(metrics[key], decimals) for key in ("recall", "precision", "f")) == published


def test_image_without_predictions_counts_as_missed(tmp_path):
    write_files(tmp_path, dict.fromkeys(["gt/gt_a.txt", "gt/gt_b.txt", "p/res_a.txt"], WORD_LINE))
    metrics = run_evaluate(tmp_path / "gt", tmp_path / "p")
    assert (metrics["recall"], metrics["precision"]) == (0.5, 1)


def test_prediction_for_unknown_image_is_rejected(tmp_path):
    write_files(tmp_path, dict.fromkeys(["gt/gt_a.txt", "p/res_a.txt", "p/res_c.txt"], WORD_LINE))
    result = run_textdet("evaluate", tmp_path / "gt", "--predictions", tmp_path / "p")
    assert_single_line_error(result, "res_c.txt", "not among the labeled images")


def test_predictions_format_selects_yx_order(tmp_path):
    write_files(tmp_path, {"gt/a.txt": WORD_LINE, "p/a.txt": "0,0,0,50,10,50,10,0"})
    paths = tmp_path / "gt", tmp_path / "p"
    assert run_evaluate(*paths)["f"] == 0
    assert run_evaluate(*paths, "--predictions-format", "polygons-yx")["f"] == 1


def test_min_score_drops_saved_predictions_at_threshold(tmp_path):
    predictions = f"{WORD_LINE},0.9\n0,20,50,20,50,30,0,30,0.5"
    write_files(tmp_path, {"gt/a.txt": WORD_LINE, "p/a.txt": predictions})
    paths = tmp_path / "gt", tmp_path / "p"
    assert run_evaluate(*paths)["precision"] == 0.5
    assert run_evaluate(*paths, "--min-score", 0.5)["precision"] == 1


def test_detect_output_is_scored_against_stored_coordinates(tmp_path):
    image, boxes = render_sign()
    image.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "a.jpg", exif=create_exif(6))
    stored_boxes = [np.column_stack([box[:, 1], image.width - box[:, 0]]) for box in boxes]
    contents = {
        "gt_a.txt": "\n".join(",".join(map(str, box.ravel())) for box in stored_boxes),
        ".saved.jsonl": run_textdet("detect", tmp_path / "a.jpg").stdout,
    }
    write_files(tmp_path, contents)
    assert run_evaluate(tmp_path, tmp_path / ".saved.jsonl")["f"] == 1


@pytest.mark.parametrize(
    ("options", "expected_f"), [([], 0), (["--level", "line"], 1), (["--protocol", "coverage"], 1)]
)
def test_words_are_scored_against_line_labels(tmp_path, options, expected_f):
    words = "0,0,22,0,22,10,0,10\n28,0,50,0,50,10,28,10"
    write_files(tmp_path, {"gt/gt_a.txt": WORD_LINE, "p/res_a.txt": words})
    assert run_evaluate(tmp_path / "gt", tmp_path / "p", *options)["f"] == expected_f
