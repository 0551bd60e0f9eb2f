import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shapely
from support.helpers import compare_polygons, compute_f_score, render_sign

from tf_textdet import Detector, TextdetError
from tf_textdet.data.synth import SyntheticTextGenerator
from tf_textdet.images.encoding import encode_image

IMAGE, BOXES = render_sign()


@pytest.fixture(scope="module")
def sign_detections(preset_detector):
    return preset_detector(IMAGE)


@pytest.fixture(scope="module")
def cropped_scenes():
    """333 x 331 crops of synthetic scenes, whose borders cross words."""
    generator = SyntheticTextGenerator.from_builtin()
    rng = np.random.default_rng(0)
    return [generator.generate_scene(rng).image[70:401, 90:423] for _ in range(8)]


def test_words_are_in_reading_order(sign_detections):
    comparison = compare_polygons(BOXES, sign_detections.polygons)
    assert len(sign_detections) == 3
    assert comparison.pairs.second[comparison.find_matches()].tolist() == [0, 1, 2]


def test_words_group_into_lines(sign_detections):
    assert [len(line) for line in sign_detections.lines()] == [2, 1]
    assert sign_detections.line_numbers.tolist() == [0, 0, 1]


def test_rotated_boxes_match_ground_truth(sign_detections):
    assert np.abs(sign_detections.rotated_boxes - BOXES).max() < 12


def test_boxes_match_ground_truth(sign_detections):
    expected_boxes = np.array(BOXES)[:, [0, 2]].reshape(3, 4)
    assert np.abs(sign_detections.boxes - expected_boxes).max() < 12


def test_polygons_are_valid_and_inside_image(preset_detector, cropped_scenes):
    words = [word for image in cropped_scenes for word in preset_detector(image)]
    assert len(words) > 30
    for polygon, score in words:
        assert shapely.Polygon(polygon).is_valid
        assert len(polygon) <= 40
        assert 0 < score <= 1
        assert ((polygon >= 0) & (polygon <= (333, 331))).all()


@pytest.mark.slow
def test_results_do_not_depend_on_threads_or_previous_image_sizes(preset_detector):
    images = [IMAGE.resize((400 + 40 * step, 220 + 20 * step)) for step in range(6)]
    expected_records = [preset_detector(image).to_dict() for image in images]
    order = np.random.default_rng(0).integers(0, 6, 36)

    with ThreadPoolExecutor(4) as executor:
        results = list(executor.map(preset_detector, [images[index] for index in order]))

    assert [result.to_dict() for result in results] == [expected_records[index] for index in order]


def test_min_score_drops_detections():
    assert len(Detector(min_score=1)(IMAGE)) == 0


def test_explicit_size_detects_words():
    assert compute_f_score(BOXES, Detector(size=256, threads=1)(IMAGE).polygons) == 1


@pytest.mark.parametrize(("name", "value"), [("size", 0), ("min_score", 60), ("threads", 0)])
def test_invalid_argument_error_names_parameter_and_value(name, value):
    with pytest.raises(TextdetError, match=f"`{name}` must be .*, not {value}"):
        Detector(**{name: value})


def test_stream_continues_after_unreadable_file(detector, tmp_path):
    (tmp_path / "a.png").write_text("not an image")
    IMAGE.save(tmp_path / "b.png")

    failure, success = detector.stream(tmp_path)

    assert (failure.input.name, failure.found) == ("a.png", None)
    assert "not an image" in str(failure.error)
    assert (success.input.name, len(success.found), success.error) == ("b.png", 3, None)


def test_per_call_min_score_does_not_persist(detector):
    assert len(detector(IMAGE, min_score=1)) == 0
    assert len(detector(IMAGE)) == 3


def test_roi_result_is_in_image_coordinates(detector):
    detections = detector(IMAGE, roi=(30.5, 120, 9999, 260))
    assert (detections.width, detections.height) == IMAGE.size
    assert compute_f_score(BOXES[2:], detections.polygons) == 1


@pytest.mark.parametrize(
    "roi", [(0, 0, 10), (50, 0, 40, 10), (500, 0, 600, 10), (0, 0, np.nan, 10), "abcd", 5]
)
def test_invalid_roi_is_rejected(detector, roi):
    with pytest.raises(TextdetError, match="`roi` must be"):
        detector(IMAGE, roi=roi)


def test_bgr_array_gives_result_of_rgb_array(detector):
    rgb = np.asarray(render_sign(text_color="red", background="skyblue")[0])
    assert detector(rgb[..., ::-1], bgr=True).to_dict() == detector(rgb).to_dict()
    assert detector(rgb[..., ::-1]).to_dict() != detector(rgb).to_dict()


@pytest.mark.parametrize("wrap", [io.BytesIO, memoryview])
def test_binary_file_and_buffer_are_decoded(detector, wrap):
    data = encode_image(np.asarray(IMAGE), "PNG")
    assert detector(wrap(data)).to_dict() == detector(IMAGE).to_dict()


def test_text_file_is_rejected(detector):
    with pytest.raises(TextdetError, match='mode "rb"'):
        detector(io.StringIO("text"))


def test_map_yields_results_in_order_until_first_error(detector):
    results = detector.map([IMAGE, np.zeros((40, 40), np.uint8), b"corrupt"])
    assert [len(next(results)), len(next(results))] == [3, 0]
    with pytest.raises(TextdetError, match="not an image"):
        next(results)


def test_map_allows_generator_to_reuse_buffer(detector):
    def iterate_frames():
        buffer = np.array(IMAGE)
        yield buffer
        buffer[120:] = 255
        yield buffer

    assert [len(result) for result in detector.map(iterate_frames())] == [3, 2]


def test_map_passes_options(detector):
    assert [len(result) for result in detector.map([IMAGE], roi=(0, 0, 480, 120))] == [2]
    assert [len(result) for result in detector.map([IMAGE], min_score=1)] == [0]


@pytest.mark.parametrize("image", ["a.jpg", np.asarray(IMAGE)], ids=["path", "array"])
def test_map_rejects_single_image(detector, image):
    with pytest.raises(TextdetError, match="iterable of images"):
        detector.map(image)
