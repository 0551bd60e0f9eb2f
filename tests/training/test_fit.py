"""Whole runs of `textdet train`."""

import itertools
import signal
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from support.helpers import (
    assert_single_line_error,
    make_import_blocker,
    render_sign,
    run_textdet,
    start_python,
    wait_for_process,
)
from support.training import make_train_arguments, signal_after_save, start_instrumented_process

from tf_textdet import Detector
from tf_textdet.export import export
from tf_textdet.methods.regression.config import RegressionConfig
from tf_textdet.training.checkpoint import LATEST_FILENAME, load_checkpoint
from tf_textdet.training.config import load_config

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def resumed_run(tiny_dataset, tmp_path_factory):
    """A run of 12 steps that got SIGKILL after step 4 and SIGINT after step 8, and finished."""
    directory = tmp_path_factory.mktemp("run")
    overrides = "train.steps=12", "train.update_interval=2", "train.validations=3"
    arguments = make_train_arguments(tiny_dataset, directory, *overrides)
    first_output = wait_for_process(start_instrumented_process(arguments, 4), -signal.SIGKILL)
    with signal_after_save(signal.SIGINT, 8):
        interrupted = run_textdet(*arguments)
    finished = run_textdet(*arguments)
    return SimpleNamespace(
        directory=directory,
        arguments=arguments,
        first_output=first_output,
        interrupted=interrupted,
        finished=finished,
        latest=load_checkpoint(directory / LATEST_FILENAME),
    )


def test_run_logs_loaded_weight_count(resumed_run):
    weight_count = len(resumed_run.latest.weights)
    assert f"{weight_count} loaded, 0 resized, 0 left random" in resumed_run.first_output


def test_killed_run_resumes_from_latest_checkpoint(resumed_run):
    assert "resuming from step 4" in resumed_run.interrupted.stderr


def test_sigint_saves_after_current_step(resumed_run):
    assert resumed_run.interrupted.exit_code == 130
    assert "stopped at step 9; run the same command" in resumed_run.interrupted.stderr
    assert "resuming from step 9" in resumed_run.finished.stderr


def test_resumed_run_keeps_optimizer_iteration_count(resumed_run):
    assert resumed_run.latest.progress["step"] == resumed_run.latest.state["optimizer0"] == 12


def test_finished_run_logs_baseline_and_export_command(resumed_run):
    assert resumed_run.finished.exit_code == 0
    assert " before, " in resumed_run.finished.stderr
    assert "Next: textdet export" in resumed_run.finished.stderr


def test_ema_weights_differ_from_trained_weights(resumed_run):
    latest = resumed_run.latest
    assert any((latest.weights[name] != latest.state[name]).any() for name in latest.weights)


def test_best_checkpoint_has_highest_score(resumed_run):
    f_scores = [score["f"] for score in resumed_run.latest.progress["scores"]]
    assert len(f_scores) == 3
    assert load_checkpoint(resumed_run.directory).progress["scores"][-1]["f"] == max(f_scores)


def test_detection_size_is_fitted_to_labels(resumed_run):
    best = load_checkpoint(resumed_run.directory)
    assert best.settings.size not in (
        best.config.detect.size,
        load_config("cohesion-mobile").detect.size,
    )


def test_run_writes_tensorboard_scalars(resumed_run):
    from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

    events = EventAccumulator(str(resumed_run.directory / "tensorboard")).Reload()
    assert {"loss", "rate", "validation/f"} <= events.PluginTagToContent("scalars").keys()


def test_finished_run_is_not_modified(resumed_run):
    path = resumed_run.directory / LATEST_FILENAME
    content = path.read_bytes()
    assert run_textdet(*resumed_run.arguments).exit_code == 0
    result = run_textdet(*resumed_run.arguments, "--set", "train.batch=4")
    assert_single_line_error(result, "another train.batch", "--out")
    assert path.read_bytes() == content


def test_time_limit_replaces_step_count_and_loss_changes_on_schedule(tiny_dataset, tmp_path):
    overrides = [
        "train.steps=1",
        "train.update_interval=2",
        "method.accuracy_weight=[0, 1]",
        "method.accuracy_from=0.1",
    ]
    arguments = make_train_arguments(
        tiny_dataset, tmp_path, *overrides, initial_model="regression-mobile"
    )
    with (
        mock.patch("tf_textdet.training.schedule.monotonic", itertools.count(0, 3000).__next__),
        mock.patch.object(
            RegressionConfig, "loss", autospec=True, side_effect=RegressionConfig.loss
        ) as loss,
    ):
        assert run_textdet(*arguments, "--minutes", 1000).exit_code == 0
    progress = load_checkpoint(tmp_path / LATEST_FILENAME).progress
    assert progress["done"] == 1 and progress["step"] > 1 and progress["seconds"] > 0
    first_fraction, second_fraction = (call.args[1] for call in loss.call_args_list)
    assert first_fraction == 0 and 0.1 <= second_fraction < 1


def test_jax_distills_without_tensorflow_and_run_exports(tiny_dataset, tmp_path):
    pytest.importorskip("jax")
    source = make_import_blocker("tensorflow") + "from tf_textdet.cli import main; main()"
    overrides = "train.steps=12", "train.learning_rate=1e-4", "train.optimizer=muon"
    arguments = make_train_arguments(
        tiny_dataset, tmp_path, *overrides, initial_model="regression-mobile"
    )
    arguments += ["--teacher", "cohesion-mobile", "--unlabeled", tiny_dataset]
    wait_for_process(start_python("-c", source, *arguments, KERAS_BACKEND="jax"))
    trained_weights = load_checkpoint(tmp_path).weights
    initial_weights = load_checkpoint("regression-mobile").weights
    assert trained_weights.keys() == initial_weights.keys()
    change = trained_weights["logit0/kernel"] - initial_weights["logit0/kernel"]
    assert 0 < np.abs(change).max() < 0.01
    export(tmp_path, "tflite-int8", tmp_path / "model.tflite")
    assert len(Detector(tmp_path / "model.tflite")(render_sign()[0])) == 3


def test_divergence_is_an_error_and_keeps_finite_checkpoint(tiny_dataset, tmp_path):
    overrides = "train.learning_rate=1e30", "train.steps=30", "train.validations=0"
    result = run_textdet(*make_train_arguments(tiny_dataset, tmp_path, *overrides))
    initial_weights_line, error_line = result.stderr.splitlines()
    assert result.exit_code == 1 and initial_weights_line.startswith("initial weights")
    assert "NaN" in error_line and "train.learning_rate" in error_line
    assert all(np.isfinite(value).all() for value in load_checkpoint(tmp_path).weights.values())


def test_dataset_without_usable_word_is_rejected(tmp_path):
    render_sign()[0].save(tmp_path / "a.png")
    labels = "0,0,50,0,50,9,0,9,###\n1,1,9,9,line\n900,0,950,0,950,9,900,9,outside"
    (tmp_path / "a.txt").write_text(labels)
    result = run_textdet(*make_train_arguments(tmp_path, tmp_path / "run"))
    assert_single_line_error(result, "no usable word")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ("--set train.validations=0 --validation", "--validation needs train.validations above 0"),
        ("--unlabeled", "--unlabeled needs --teacher"),
        ("--teacher cohesion-mobile --set data.unlabeled=0 --unlabeled", "data.unlabeled above 0"),
    ],
)
def test_unused_input_is_rejected(tiny_dataset, tmp_path, options, expected_message):
    arguments = make_train_arguments(tiny_dataset, tmp_path)
    result = run_textdet(*arguments, *options.split(), tiny_dataset)
    assert_single_line_error(result, expected_message)
