import json
import signal
import socket
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support.helpers import start_python, wait_for_process
from support.training import make_train_arguments, start_instrumented_process

from tf_textdet.training.checkpoint import LATEST_FILENAME, load_checkpoint

pytestmark = pytest.mark.slow

ONE_STEP_SCRIPT = Path(__file__).parents[1] / "support/one_step.py"


def create_tf_configs():
    """Return TF_CONFIG for each of two workers on loopback."""
    with (
        socket.create_server(("127.0.0.1", 0)) as first,
        socket.create_server(("127.0.0.1", 0)) as second,
    ):
        addresses = [f"127.0.0.1:{server.getsockname()[1]}" for server in (first, second)]
    return [
        json.dumps({"cluster": {"worker": addresses}, "task": {"type": "worker", "index": index}})
        for index in (0, 1)
    ]


@pytest.fixture(scope="module")
def single_device_step(tiny_dataset, tmp_path_factory):
    path = tmp_path_factory.mktemp("single_device") / "step.npz"
    wait_for_process(start_python(ONE_STEP_SCRIPT, path, tiny_dataset, 1))
    return np.load(path)


def assert_same_step(expected, path):
    actual = np.load(path)
    assert (expected["replica_count"], actual["replica_count"]) == (1, 2)
    assert actual["loss"] == pytest.approx(expected["loss"], 1e-4)
    difference = actual["update"] - expected["update"]
    assert np.linalg.norm(difference) < 0.005 * np.linalg.norm(expected["update"])


def test_two_devices_match_single_device_step(single_device_step, tiny_dataset, tmp_path):
    wait_for_process(start_python(ONE_STEP_SCRIPT, tmp_path / "step.npz", tiny_dataset, 2))
    assert_same_step(single_device_step, tmp_path / "step.npz")


def test_two_workers_match_single_device_step(single_device_step, tiny_dataset, tmp_path):
    workers = [
        start_python(ONE_STEP_SCRIPT, tmp_path / f"{index}.npz", tiny_dataset, 1, TF_CONFIG=config)
        for index, config in enumerate(create_tf_configs())
    ]
    for index, worker in enumerate(workers):
        wait_for_process(worker)
        assert_same_step(single_device_step, tmp_path / f"{index}.npz")


@pytest.fixture(scope="module")
def resumed_job(tiny_dataset, tmp_path_factory):
    """A job of two workers and 24 steps that was killed at step 12 and started again."""
    directory = tmp_path_factory.mktemp("job")
    overrides = "train.steps=24", "train.update_interval=4", "train.validations=2"
    arguments = make_train_arguments(tiny_dataset, directory, *overrides)

    def start_workers(kill_step):
        return [
            start_instrumented_process(arguments, kill_step, TF_CONFIG=config)
            for config in create_tf_configs()
        ]

    chief, worker = start_workers(kill_step=12)
    try:
        wait_for_process(chief, -signal.SIGKILL)
    finally:
        worker.kill()
        worker.communicate()
    chief_output, worker_output = map(wait_for_process, start_workers(kill_step=None))
    latest = load_checkpoint(directory / LATEST_FILENAME)
    return SimpleNamespace(chief_output=chief_output, worker_output=worker_output, latest=latest)


def test_killed_job_resumes_and_finishes(resumed_job):
    assert "resuming from step 12" in resumed_job.chief_output
    assert resumed_job.latest.progress["step"] == resumed_job.latest.state["optimizer0"] == 24


def test_only_chief_saves_checkpoints(resumed_job):
    assert "SAVE" in resumed_job.chief_output
    assert "SAVE" not in resumed_job.worker_output


def test_workers_train_on_different_examples(resumed_job):
    chief_examples, worker_examples = (
        {line for line in output.splitlines() if line.startswith("EXAMPLE")}
        for output in (resumed_job.chief_output, resumed_job.worker_output)
    )
    assert len(chief_examples) > 10 and len(worker_examples) > 10
    assert not chief_examples & worker_examples
