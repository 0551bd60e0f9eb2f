"""The shapes and ignore markers of annotation tools and public datasets."""

import json

import numpy as np
import pytest
from support.labels import LABEL_FILES, POINTS, read_words, write_dataset

from tf_textdet import TextdetError

ROTATED_BOUNDS = [45, -15, 75, 85]  # Of `POINTS`, rotated by 90 degrees about their center.


def read_bounds(directory, name, content):
    (word,) = read_words(write_dataset(directory, name, content))
    return np.ravel([word.polygon.min(0), word.polygon.max(0)]).round(6).tolist(), word.ignore


def encode_brush(runs):
    """Encode (pixel count, value) runs with 8-bit values and 16-bit lengths."""
    bits = f"{4 * sum(count for count, _ in runs):032b}00111" + "1111" * 4
    bits += "".join(f"100{4 * count - 1:016b}{value:08b}" for count, value in runs)
    return np.packbits(list(map(int, bits))).tolist()


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"segmentation": [[]]}, ([10, 20, 110, 50], False)),
        ({"bbox": ["10", "20", "100", "30"], "iscrowd": "0"}, ([10, 20, 110, 50], False)),
        ({"attributes": {"rotation": 90}}, (ROTATED_BOUNDS, False)),
        ({"segmentation": {"counts": []}, "iscrowd": 1}, ([10, 20, 110, 50], True)),
        (
            {"segmentation": {"counts": []}, "iscrowd": 1, "attributes": {"occluded": False}},
            ([10, 20, 110, 50], False),
        ),
    ],
)
def test_coco_shape(tmp_path, fields, expected):
    name, document = LABEL_FILES["coco"]
    annotation = {"image_id": 7, "bbox": [10, 20, 100, 30]} | fields
    assert read_bounds(tmp_path, name, document | {"annotations": [annotation]}) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"x": 30, "y": 35, "radiusX": 25, "radiusY": 15, "rotation": 90}, (ROTATED_BOUNDS, False)),
        ({"x": 5, "y": 20, "width": 0.3}, ([10, 20, 10, 20], True)),
        (
            {"rle": encode_brush([(4010, 0), (9, 255), (195, 0), (20, 255), (15766, 0)])},
            ([10, 20, 34, 22], False),
        ),
    ],
)
def test_label_studio_shape(tmp_path, value, expected):
    result = {"original_width": 200, "original_height": 100, "value": value}
    task = {"data": {"image": "a.png"}, "annotations": [{"result": [result]}]}
    assert read_bounds(tmp_path, "project.json", [task]) == expected


def test_json_min_rejects_unpaired_transcriptions(tmp_path):
    name, (_, row) = LABEL_FILES["label-studio-min"]
    with pytest.raises(TextdetError, match="item 1: 2 transcriptions for 1 regions"):
        read_words(write_dataset(tmp_path, name, [row | {"transcription": ["a", "b"]}]))


def test_cvat_skeleton_is_ignore_region(tmp_path):
    skeleton = '<skeleton><points points="1,2"/><points points="5,6"/></skeleton>'
    content = f'<annotations><image name="a.png">{skeleton}</image></annotations>'
    assert read_bounds(tmp_path, "a.xml", content) == ([1, 2, 5, 6], True)


def test_voc_rotated_box(tmp_path):
    box = (
        f"<robndbox><cx>60</cx><cy>35</cy><w>100</w><h>30</h><angle>{np.pi / 2}</angle></robndbox>"
    )
    content = f"<annotation><size/><object>{box}</object></annotation>"
    assert read_bounds(tmp_path, "a.xml", content) == (ROTATED_BOUNDS, False)


@pytest.mark.parametrize(
    ("format", "old", "new"),
    [
        ("voc", "<bndbox>", "<difficult>1</difficult><bndbox>"),
        ("funsd", '"OPEN"', '""'),
        ("coco-text", '"OPEN"', '"", "legibility": "illegible"'),
        ("textocr", '"OPEN"', '"."'),
        ("hiertext", '"OPEN"', '"", "legible": false'),
        ("totaltext", "[u'h'], transcriptions: [u'OPEN']", "[u'#'], transcriptions: []"),
    ],
)
def test_ignore_marker(tmp_path, format, old, new):
    name, content = LABEL_FILES[format]
    text = content if isinstance(content, str) else json.dumps(content)
    assert read_bounds(tmp_path, name, text.replace(old, new)) == ([10, 20, 110, 50], True)


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_paddleocr_list_saved_by_spreadsheet(tmp_path, separator):
    items = json.dumps([{"transcription": 'a "b", c', "points": POINTS}]).replace('"', '""')
    content = f'a.png{separator}"{items}"{separator}\r\nb.png{separator}[]{separator}\r\n'
    (word,) = read_words(write_dataset(tmp_path, "Label.txt", content))
    assert (word.polygon.tolist(), word.text) == (POINTS, 'a "b", c')
