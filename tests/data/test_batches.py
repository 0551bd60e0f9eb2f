import itertools
import shutil
from collections import Counter
from contextlib import closing
from unittest import mock

import numpy as np
import pytest
from PIL import Image
from support.helpers import render_sign
from support.training import SMALL_BATCH_OVERRIDES

from tf_textdet.data.annotations import AnnotatedImage
from tf_textdet.data.batches import batches
from tf_textdet.data.dataset import read_dataset
from tf_textdet.data.unlabeled import list_unlabeled_images
from tf_textdet.errors import TextdetError
from tf_textdet.methods.cohesion.targets import WEIGHT
from tf_textdet.training.config import load_config


def generate_batches(samples, count, *overrides, config_name="cohesion-mobile", **options):
    config = load_config(config_name, [*SMALL_BATCH_OVERRIDES, *overrides])
    with closing(batches(config, samples, **options)) as source:
        return list(itertools.islice(source, count))


def get_pixel_bytes(batch_list):
    return [pixels.tobytes() for pixels, _ in batch_list]


@pytest.fixture
def samples(tiny_dataset):
    return read_dataset(tiny_dataset).samples


@pytest.fixture
def samples_with_truncated_image(tiny_dataset, tmp_path):
    dataset = read_dataset(shutil.copytree(tiny_dataset, tmp_path / "dataset"))
    path = tmp_path / "dataset/images/000002.jpg"
    path.write_bytes(path.read_bytes()[:2000])
    return dataset.samples


@pytest.mark.parametrize("config_name", ["cohesion-mobile", "regression-mobile"])
def test_degenerate_polygons_give_finite_targets(tmp_path, config_name):
    render_sign()[0].save(tmp_path / "a.png")
    labels = "9,9,90,9,9,40,90,40 9,60,9,90,90,90,90,60 5,5,5,5,80,5,80,9 3,3,9,9 "
    labels += "-99,0,60,0,60,30,-99,30 0,0,70,0,0,50"
    (tmp_path / "a.txt").write_text(labels.replace(" ", "\n"))
    samples = read_dataset(tmp_path).samples
    ((_, targets),) = generate_batches(
        samples, 1, "augment.size=640", config_name=config_name, batch_size=24
    )
    assert all(np.isfinite(array).all() and array[..., 0].any() for array in targets.values())


@pytest.mark.parametrize("worker_count", [0, pytest.param(2, marks=pytest.mark.slow)])
def test_unreadable_image_is_logged_once(samples_with_truncated_image, caplog, worker_count):
    batch_list = generate_batches(
        samples_with_truncated_image, 2, f"data.workers={worker_count}", batch_size=12
    )
    assert [len(pixels) for pixels, _ in batch_list] == [12, 12]
    assert caplog.text.count("000002.jpg") == 1


@pytest.mark.parametrize("worker_count", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_no_readable_image_is_an_error(samples_with_truncated_image, caplog, worker_count):
    samples = [sample for sample in samples_with_truncated_image if "000002" in sample.name]
    with pytest.raises(TextdetError, match="none of the 1 training images can be read"):
        generate_batches(samples, 1, f"data.workers={worker_count}")
    assert "000002.jpg" in caplog.text


@pytest.mark.parametrize(("megabytes", "expect_reloading"), [(64, False), (1, True)])
def test_images_are_decoded_again_only_if_cache_is_too_small(samples, megabytes, expect_reloading):
    with mock.patch.object(
        AnnotatedImage, "open_image", autospec=True, side_effect=AnnotatedImage.open_image
    ) as open_image:
        generate_batches(samples, 10, f"data.pool_megabytes={megabytes}")
    assert (open_image.call_count > len(samples)) == expect_reloading


@pytest.mark.slow
def test_workers_are_seeded_and_differ_from_each_other(samples):
    first_run, second_run = (
        get_pixel_bytes(generate_batches(samples, 4, "data.workers=2")) for _ in range(2)
    )
    assert first_run == second_run
    assert len(set(first_run)) == 4


def test_images_are_sampled_in_proportion_to_their_weights(tmp_path):
    for color in "blue", "red":
        Image.new("RGB", (64, 64), color).save(tmp_path / f"{color}.png")
    ((pixels, _),) = generate_batches(
        list_unlabeled_images(tmp_path),
        1,
        "augment.tiles=1",
        "augment.colour=0",
        sample_weights=[1, 4],
        batch_size=400,
    )
    red_means, _, blue_means = pixels.mean((1, 2)).T
    assert (red_means > blue_means).mean() == pytest.approx(0.8, abs=0.06)


@pytest.mark.parametrize("cells_per_side", [1, 2])
def test_unlabeled_crops_are_entirely_ignore_region(samples, tiny_dataset, cells_per_side):
    ((_, targets),) = generate_batches(
        samples,
        1,
        "data.unlabeled=1",
        f"augment.tiles={cells_per_side}",
        unlabeled=list_unlabeled_images(tiny_dataset),
        batch_size=16,
    )
    assert not targets["maps"][..., : WEIGHT + 1].any()


def test_unlabeled_fraction_is_followed(samples, tiny_dataset):
    ((_, targets),) = generate_batches(
        samples,
        1,
        "data.unlabeled=0.3",
        "augment.tiles=1",
        unlabeled=list_unlabeled_images(tiny_dataset),
        batch_size=200,
    )
    is_unlabeled = ~targets["maps"][..., WEIGHT].any((1, 2))
    assert is_unlabeled.mean() == pytest.approx(0.3, abs=0.08)


def test_batch_repeats_yields_each_batch_that_often_and_never_twice_in_a_row(samples):
    expected_batches = get_pixel_bytes(generate_batches(samples, 4))
    repeated_batches = get_pixel_bytes(generate_batches(samples, 60, "data.batch_repeats=3"))
    use_counts = Counter(repeated_batches)
    assert [use_counts[batch] for batch in expected_batches] == [3] * 4
    assert all(first != second for first, second in itertools.pairwise(repeated_batches))
