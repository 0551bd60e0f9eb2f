import json

import numpy as np
import pytest
from PIL import Image
from support.labels import POINTS, POINTS_LINE, create_exif, read_words, write_dataset, write_files

from tf_textdet.data.annotations import AnnotatedImage, TextInstance, create_text_instance
from tf_textdet.data.convert import convert_dataset
from tf_textdet.data.dataset import read_dataset
from tf_textdet.data.label_writer import WRITE_FORMATS, LabelWriter

TEXTS = ["", "a", "3,25", "0.5", "007", ",", '"', "Latin,a", " a;", "a\nb", "营业", "###", "text"]
NAMES = ["1", "01", "res_1", "gt_1", "a b", "a_b"]


def generate_samples(rng):
    """Return images whose words share a few vertex counts, texts and scores."""
    vertex_counts = rng.choice([3, 4, 4, 5, 8, 14], 2)
    texts = rng.choice(TEXTS, rng.integers(1, 4))
    scores = rng.choice([None, None, 1, 0.25], 2)
    ignore_probability = rng.choice([0, 0.3])

    def generate_word():
        angles = np.linspace(0, 2 * np.pi, rng.choice(vertex_counts), endpoint=False)
        offsets = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(5, 40, 2)
        polygon = (offsets + rng.uniform(40, 60, 2)).round(rng.choice([0, 2]))
        ignore = rng.random() < ignore_probability
        return create_text_instance(polygon, rng.choice(texts), ignore, rng.choice(scores))

    return [
        AnnotatedImage(
            f"{name}.png", [generate_word() for _ in range(rng.integers(1, 4))], (99, 99)
        )
        for name in rng.choice(NAMES, 2, replace=False)
    ]


def describe_words(words):
    """An ignore region without a transcription may be read as "###"."""
    return sorted(
        repr((word.polygon.tolist(), word.text.replace("###", ""), word.ignore, word.score))
        for word in words
    )


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_random_labels_survive_round_trip(tmp_path, format):
    for seed in range(100):
        samples = generate_samples(np.random.default_rng(seed))
        convert_dataset(samples, tmp_path / str(seed), format)
        expected = describe_words(word for sample in samples for word in sample.words)
        assert describe_words(read_words(tmp_path / str(seed))) == expected, seed


def write_word(output_directory, format, image_path, **fields):
    writer = LabelWriter(output_directory, format)
    word = TextInstance(np.array(POINTS, float), **fields)
    writer.write_labels(image_path.stem, image_path, (200, 100), [word])
    writer.close()
    return output_directory


def test_icdar_line_ends_in_score(tmp_path):
    write_word(tmp_path, "icdar", tmp_path / "a.png", score=0.5)
    assert [path.read_text() for path in tmp_path.iterdir()] == [f"{POINTS_LINE},0.5000\n"]


def test_edited_icdar_line_overrides_sidecar(tmp_path):
    write_word(tmp_path, "icdar", tmp_path / "a.png", text="old", ignore=True)
    assert (tmp_path / "gt_a.txt").read_text() == f"{POINTS_LINE},###\n"
    write_files(tmp_path, {"gt_a.txt": f"{POINTS_LINE},new"})
    assert [(word.text, word.ignore) for word in read_words(tmp_path)] == [("new", False)]


@pytest.mark.parametrize("directory_name", [".", "photos", "labels"])
def test_paddleocr_has_directory_and_ignore_marker(tmp_path, directory_name):
    directory = tmp_path / directory_name
    write_word(directory, "paddleocr", tmp_path / "photos/a.png", text="a", ignore=True)
    name, items = (directory / "Label.txt").read_text().split("\t")
    assert (name, json.loads(items)[0]["transcription"]) == ("photos/a.png", "###")


@pytest.mark.parametrize(("orientation", "size_wh"), [(1, (200, 100)), (6, (100, 200))])
def test_labelme_embeds_image_from_outside_its_directory(tmp_path, orientation, size_wh):
    Image.new("RGB", (200, 100)).save(tmp_path / "a.jpg", exif=create_exif(orientation))
    writer = LabelWriter(tmp_path / "labels", "labelme")
    writer.write_labels("a", tmp_path / "a.jpg", size_wh, [], orientation)
    assert read_dataset(tmp_path / "labels").samples[0].read_header() == (size_wh, 1)
    assert read_dataset(tmp_path).samples[0].image_name == "a.jpg"


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_unlabeled_image_is_copied_and_stays_unlabeled(tmp_path, format):
    source = write_dataset(tmp_path / "source", "images/a.txt", POINTS_LINE)
    dataset = read_dataset(write_files(source, {"other/a.png": "unlabeled"}))
    output_directory = tmp_path / "output"
    convert_dataset(
        dataset.samples, output_directory, format, unlabeled_images=dataset.unlabeled_images
    )
    assert [file.read() for file in read_dataset(output_directory).unlabeled_images] == [
        b"unlabeled"
    ]
