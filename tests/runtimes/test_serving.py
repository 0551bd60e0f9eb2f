"""The SavedModel export, run in this process and behind the REST and gRPC clients."""

import base64
import json
import shutil
import urllib.request
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from support.export import METHOD_PRESETS, create_verification_directory, encode_with_orientation
from support.helpers import compare_polygons, render_page, render_sign

from tf_textdet import Detector, TextdetError
from tf_textdet.export import export
from tf_textdet.methods import get_response_decoder
from tf_textdet.presets import get_preset_path

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=METHOD_PRESETS)
def preset(request):
    return request.param


@pytest.fixture(scope="module")
def version_directory(preset, tmp_path_factory):
    """A SavedModel that was exported to a directory which already had version 6."""
    directory = tmp_path_factory.mktemp("served")
    (directory / "6").mkdir()
    check_on = create_verification_directory(tmp_path_factory)
    return export(preset, "saved-model", directory, check_on=check_on).path


@pytest.fixture(scope="module")
def server(version_directory):
    from support.server import StubServer

    with StubServer(version_directory) as running_server:
        yield running_server


@pytest.fixture(scope="module")
def keras_detector(preset):
    return Detector(get_preset_path(preset, ".safetensors"))


@pytest.fixture(scope="module")
def rotated_jpeg():
    return encode_with_orientation(render_sign()[0].transpose(Image.Transpose.ROTATE_90), "JPEG", 6)


def assert_polygons_match(expected, actual, min_iou):
    comparison = compare_polygons(expected, actual)
    matches = comparison.find_matches()
    assert len(matches) == len(expected) == len(actual) > 0
    assert comparison.iou[matches].min() > min_iou


def decode_row(response, row, settings):
    """Return the polygons of one row of a serving_default response, in image coordinates."""
    outputs = {name: values[row, ...] for name, values in response.items()}
    decode = get_response_decoder(settings.method)
    shape_hw = tuple(outputs["input_shape"])
    detections = decode(outputs, shape_hw, settings.min_score, **settings.decode)
    return [polygon / outputs["scale"] for polygon in detections.polygons]


def test_export_adds_next_version(version_directory):
    assert version_directory.name == "7"


@pytest.mark.parametrize("source", ["rest", "grpc", "directory"])
def test_detections_match_keras(server, version_directory, source, keras_detector, rotated_jpeg):
    detector = Detector(version_directory.parent if source == "directory" else server.urls[source])
    assert detector.settings == keras_detector.settings
    expected = keras_detector(rotated_jpeg).polygons
    assert_polygons_match(expected, detector(rotated_jpeg).polygons, min_iou=0.97)
    assert len(detector(np.zeros((40, 50), np.uint8))) == 0


def test_batch_of_mixed_sizes_matches_keras(server, keras_detector, rotated_jpeg):
    large_png = encode_with_orientation(render_sign()[0].resize((3200, 1733)), "PNG")
    blank_jpeg = encode_with_orientation(Image.new("L", (9, 9)))
    detector = Detector(keras_detector.runtime)
    detector.settings = replace(detector.settings, adaptive=False)

    inputs = {"image_bytes": [rotated_jpeg, large_png, blank_jpeg]}
    response = server.predict("textdet", "serving_default", inputs)

    assert {len(values) for values in response.values()} == {3}
    for row, encoded in enumerate([rotated_jpeg, large_png]):
        actual = decode_row(response, row, detector.settings)
        assert_polygons_match(detector(encoded).polygons, actual, min_iou=0.93)
    assert decode_row(response, 2, detector.settings) == []


def test_response_for_dense_720p_image_is_under_100_kilobytes(server):
    image, boxes = render_page((1280, 720), 30, row_pitch=3.5)
    instance = {"b64": base64.b64encode(encode_with_orientation(image)).decode()}
    body = json.dumps({"instances": [instance]}).encode()
    with urllib.request.urlopen(f"{server.urls['rest']}:predict", body, timeout=60) as response:
        assert 1000 < len(response.read()) < 100_000
    assert len(boxes) > 40


def test_warmup_requests_run_every_signature(server, version_directory):
    import tensorflow as tf
    from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

    path = version_directory / "assets.extra/tf_serving_warmup_requests"
    records = tf.data.TFRecordDataset(str(path))
    requests = [PredictionLog.FromString(record.numpy()).predict_log.request for record in records]
    assert {x.model_spec.signature_name for x in requests} == set(server.model.signatures)
    for request in requests:
        inputs = {name: tf.make_ndarray(value) for name, value in request.inputs.items()}
        response = server.predict("textdet", request.model_spec.signature_name, inputs)
        assert {len(values) for values in response.values()} == {1}


def test_truncated_saved_model_is_rejected(version_directory, tmp_path):
    graph_path = shutil.copytree(version_directory, tmp_path / "1") / "saved_model.pb"
    graph_path.write_bytes(graph_path.read_bytes()[:5000])
    with pytest.raises(TextdetError, match="truncated or corrupt"):
        Detector(tmp_path)
