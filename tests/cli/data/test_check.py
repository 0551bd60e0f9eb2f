import json

import pytest
from support.helpers import render_sign, run_textdet
from support.labels import write_files

VALID_LINE = "0,0,50,0,50,10,0,10,a"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """The parent of train/ and test/, which have one instance of each problem."""
    labels = {
        "train/a.txt": f"{VALID_LINE}\n0,0,50,0,0,10,50,10,b\n5,5,9,9,c",
        "train/missing.txt": VALID_LINE,
        "train/corrupt.txt": VALID_LINE,
        "train/corrupt.jpg": "not an image",
        "test/copy.txt": VALID_LINE,
        "test/transposed.txt": "10,400,60,400,60,420,10,420,d",
    }
    directory = write_files(tmp_path_factory.mktemp("check"), labels)
    image, _ = render_sign()
    image.save(directory / "train/a.png")
    image.save(directory / "train/unlabeled.png")
    image.resize((360, 195)).save(directory / "test/copy.jpg")
    image.rotate(180).save(directory / "test/transposed.png")
    return directory


@pytest.fixture(scope="module")
def reports(root):
    result = run_textdet("data", "check", root / "train", root / "test", "--json")
    return dict(zip(("train", "test"), json.loads(result.stdout), strict=True))


def test_check_counts_images_words_and_ignore_regions(reports):
    assert [reports["train"][key] for key in ("images", "words", "dont_care")] == [3, 4, 1]


def test_check_reports_text_heights(reports):
    assert reports["train"]["text_heights"]["median"] == 10


def test_check_counts_repairs(reports):
    expected = {"self-crossing": 1, "under three points": 1, "became don't-care": 1}
    assert reports["train"]["repairs"] == expected


def test_check_lists_missing_unreadable_and_unlabeled_images(root, reports):
    problems = dict(reports["train"]["problems"])
    (unreadable,) = problems.pop("unreadable images")
    assert "corrupt.jpg" in unreadable
    assert problems == {
        "missing images": ["missing"],
        "images without labels, which are left out": [str(root / "train/unlabeled.png")],
    }


def test_check_lists_duplicate_and_transposed_images(root, reports):
    duplicate = f"{root / 'test/copy.jpg'} = {root / 'train/a.png'}"
    assert reports["test"]["problems"] == {
        "images in both training and test data": [duplicate],
        "labels that do not fit their image's orientation": [str(root / "test/transposed.png")],
    }


def test_check_finds_duplicate_between_splits_of_one_dataset(root):
    assert "copy.jpg" in run_textdet("data", "check", root).stdout


def test_check_fails_only_for_missing_or_unreadable_images(root):
    result = run_textdet("data", "check", root / "train")
    assert (result.exit_code, run_textdet("data", "check", root / "test").exit_code) == (1, 0)
    assert "missing or unreadable images: 2" in result.stderr


def test_check_prints_min_and_max_text_height(root):
    assert (
        "min 10, 5% 10, median 10, 95% 10, max 10"
        in run_textdet("data", "check", root / "test").stdout
    )
