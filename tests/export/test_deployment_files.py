import pytest
import yaml
from support.export import SCRIPTS_DIRECTORY


@pytest.fixture
def service():
    return yaml.safe_load((SCRIPTS_DIRECTORY / "compose.yaml").read_text())["services"]["textdet"]


def test_compose_file_publishes_ports_on_localhost_only(service):
    assert {port.split(":")[0] for port in service["ports"]} == {"127.0.0.1"}


@pytest.mark.slow
def test_compose_file_mounts_model_and_config_files(service):
    from google.protobuf import text_format
    from tensorflow_serving.config.model_server_config_pb2 import ModelServerConfig

    text = (SCRIPTS_DIRECTORY / "models.config").read_text()
    (model,) = text_format.Parse(text, ModelServerConfig()).model_config_list.config
    config_paths = {option.split("=")[1] for option in service["command"] if "file=" in option}
    mounted_paths = {volume.split(":")[1] for volume in service["volumes"]}
    assert mounted_paths == {model.base_path, *config_paths}
