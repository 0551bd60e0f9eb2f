"""Failures of the TF Serving clients, and SavedModels that tf-textdet did not export."""

import shutil

import pytest

from tf_textdet import Detector, TextdetError
from tf_textdet.runtimes.saved_model import SETTINGS_FILE

pytestmark = pytest.mark.slow
for_each_protocol = pytest.mark.parametrize("protocol", ["rest", "grpc"])


@pytest.fixture(scope="module")
def foreign_model(tmp_path_factory):
    """A SavedModel without settings, whose only function reads a file."""
    import tensorflow as tf

    directory = tmp_path_factory.mktemp("foreign")
    module = tf.Module()
    module.read = tf.function(tf.io.read_file, input_signature=[tf.TensorSpec([], tf.string)])
    tf.saved_model.save(module, str(directory))
    return directory


@pytest.fixture(scope="module")
def server(foreign_model):
    from support.server import StubServer

    with StubServer(foreign_model) as running_server:
        yield running_server


@for_each_protocol
def test_unknown_model_name_error_quotes_server(server, protocol):
    with pytest.raises(TextdetError, match=r"Servable not found.*other"):
        Detector(server.urls[protocol].replace("textdet", "other"))


@for_each_protocol
def test_timeout_error_gives_duration(server, protocol, monkeypatch):
    monkeypatch.setattr(server, "delay_seconds", 0.6)
    with pytest.raises(TextdetError, match=r"no response within 0\.2 s"):
        Detector(server.urls[protocol], timeout=0.2)


@for_each_protocol
def test_served_foreign_model_is_rejected(server, protocol):
    with pytest.raises(TextdetError, match="not a tf-textdet model"):
        Detector(server.urls[protocol])


@for_each_protocol
def test_stopped_server_gives_connection_error(foreign_model, protocol):
    from support.server import StubServer

    with StubServer(foreign_model) as stopped_server:
        url = stopped_server.urls[protocol]
    with pytest.raises(TextdetError, match="cannot reach the server"):
        Detector(url)


def test_saved_model_without_settings_is_rejected(foreign_model):
    with pytest.raises(TextdetError, match="not a tf-textdet model"):
        Detector(foreign_model)


def test_saved_model_that_reads_files_is_rejected(foreign_model, detector, tmp_path):
    directory = shutil.copytree(foreign_model, tmp_path / "model")
    (directory / SETTINGS_FILE).parent.mkdir()
    (directory / SETTINGS_FILE).write_text(detector.settings.to_json())
    with pytest.raises(TextdetError, match="uses the operation ReadFile"):
        Detector(directory)
