import pytest
from support.helpers import assert_single_line_error, run_textdet
from support.labels import POINTS, write_dataset, write_files

from tf_textdet.data.dataset import read_dataset


def build_label_files(format, names):
    """Return the files that label one box of each class in `names`."""
    indices = range(len(names))
    if format == "yolo":
        lines = [f"{index} 0.5 0.5 0.2 0.2" for index in indices]
        return {"a.txt": "\n".join(lines), "classes.txt": "\n".join(names)}
    if format == "cvat":
        boxes = "".join(f'<box label="{name}" xtl="1" ytl="1" xbr="9" ybr="9"/>' for name in names)
        return {"a.xml": f'<annotations><image name="a.png">{boxes}</image></annotations>'}
    document = {
        "images": [{"id": 1, "file_name": "a.png"}],
        "categories": [{"id": index, "name": name} for index, name in enumerate(names)],
        "annotations": [
            {"image_id": 1, "category_id": index, "bbox": [1, 1, 8, 8]} for index in indices
        ],
    }
    return {"a.json": document}


def read_class_names(directory, classes=None):
    return [word.class_name for word in read_dataset(directory, classes=classes).samples[0].words]


@pytest.mark.parametrize("format", ["coco", "cvat", "yolo"])
@pytest.mark.parametrize(
    ("names", "classes", "expected_names"),
    [
        (["plate"], None, ["plate"]),
        (["car", "Text", "Handwriting"], None, ["Text", "Handwriting"]),
        (["car", "Plate"], ["plate"], ["Plate"]),
        (["car", "text"], ["all"], ["car", "text"]),
        (["text"], ["plate"], ["text"]),
    ],
)
def test_text_classes_are_selected(tmp_path, format, names, classes, expected_names):
    write_files(tmp_path, build_label_files(format, names))
    assert read_class_names(tmp_path, classes) == expected_names


def test_labelme_labels_are_transcriptions_unless_selected(tmp_path):
    shapes = [{"label": label, "points": POINTS} for label in ("text", "car")]
    write_dataset(tmp_path, "a.json", {"shapes": shapes})
    assert "car (1) are read as transcriptions" in run_textdet("data", "check", tmp_path).stderr
    assert read_class_names(tmp_path) == ["text", "car"]
    assert read_class_names(tmp_path, ["text"]) == ["text"]


@pytest.mark.parametrize("options", [[], ["--classes", "typo"]])
def test_error_lists_classes(tmp_path, options):
    write_files(tmp_path, build_label_files("coco", ["car", "plate"]))
    result = run_textdet("data", "check", tmp_path, *options)
    assert_single_line_error(result, "car (1), plate (1)", "--classes")


def test_evaluate_selects_classes_and_names_the_excluded(tmp_path):
    write_files(tmp_path, build_label_files("coco", ["car", "plate"]))
    result = run_textdet("evaluate", tmp_path, "--predictions", tmp_path, "--classes", "plate")
    assert "1 words, 1 detections" in result.stdout
    assert "not read as text: car (1)" in result.stderr
