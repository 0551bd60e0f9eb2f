"""Label files from public datasets and from annotation tools."""

import pytest
from support.labels import read_words

from tf_textdet.data.dataset import read_dataset


@pytest.mark.parametrize(
    ("name", "formats", "word_count"),
    [
        ("coco/instances_test.json", "coco", 82),
        ("coco_abcnet_bezier", "coco", 10),
        ("ctw1500_txt", "ctw1500-old polygons", 17),
        ("ctw1500_xml", "ctw1500-xml", 7),
        ("cvat", "cvat", 16),
        ("icdar2013", "icdar2013", 28),
        ("icdar2015", "icdar2015", 135),
        ("label_studio", "label-studio", 30),
        ("labelme", "labelme", 30),
        ("mmocr_v0_jsonl", "mmocr", 82),
        ("mmocr_v1", "mmocr", 82),
        ("paddleocr", "paddleocr", 91),
        ("ppocrlabel", "paddleocr", 55),
        ("td500", "td500", 6),
        ("totaltext_mat", "mat", 27),
        ("xanylabeling", "labelme", 55),
        ("yolo_seg", "yolo", 2),
    ],
)
def test_format_and_word_count(data_directory, name, formats, word_count):
    dataset = read_dataset(data_directory / "formats" / name, classes=["all"])
    assert dataset.formats == set(formats.split())
    assert sum(len(sample.words) for sample in dataset.samples) == word_count


@pytest.mark.parametrize(
    "names",
    [
        ("totaltext_db/img2.jpg.txt", "totaltext_mat/poly_gt_img2.mat"),
        ("icdar2015/gt_img_1.txt", "labelme/img_1.json"),
        ("mmocr_v1", "coco/instances_test.json"),
    ],
)
def test_same_labels_agree_across_formats(data_directory, names):
    first, second = (
        [
            (word.polygon.tolist(), word.ignore)
            for word in read_words(data_directory / "formats" / name)
        ]
        for name in names
    )
    assert first == second
