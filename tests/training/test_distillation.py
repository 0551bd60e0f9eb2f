import shutil
import signal
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from support.helpers import assert_single_line_error, run_textdet
from support.training import make_train_arguments, signal_after_save

from tf_textdet.errors import TextdetError
from tf_textdet.methods.cohesion.targets import WEIGHT
from tf_textdet.training.checkpoint import LATEST_FILENAME, Checkpoint, load_checkpoint
from tf_textdet.training.config import load_config

pytestmark = pytest.mark.slow


def compute_teacher_loss(student_maps, teacher_maps, label_weight):
    """Return the distillation term alone, for (1, 32, 32, 5) probabilities."""
    method = load_config("cohesion-mobile").method
    targets = np.zeros((1, 32, 32, 7), np.float32)
    targets[..., WEIGHT] = label_weight
    logits = np.log(student_maps / (1 - student_maps))
    outputs = np.concatenate([logits, teacher_maps], axis=-1).astype(np.float32)
    with_teacher, without_teacher = (
        float(method.build_distillation_losses(0, teacher_weight)["maps"](targets, outputs))
        for teacher_weight in (1, 0)
    )
    return with_teacher - without_teacher


@pytest.mark.parametrize("label_weight", [0, 1])
def test_loss_is_minimal_at_teacher_maps(label_weight):
    rng = np.random.default_rng(0)
    teacher_maps = rng.uniform(0.1, 0.9, (1, 32, 32, 5))
    minimum = compute_teacher_loss(teacher_maps, teacher_maps, label_weight)
    # Sharpened maps would be the minimum of a Dice loss without squares.
    sharpening = 0.1 * (teacher_maps - 0.5)
    for change in (0.02, -0.02, sharpening, -sharpening, rng.uniform(-0.05, 0.05, (32, 32, 5))):
        assert compute_teacher_loss(teacher_maps + change, teacher_maps, label_weight) > minimum


@pytest.mark.parametrize(
    ("probability", "label_weight", "is_ignored"),
    [(0.4, 0, True), (0.4, 1, False), (0.1, 0, False), (0.9, 0, False)],
)
def test_loss_ignores_only_low_confidence_unlabeled_regions(probability, label_weight, is_ignored):
    teacher_maps = np.full((1, 32, 32, 5), 0.01)
    teacher_maps[:, 8:24, 8:24] = probability
    student_maps = teacher_maps.copy()
    student_maps[:, 8:24, 8:24] = 0.65
    minimum = compute_teacher_loss(teacher_maps, teacher_maps, label_weight)
    loss = compute_teacher_loss(student_maps, teacher_maps, label_weight)
    assert (loss == pytest.approx(minimum, abs=1e-6)) == is_ignored


def test_teacher_with_another_output_stride_is_rejected():
    from tf_textdet.training.distillation import attach_teachers

    teacher_config = load_config("cohesion-paper-totaltext")
    teacher = Checkpoint(teacher_config, teacher_config.settings(), {})
    with pytest.raises(TextdetError, match=r"teacher 1 provides maps at stride 1.* stride 2"):
        attach_teachers(None, load_config("cohesion-mobile"), [teacher])


@pytest.fixture(scope="module")
def distillation(tiny_dataset, tmp_path_factory):
    """A fine-tuning run of a model with `model.widths`, interrupted and resumed."""
    from tf_textdet.training import model, run

    root = tmp_path_factory.mktemp("distillation")
    config = load_config("cohesion-nano", ["method.blocks=[0, 0, 0]"])
    initial_weights = model.get_weights(model.build_model(config))
    Checkpoint(config, config.settings(), initial_weights).save(root / "nano.safetensors")
    validation_dataset = shutil.copytree(tiny_dataset, root / "validation")
    overrides = "train.steps=4", "train.update_interval=2", "data.max_validation=1"
    arguments = make_train_arguments(
        tiny_dataset, root / "run", *overrides, initial_model=root / "nano.safetensors"
    )
    arguments += ["--unlabeled", tiny_dataset, "--validation", validation_dataset, "--teacher"]

    with signal_after_save(signal.SIGINT, 0):
        interrupted = run_textdet(*arguments, "cohesion-mobile")
    rejected = run_textdet(*arguments, "regression-mobile")
    with mock.patch.object(
        run.TrainingRun, "save_latest", autospec=True, side_effect=run.TrainingRun.save_latest
    ) as save_latest:
        finished = run_textdet(*arguments, "cohesion-mobile")
    assert finished.exit_code == 0, finished.stderr
    (teacher,) = save_latest.call_args.args[0].training_model.get_layer("teachers").teachers
    return SimpleNamespace(
        initial_weights=initial_weights,
        validation_dataset=validation_dataset,
        interrupted=interrupted,
        rejected=rejected,
        finished=finished,
        teacher_weights=model.get_weights(teacher),
        latest=load_checkpoint(root / "run" / LATEST_FILENAME),
    )


def test_distillation_resumes(distillation):
    assert distillation.interrupted.exit_code == 130
    assert "resuming from step 1" in distillation.finished.stderr
    assert distillation.latest.progress["step"] == distillation.latest.state["optimizer0"] == 4


def test_resuming_with_another_teacher_is_rejected(distillation):
    assert_single_line_error(distillation.rejected, "teachers", "--out")


def test_student_weights_change(distillation):
    name = "maps/kernel"
    assert (distillation.latest.weights[name] != distillation.initial_weights[name]).any()


def test_teacher_weights_and_normalization_statistics_do_not_change(distillation):
    expected_weights = load_checkpoint("cohesion-mobile").weights
    assert distillation.teacher_weights.keys() == expected_weights.keys()
    for name, value in distillation.teacher_weights.items():
        assert np.array_equal(value, expected_weights[name]), name


def test_checkpoint_stores_no_teacher_weights(distillation):
    def get_shapes(arrays):
        return {name: value.shape for name, value in arrays.items() if "optimizer" not in name}

    expected_shapes = get_shapes(distillation.initial_weights)
    assert get_shapes(distillation.latest.weights) == expected_shapes
    assert get_shapes(distillation.latest.state) == expected_shapes
    slot_shapes = {value.shape for value in distillation.latest.state.values()}
    assert slot_shapes <= {(), *expected_shapes.values()}


def test_scores_come_from_validation_dataset(distillation):
    (score,) = distillation.latest.progress["scores"]
    assert list(score["by_set"]) == [str(distillation.validation_dataset)]
