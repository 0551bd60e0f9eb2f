import pytest
from support.helpers import assert_single_line_error, render_sign, run_textdet
from support.labels import create_exif, read_words, write_files

from tf_textdet.data.dataset import read_dataset
from tf_textdet.data.label_writer import WRITE_FORMATS

TEXTS = ["OPEN", "1,000", "2015", 'say "hi"', "a,1,2,3", "营业", "###", "", "0.5", "text", "####5"]


@pytest.fixture
def rotated_dataset(tmp_path):
    """One 480 x 260 photo with EXIF orientation 6, labeled in stored coordinates."""
    lines = []
    for index, text in enumerate(TEXTS):
        y = 5 + 20 * index
        escaped = text.replace('"', '""')
        lines.append(f'10.5,{y},60,{y - 2},110,{y},110,{y + 9},10.5,{y + 9},"{escaped}"')
    directory = write_files(tmp_path / "dataset", {"gt_a.txt": "\n".join(lines)})
    render_sign()[0].save(directory / "a.jpg", exif=create_exif(6))
    return directory


def run_convert(source, output_directory, *options):
    result = run_textdet("data", "convert", source, "--out", output_directory, *options)
    assert result.exit_code == 0, result.stderr
    return output_directory


def read_labels(path):
    return [(word.polygon.round(3).tolist(), word.text, word.ignore) for word in read_words(path)]


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_round_trip_is_lossless(rotated_dataset, tmp_path, format):
    converted = run_convert(rotated_dataset, tmp_path / "converted", "--to", format)
    restored = run_convert(converted, tmp_path / "restored", "--to", "icdar")
    assert read_labels(restored) == read_labels(rotated_dataset)
    assert [word.text for word in read_words(restored)] == TEXTS
    assert (restored / "images/a.jpg").read_bytes() == (rotated_dataset / "a.jpg").read_bytes()


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_only_icdar_ignores_exif_orientation(rotated_dataset, tmp_path, format):
    converted = run_convert(rotated_dataset, tmp_path / "converted", "--to", format)
    (sample,) = read_dataset(converted).samples
    assert sample.read_size_wh() == ((480, 260) if format == "icdar" else (260, 480))


def test_max_side_scales_labels_with_image(rotated_dataset, tmp_path):
    run_convert(rotated_dataset, tmp_path / "small", "--max-side", 240, "--image-format", "webp")
    (sample,) = read_dataset(tmp_path / "small").samples
    assert (sample.image.name, sample.read_size_wh()) == ("images/a.webp", (130, 240))
    assert sample.words[0].polygon[0].tolist() == [(260 - 5) / 2, 10.5 / 2]


def test_non_empty_output_directory_is_rejected(rotated_dataset, tmp_path):
    output_directory = run_convert(rotated_dataset, tmp_path / "output")
    result = run_textdet("data", "convert", rotated_dataset, "--out", output_directory)
    assert_single_line_error(result, "not empty", "--out")


def test_image_name_cannot_escape_output_directory(tmp_path):
    label = {"imageWidth": 9, "imageHeight": 9, "shapes": []}
    contents = {
        "a.json": label | {"imagePath": "../../../x.png"},
        "b.json": label | {"imagePath": str(tmp_path / "y.png")},
    }
    source = write_files(tmp_path / "dataset", contents)
    output_directory = run_convert(source, tmp_path / "a/b/c/output", "--to", "labelme")
    assert len(list(output_directory.rglob("*.json"))) == 2
    assert len(list(tmp_path.rglob("*.json"))) == 4
