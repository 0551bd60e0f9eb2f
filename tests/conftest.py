import os
from pathlib import Path

import pytest
from hypothesis import settings

from tf_textdet import Detector
from tf_textdet.presets import PRESETS
from tf_textdet.utils.onednn import disable_onednn_if_slow

# --doctest-modules would import TensorFlow with these support modules.
collect_ignore = ["support/one_step.py", "support/server.py"]
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
disable_onednn_if_slow()  # Test modules import TensorFlow directly.
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_directory():
    """The root of the real datasets. Tests that use it are skipped without TEXTDET_DATA."""
    if not os.environ.get("TEXTDET_DATA"):
        pytest.skip("TEXTDET_DATA is not set")
    return Path(os.environ["TEXTDET_DATA"]).resolve()


@pytest.fixture(scope="session")
def detector():
    return Detector()


@pytest.fixture(scope="session", params=PRESETS)
def preset_detector(request):
    """A detector for each preset: a test that uses it runs once per preset."""
    return Detector(request.param)


@pytest.fixture(scope="session")
def tiny_dataset(tmp_path_factory):
    """A directory of six synthetic images with their labels."""
    from tf_textdet.data.synth import SyntheticTextGenerator
    from tf_textdet.data.synth.dataset import write_synthetic_dataset

    directory = tmp_path_factory.mktemp("tiny") / "set"
    write_synthetic_dataset(
        SyntheticTextGenerator.from_builtin(), directory, range(6), 256, 0, None
    )
    return directory
