import numpy as np
import pytest
from support.helpers import run_textdet

from tf_textdet.data.dataset import read_dataset
from tf_textdet.data.synth import Scene, SyntheticTextGenerator
from tf_textdet.geometry.polygons import create_box


@pytest.fixture(scope="module")
def samples_by_run(font, tiny_dataset, tmp_path_factory):
    """The samples that three runs of `textdet data synth` wrote."""
    directory = tmp_path_factory.mktemp("synth")
    font_path = directory / "font.otf"
    font_path.write_bytes(font.get_face(9).font_bytes)
    options = "--count", 2, "--size", 256, "--fonts", font_path, "--backgrounds", tiny_dataset
    samples = {}
    for name, seed in {"first": 1, "same_seed": 1, "other_seed": 2}.items():
        result = run_textdet("data", "synth", "--out", directory / name, "--seed", seed, *options)
        assert result.exit_code == 0
        samples[name] = read_dataset(directory / name).samples
    return samples


def test_seed_determines_images(samples_by_run):
    images = {
        name: [sample.image.read() for sample in samples]
        for name, samples in samples_by_run.items()
    }
    assert images["first"] == images["same_seed"] != images["other_seed"]


def test_labels_have_24_vertices(samples_by_run):
    samples = [sample for samples in samples_by_run.values() for sample in samples]
    assert {len(word.polygon) for sample in samples for word in sample.words} == {24}


def test_documents_are_written_with_ignore_regions(font, tmp_path, monkeypatch):
    document = Scene(np.zeros((64, 64, 3), np.uint8), ignore_regions=[create_box(1, 2, 30, 9)])
    monkeypatch.setattr(SyntheticTextGenerator, "generate_document", lambda *_: document)
    (tmp_path / "font.otf").write_bytes(font.get_face(9).font_bytes)
    options = "--count", 1, "--size", 64, "--fonts", tmp_path / "font.otf", "--documents", 1
    assert run_textdet("data", "synth", "--out", tmp_path / "output", *options).exit_code == 0
    assert (tmp_path / "output/gt/gt_000000.txt").read_text() == "1,2,30,2,30,9,1,9,###\n"
