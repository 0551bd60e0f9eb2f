import shutil

import pytest

from tf_textdet.data.config import DataSection
from tf_textdet.data.dataset import read_dataset
from tf_textdet.errors import TextdetError
from tf_textdet.training.split import split_datasets


def get_image_names(samples):
    return [sample.image.name for sample in samples]


@pytest.fixture(scope="module")
def split(tiny_dataset, tmp_path_factory):
    """The split of a dataset with six training and six test images."""
    directory = tmp_path_factory.mktemp("dataset")
    for name in "train", "test":
        shutil.copytree(tiny_dataset, directory / name)
    return split_datasets([read_dataset(directory)], DataSection(validation=0.34))


def test_validation_images_are_held_out(split):
    (validation,) = split.validation.values()
    assert (len(split.training), len(validation)) == (4, 2)
    assert len(set(get_image_names(split.training + validation))) == 6


def test_test_split_is_not_used(split):
    (validation,) = split.validation.values()
    assert all(name.startswith("train/") for name in get_image_names(split.training + validation))


def test_calibration_uses_validation_images_then_training_images(split):
    (validation,) = split.validation.values()
    names = get_image_names(split.select_calibration_samples(5))
    assert set(names[:2]) == set(get_image_names(validation))
    assert len(set(names[2:]) & set(get_image_names(split.training))) == 3


def test_validation_dataset_replaces_held_out_images(tiny_dataset, tmp_path):
    validation_dataset = read_dataset(shutil.copytree(tiny_dataset, tmp_path / "validation"))
    split = split_datasets([read_dataset(tiny_dataset)], DataSection(), [validation_dataset])
    assert len(split.training) == 6
    assert split.validation == {str(validation_dataset.path): validation_dataset.samples}


def test_each_image_gets_weight_of_its_dataset(tiny_dataset):
    datasets = [read_dataset(tiny_dataset)] * 2
    split = split_datasets(datasets, DataSection(weights=(1, 3)))
    assert split.training_weights == [1] * 5 + [3] * 5


def test_wrong_weight_count_is_rejected(tiny_dataset):
    with pytest.raises(TextdetError, match="has 2 values for 1 datasets"):
        split_datasets([read_dataset(tiny_dataset)], DataSection(weights=(1, 3)))


def test_unreadable_validation_image_is_reported_once_and_skipped(tiny_dataset, tmp_path, caplog):
    dataset = read_dataset(shutil.copytree(tiny_dataset, tmp_path / "dataset"))
    path = tmp_path / "dataset/images/000002.jpg"
    path.write_bytes(path.read_bytes()[:2000])
    (validation,) = split_datasets([dataset], DataSection(validation=0)).validation.values()
    assert len(validation) == 5
    assert caplog.text.count("000002.jpg") == 1
