import json
import shutil

import numpy as np
import pytest
from PIL import Image
from support.labels import LABEL_FILES, POINTS, POINTS_LINE, write_dataset

from tf_textdet import TextdetError
from tf_textdet.data.dataset import read_dataset


@pytest.mark.parametrize("variant", ["plain", "windows", "quoted_numbers", "zip"])
@pytest.mark.parametrize("format", LABEL_FILES)
def test_read_dataset_detects_format_and_finds_image(tmp_path, format, variant):
    name, content = LABEL_FILES[format]
    if variant == "windows":
        text = content if isinstance(content, str) else json.dumps(content)
        content = "\ufeff" + text.replace("\n", "\r\n") + " \r\n\r\n"
        name = name.upper()
    if variant == "quoted_numbers" and not isinstance(content, str):
        content = json.loads(json.dumps(content), parse_int=str, parse_float=str)
    path = write_dataset(tmp_path / "dataset", name, content)
    if format == "cvat-video":
        (path / "images/A.PNG").rename(path / "images/frame_000007.PNG")
    (path / "README.txt").write_text("Photos taken in 2024, on 3 days.")
    if variant == "zip":
        path = shutil.make_archive(tmp_path / "dataset", "zip", path)

    dataset = read_dataset(path)

    (sample,) = dataset.samples
    (word,) = sample.words
    assert dataset.formats == {format}
    assert sample.read_size_wh() == (200, 100)
    assert word.polygon == pytest.approx(np.array(POINTS))
    assert not word.ignore
    assert word.text == ("OPEN" if "OPEN" in str(content) else "")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '{"shapes": [{"label": "a"}]}', "shape 1: 'points' is missing"),
        ("a.json", '{"shapes": [', "line 1"),
        ("a.json", '{"shapes": [{"points": [[NaN, 1]]}]}', "not a number"),
        ("a.mat", "junk", "not a MATLAB 5 file"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY e SYSTEM "entity.txt">]><a>&e;</a>', "EntitiesForbidden"),
        ("notes.json", "{}", "no labels in a known format"),
    ],
)
def test_read_dataset_rejects_malformed_file(tmp_path, name, content, message):
    with pytest.raises(TextdetError, match=message):
        read_dataset(write_dataset(tmp_path, name, content))


def test_read_dataset_rejects_utf16(tmp_path):
    (tmp_path / "a.txt").write_text(f"{POINTS_LINE},OPEN", "utf-16")
    with pytest.raises(TextdetError, match="save it as UTF-8"):
        read_dataset(tmp_path)


@pytest.mark.parametrize("is_absolute", [False, True])
def test_image_name_resolves_only_inside_given_directories(tmp_path, is_absolute):
    Image.new("RGB", (9, 9)).save(tmp_path / "outside.png")
    name = str(tmp_path / "outside.png") if is_absolute else "../outside.png"
    directory = write_dataset(tmp_path / "dataset", "b.json", {"imagePath": name, "shapes": []})
    assert read_dataset(directory).samples[0].image is None
    assert read_dataset(directory, images=tmp_path).samples[0].image.name == "outside.png"


def test_repeated_image_name_resolves_within_its_split(tmp_path):
    for split in "train", "test":
        write_dataset(tmp_path / split, "gt/gt_a.txt", POINTS_LINE)
    assert [(sample.split, sample.image.name) for sample in read_dataset(tmp_path).samples] == [
        ("test", "test/images/A.PNG"),
        ("train", "train/images/A.PNG"),
    ]


def test_image_labeled_twice_requires_format(tmp_path):
    for format in "coco", "icdar2015":
        write_dataset(tmp_path, *LABEL_FILES[format])
    with pytest.raises(TextdetError, match="labeled twice"):
        read_dataset(tmp_path)
    assert read_dataset(tmp_path, "coco").formats == {"coco"}
