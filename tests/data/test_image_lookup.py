import pytest
from PIL import Image
from support.labels import POINTS_LINE, write_dataset, write_files

from tf_textdet import TextdetError
from tf_textdet.data.dataset import read_dataset, read_datasets
from tf_textdet.data.name_index import NameIndex


@pytest.mark.parametrize(
    ("name", "paths"),
    [
        ("0001001", ["1002.jpg", "1001.jpg"]),
        ("01", ["1.jpg", "01.jpg"]),
        ("gt_res_1", ["1.jpg", "res_1.jpg"]),
        ("gt_1", ["res_1.jpg", "1.jpg"]),
        ("res_1.jpg", ["1.jpg", "res_1.jpg"]),
        ("res_1", ["gt_2", "gt_1"]),
        ("upload/0a1b2c3d-shop_front_2.jpg", ["shop.jpg", "shop front (2).jpg"]),
        ("gt/doc2/page", ["images/doc1/page.jpg", "images/doc2/page.jpg"]),
        ("x/y/z/page", ["z/page.jpg", "x/y/page.jpg"]),
    ],
)
def test_name_resolves_to_second_path(name, paths):
    assert NameIndex(paths).find_index(name) == 1


def test_inexact_name_does_not_take_labeled_image(tmp_path):
    write_files(tmp_path, {"01.txt": POINTS_LINE, "1.txt": POINTS_LINE, "1.png": ""})
    samples = read_dataset(tmp_path).samples
    assert {sample.name: bool(sample.image) for sample in samples} == {"01": False, "1": True}


def test_each_dataset_finds_its_own_images(tmp_path):
    first = write_dataset(tmp_path / "first", "a.txt", POINTS_LINE)
    second = write_files(tmp_path / "second", {"a.txt": POINTS_LINE})
    photos = write_files(tmp_path / "photos", {"a.png": ""})

    def read_image_roots(images):
        datasets = read_datasets([first, second], images=images)
        return [dataset.samples[0].image.root for dataset in datasets]

    assert read_image_roots([photos]) == [first, photos]
    assert read_image_roots([photos, first]) == [photos, first]
    with pytest.raises(TextdetError, match="not 3 times"):
        read_image_roots([photos] * 3)


def test_yolo_image_without_label_file_is_negative(tmp_path):
    write_dataset(tmp_path, "labels/a.txt", "0 0.5 0.5 0.2 0.2")
    for name in "images/empty.png", "unlabeled.png":
        Image.new("RGB", (9, 9)).save(tmp_path / name)
    dataset = read_dataset(tmp_path)
    word_counts = {sample.image_name: len(sample.words) for sample in dataset.samples}
    assert word_counts == {"images/A.PNG": 1, "images/empty.png": 0}
    assert [file.name for file in dataset.unlabeled_images] == ["unlabeled.png"]
