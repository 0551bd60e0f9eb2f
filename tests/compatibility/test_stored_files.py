"""Files written by earlier releases keep opening. write_archive.py wrote the archives."""

import importlib
import json
import runpy
import shutil
import subprocess
import sys
import tarfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file
from shapely import Polygon

from tf_textdet import Detector

# (minimum IoU, maximum score difference). int8 kernels round differently on each CPU.
FLOAT_TOLERANCE = (0.97, 0.002)
INT8_TOLERANCE = (0.85, 0.05)
ADAM_BETA_1 = 0.9
ADAM_BETA_2 = 0.999
MUON_MOMENTUM = 0.95

# The .keras files were saved before their optimizers were built.
pytestmark = pytest.mark.filterwarnings("ignore:Skipping variable loading for optimizer")


@pytest.fixture(scope="module", params=["format_version_1", "format_version_2"])
def archive_directory(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp(request.param)
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.xz")) as archive:
        archive.extractall(directory, filter="data")
    return directory


@pytest.fixture(scope="module", params=["cohesion", "regression"])
def method_directory(request, archive_directory):
    return archive_directory / request.param


@pytest.fixture(scope="module")
def keras_model(method_directory):
    importlib.import_module(f"tf_textdet.methods.{method_directory.name}.losses")
    import keras

    return keras.saving.load_model(method_directory / "model.keras")


@pytest.fixture(scope="module")
def resumed_run(method_directory, tmp_path_factory):
    """A copy of the stored run, which stopped at step 10 of 11, after `textdet train`."""
    run_directory = shutil.copytree(
        method_directory / "run", tmp_path_factory.mktemp("resume") / "run"
    )
    paths = ["--data", str(method_directory.parent / "dataset"), "--out", str(run_directory)]
    with pytest.MonkeyPatch.context() as patch, suppress(SystemExit):
        patch.setattr(sys, "argv", ["textdet", "train", str(run_directory / "config.yaml"), *paths])
        runpy.run_module("tf_textdet", run_name="__main__")
    return run_directory


def read_progress(run_directory):
    with safe_open(run_directory / "latest.safetensors", "numpy") as checkpoint:
        return json.loads(checkpoint.metadata()["progress"])


def read_optimizer_state(run_directory):
    """Return the iteration count, and each trainable weight's (momentum, velocity)."""
    arrays = load_file(run_directory / "latest.safetensors")
    variable_count = sum(name.startswith("state:optimizer") for name in arrays)
    variables = [arrays[f"state:optimizer{index}"] for index in range(variable_count)]
    iteration_count, _learning_rate, *slots = variables
    return iteration_count, list(zip(slots[::2], slots[1::2], strict=True))


def read_arrays(batch, prefix):
    return {name.removeprefix(prefix): batch[name] for name in batch if name.startswith(prefix)}


@pytest.mark.parametrize(
    ("model_name", "tolerance"),
    [
        pytest.param("model.tflite", INT8_TOLERANCE, id="tflite"),
        pytest.param("model.onnx", FLOAT_TOLERANCE, id="onnx"),
        pytest.param("run", FLOAT_TOLERANCE, id="run", marks=pytest.mark.slow),
    ],
)
def test_stored_model_gives_stored_detections(method_directory, model_name, tolerance):
    min_iou, max_score_difference = tolerance
    records = json.loads((method_directory / "detections.json").read_text())
    expected_detections = records[model_name]["detections"]

    detections = Detector(method_directory / model_name)(method_directory.parent / "dataset/0.png")

    assert len(detections) == len(expected_detections) > 0
    for (vertices, score), expected in zip(detections, expected_detections, strict=True):
        polygon, expected_polygon = Polygon(vertices), Polygon(expected["polygon"])
        assert (polygon & expected_polygon).area / (polygon | expected_polygon).area > min_iou
        assert score == pytest.approx(expected["score"], abs=max_score_difference)


@pytest.mark.slow
def test_keras_model_gives_stored_outputs(method_directory, keras_model):
    batch = np.load(method_directory / "batch.npz")
    expected_outputs = read_arrays(batch, "outputs/")

    outputs = keras_model(batch["pixels"])

    assert outputs.keys() == expected_outputs.keys()
    for name, expected in expected_outputs.items():
        np.testing.assert_allclose(outputs[name], expected, rtol=1e-3, atol=5e-3)


@pytest.mark.slow
def test_keras_losses_give_stored_value(method_directory, keras_model):
    batch = np.load(method_directory / "batch.npz")
    targets, outputs = read_arrays(batch, "targets/"), read_arrays(batch, "outputs/")

    loss = keras_model.compute_loss(batch["pixels"], targets, outputs)

    assert float(loss) == pytest.approx(float(batch["loss"]), rel=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("archive_directory", ["format_version_2"], indirect=True)
def test_losses_import_registers_layers(method_directory):
    """This needs a new process, in which no other import has registered the layer classes."""
    program = (
        f"import sys, keras, tf_textdet.methods.{method_directory.name}.losses\n"
        "keras.saving.load_model(sys.argv[1])"
    )
    command = [sys.executable, "-c", program, method_directory / "model.keras"]

    result = subprocess.run(command, capture_output=True, text=True, timeout=300)

    assert result.returncode == 0, result.stderr


@pytest.mark.slow
def test_resume_continues_step_count(method_directory, resumed_run):
    stored_progress, progress = read_progress(method_directory / "run"), read_progress(resumed_run)

    assert (stored_progress["step"], progress["step"], progress["done"]) == (10, 11, 1)
    assert progress["scores"][:-1] == stored_progress["scores"]


@pytest.mark.slow
def test_resume_restores_optimizer_state(method_directory, resumed_run):
    """Whatever the gradient is, one update relates the new slots to the stored ones."""
    _, stored_slots = read_optimizer_state(method_directory / "run")

    iteration_count, slots = read_optimizer_state(resumed_run)

    assert iteration_count == 11
    muon_gradient_norm = muon_momentum_norm = 0
    for (stored_momentum, stored_velocity), (momentum, velocity) in zip(
        stored_slots, slots, strict=True
    ):
        if stored_velocity.any():
            gradient = (momentum - ADAM_BETA_1 * stored_momentum) / (1 - ADAM_BETA_1)
            expected_velocity = ADAM_BETA_2 * stored_velocity + (1 - ADAM_BETA_2) * gradient**2
            np.testing.assert_allclose(velocity, expected_velocity, rtol=1e-3, atol=1e-20)
        else:  # Muon has no velocity. Its momentum is a decayed sum of the gradients.
            muon_gradient_norm += np.linalg.norm(momentum - MUON_MOMENTUM * stored_momentum)
            muon_momentum_norm += np.linalg.norm(momentum)
    assert muon_gradient_norm <= muon_momentum_norm


@pytest.mark.slow
def test_resume_restores_weights(method_directory, resumed_run):
    """The last step's learning rate is 2e-5, which bounds each kernel's change."""
    stored_arrays = load_file(method_directory / "run/latest.safetensors")
    kernel_names = [name for name in stored_arrays if name.endswith("/kernel")]

    arrays = load_file(resumed_run / "latest.safetensors")

    assert arrays.keys() == stored_arrays.keys()
    assert 0 < max(abs(arrays[name] - stored_arrays[name]).max() for name in kernel_names) < 1e-3


@pytest.mark.slow
@pytest.mark.parametrize("archive_directory", ["format_version_1"], indirect=True)
def test_version_1_checkpoint_has_no_hysteresis_threshold(archive_directory):
    from tf_textdet.training.checkpoint import load_checkpoint

    checkpoint = load_checkpoint(archive_directory / "cohesion/run")
    assert checkpoint.config.method.faint_threshold is None
    assert checkpoint.settings.format_version == 1
    assert "faint_threshold" not in checkpoint.settings.decode
