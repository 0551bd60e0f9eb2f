import pickle

import pytest
from PIL import Image
from support.labels import LABEL_FILES, POINTS, POINTS_LINE, create_exif, write_files

from tf_textdet.data.dataset import read_dataset
from tf_textdet.evaluation.scoring import (
    compare_saved_predictions,
    drop_low_scores,
    summarize_metrics,
)


def read_samples(directory, contents):
    return read_dataset(write_files(directory, contents)).samples


def create_detect_file(polygon, width, height):
    detections = [{"polygon": polygon, "score": 0.5}]
    return {
        "d.jsonl": {"image": "a.jpg", "width": width, "height": height, "detections": detections}
    }


@pytest.fixture(params=["normalized_ground_truth", "normalized_predictions", "exif_orientation"])
def samples(request, tmp_path):
    """Ground truth and predictions of the same word, in different coordinate frames."""
    yolo_file = dict([LABEL_FILES["yolo"]])
    if request.param == "normalized_ground_truth":
        contents = yolo_file, create_detect_file(POINTS, 200, 100)
    elif request.param == "normalized_predictions":
        contents = create_detect_file(POINTS, 200, 100), yolo_file
    else:
        (tmp_path / "gt").mkdir()
        Image.new("RGB", (200, 100)).save(tmp_path / "gt/a.jpg", exif=create_exif(6))
        oriented_points = [[100 - y, x] for x, y in POINTS]
        contents = {"a.txt": POINTS_LINE}, create_detect_file(oriented_points, 100, 200)
    return read_samples(tmp_path / "gt", contents[0]), read_samples(tmp_path / "p", contents[1])


def test_compare_saved_predictions_aligns_coordinate_frames(samples):
    assert summarize_metrics(compare_saved_predictions(*samples))["mean_iou"] == pytest.approx(1)


def test_compare_saved_predictions_does_not_mutate_inputs(samples):
    snapshot = pickle.dumps(samples)
    compare_saved_predictions(*samples)
    assert pickle.dumps(samples) == snapshot


def test_drop_low_scores_does_not_mutate_input(tmp_path):
    predictions = read_samples(tmp_path, create_detect_file(POINTS, 200, 100))
    assert drop_low_scores(predictions, 0.5)[0].words == []
    assert len(predictions[0].words) == 1
