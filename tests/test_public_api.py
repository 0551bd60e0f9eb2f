"""The names that programs written for 0.5.0 use. Names may be added, but none may change."""

import importlib
import inspect
import json
import re
import runpy
import sys
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tf_textdet import Detections, Detector, TextdetError
from tf_textdet.data.dataset import read_dataset
from tf_textdet.training.config import load_config

# Each callable's leading parameters in order. Those after "*" are passed by keyword only.
SIGNATURES = {
    ":Detector": "model * threads size min_score timeout",
    ":Detector.__call__": "self image",
    ":Detector.stream": "self paths",
    ":load_image": "source",
    ":Detections.lines": "self",
    ":Detections.crops": "self image height margin",
    ":Detections.draw": "self image",
    ":Detections.to_dict": "self",
    ".data.batches:batches": "config samples",
    ".data.dataset:read_dataset": "path format images",
    ".training.config:load_config": "name overrides",
    ".training.checkpoint:Checkpoint": "config settings weights",
    ".training.checkpoint:Checkpoint.save": "self path",
    ".export:export": "model format out * size calibrate check_on",
}
KERAS_SIGNATURES = {
    ".training.model:build_model": "config",
    ".training.model:get_weights": "model",
    ".methods.cohesion.losses:SelfAdjustedCrossEntropy": "",
    ".methods.cohesion.losses:DirectionalSmoothL1": "",
    ".methods.cohesion.losses:ConfidenceScoringLoss": "grid",
    ".methods.cohesion.losses:DiceCrossEntropy": "entropy_weight smooth",
    ".methods.regression.losses:FocalLoss": "alpha gamma",
    ".methods.regression.losses:QualityFocalLoss": "limit cyclic",
    ".methods.regression.losses:CyclicSmoothL1": "limit cyclic",
    ".methods.regression.losses:SweptAreaLoss": "limit cyclic",
    ".methods.regression.losses:InstanceAccuracyLoss": "candidates size",
}
COMMAND_FLAGS = {
    "detect": """--out --draw --crops --crop-height --format --lines
        --model --threads --size --min-score""",
    "evaluate": """--predictions --protocol --json --report --format --truth-format --images
        --predictions-format --model --threads --size --min-score""",
    "train": "--data --out --from --minutes --set --format --images",
    "export": "--out --format --size --calibrate --check-on",
    "data check": "--json --format --images",
    "data show": "--out --count --config --seed --format --images",
    "data convert": "--to --max-side --image-format --quality --out --format --images",
    "data synth": "--count --size --fonts --words --backgrounds --out --seed",
}
SCRIPT_FLAGS = {
    "to_tflite.py": "--out --format --size --calibrate",
    "to_onnx.py": "--out",
    "to_saved_model.py": "--out",
    "make_fixture.py": "--out",
    "camera.py": "--model --size --snapshot",
}
# An invalid value's error message lists the valid ones.
OPTION_VALUES = {
    "data check labels --format": """polygons polygons-yx icdar2013 icdar2015 mlt totaltext mat
        ctw1500-old ctw1500-xml td500 mmocr paddleocr coco labelme cvat label-studio yolo detect""",
    "data convert labels --out output --to": "icdar coco paddleocr labelme",
    "data convert labels --out output --image-format": "jpg png webp avif",
    "detect labels --format": "icdar coco paddleocr labelme",
    "detect labels --model": "cohesion-mobile regression-mobile",
    "evaluate labels --protocol": "iou deteval tiou",
    "export cohesion-mobile --out output --format": """tflite-int8 tflite-fp16 tflite onnx
        saved-model weights""",
}
JSON_KEYS = {
    "detect labels": "image width height detections",
    "evaluate labels --json": "precision recall f mean_iou protocol images words detections",
    "data check labels --json": "path formats images words dont_care text_heights repairs problems",
}
CONFIG_NAMES = """cohesion-mobile cohesion-paper-pretrain cohesion-paper-ctw1500
    cohesion-paper-icdar2015 cohesion-paper-mlt cohesion-paper-totaltext regression-mobile
    regression-paper-ctw1500 regression-paper-icdar2015 regression-paper-totaltext"""
CONFIG_KEYS = {
    "model": "backbone imagenet freeze_stride norm",
    "data": "validation max_validation generated fonts crops_per_image pool_megabytes workers",
    "augment": """size tiles scale aspect shear rotation any_rotation mirror bend near_word
        word_height min_height colour shade degrade""",
    "train": """steps batch optimizer learning_rate weight_decay schedule decay_every warmup
        average validations precision seed""",
    "detect": "size max_zoom min_score adaptive tune_score text_height",
}
METHOD_KEYS = {
    "cohesion": """name samples decoder channels blocks beta alpha shorten self_adjust gap_weight
        skeleton_weight direction_weight confidence_weight dice_weight skeleton_threshold
        direction_threshold faint_threshold""",
    "regression": """name samples network channels blocks vertices sampling balance cyclic
        max_positives score score_weight regression_weight swept_weight accuracy_weight
        accuracy_from skeleton_weight suppress_iou suppress_inside""",
}
CONFIG_VALUES = {
    "model.backbone": "mobilenetv4 vgg16 resnet18 resnet50",
    "model.freeze_stride": "0 2 4 8 16 32",
    "model.norm": "batch synchronized frozen",
    "train.optimizer": "adam muon sgd",
    "train.schedule": "linear steps constant",
    "train.precision": "auto float32 mixed_bfloat16 mixed_float16",
    "method.vertices": "4 16",
    "method.sampling": "sidelines perimeter",
    "method.score": "quality focal",
}


@pytest.fixture
def run_command(tmp_path, monkeypatch, capsys):
    """Run `textdet`, or a script, in a directory whose labels/ holds one labelled image."""
    monkeypatch.chdir(tmp_path)
    Path("labels").mkdir()
    Image.new("RGB", (64, 48), "white").save("labels/a.png")
    Path("labels/a.txt").write_text("4,4,40,4,40,20,4,20,word\n")

    def run_arguments(arguments, script_path=None):
        monkeypatch.setattr(sys, "argv", ["textdet", *arguments.split()])
        exit_code = 0
        try:
            if script_path:
                runpy.run_path(str(script_path), run_name="__main__")
            else:
                runpy.run_module("tf_textdet", run_name="__main__")
        except SystemExit as error:
            exit_code = error.code or 0
        return exit_code, capsys.readouterr()

    return run_arguments


def find_missing_names(expected_names, text):
    return set(expected_names.split()) - set(re.findall(r"[\w-]+", text))


@pytest.mark.parametrize(
    ("path", "expected_parameters"),
    [
        *SIGNATURES.items(),
        *(pytest.param(*item, marks=pytest.mark.slow) for item in KERAS_SIGNATURES.items()),
    ],
)
def test_callable_keeps_path_and_parameters(path, expected_parameters):
    module_name, attribute_path = path.split(":")
    positional_names, _, keyword_names = map(str.split, expected_parameters.partition("*"))

    function = attrgetter(attribute_path)(importlib.import_module(f"tf_textdet{module_name}"))

    parameter_names = list(inspect.signature(function).parameters)
    assert parameter_names[: len(positional_names)] == positional_names
    assert set(keyword_names) <= set(parameter_names)


def test_textdet_error_is_value_error():
    assert issubclass(TextdetError, ValueError)


@pytest.mark.parametrize("name", ["polygons", "scores", "boxes", "rotated_boxes", "line_numbers"])
def test_detections_attribute_has_one_entry_per_word(name):
    detections = Detections([np.array([[4, 4], [40, 4], [40, 20], [4, 20]])], [0.9], 64, 48)
    assert len(getattr(detections, name)) == 1


def test_stream_result_keeps_fields(tmp_path):
    Image.new("RGB", (64, 48)).save(tmp_path / "a.png")
    (result,) = Detector().stream(tmp_path)
    assert tuple(result) == (result.input, result.picture, result.found, result.error)


@pytest.mark.usefixtures("run_command")
def test_dataset_has_samples():
    assert len(read_dataset("labels").samples) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "output_names"), [("cohesion", {"maps"}), ("regression", {"cells", "maps"})]
)
def test_method_loss_keeps_output_names(method, output_names):
    assert load_config(f"{method}-mobile").method.loss().keys() == output_names


@pytest.mark.parametrize("command", COMMAND_FLAGS)
def test_command_keeps_flags(run_command, command):
    _, output = run_command(f"{command} --help")
    assert not find_missing_names(COMMAND_FLAGS[command], output.out)


@pytest.mark.parametrize("script_name", SCRIPT_FLAGS)
def test_export_script_keeps_flags(run_command, script_name):
    _, output = run_command("--help", Path(__file__).parents[1] / "export" / script_name)
    assert not find_missing_names(SCRIPT_FLAGS[script_name], output.out)


@pytest.mark.parametrize("arguments", OPTION_VALUES)
def test_option_keeps_values(run_command, arguments):
    _, output = run_command(f"{arguments} invalid")
    assert not find_missing_names(OPTION_VALUES[arguments], output.err)


@pytest.mark.parametrize("arguments", JSON_KEYS)
def test_command_keeps_json_keys(run_command, arguments):
    _, output = run_command(arguments)
    record = json.loads(output.out)
    keys = record[0] if arguments.startswith("data check") else record
    assert set(JSON_KEYS[arguments].split()) <= set(keys)


@pytest.mark.parametrize(
    ("arguments", "expected_exit_code"),
    [
        ("detect labels", 0),
        ("detect missing.png", 1),
        ("evaluate labels --protocol invalid", 1),
        ("detect labels --invalid", 2),
    ],
)
def test_command_keeps_exit_code(run_command, arguments, expected_exit_code):
    exit_code, _ = run_command(arguments)
    assert exit_code == expected_exit_code


@pytest.mark.parametrize("name", CONFIG_NAMES.split())
def test_shipped_config_keeps_name(name):
    assert load_config(name).settings().method == name.split("-")[0]


@pytest.mark.parametrize("method", METHOD_KEYS)
@pytest.mark.parametrize("section", ["method", *CONFIG_KEYS])
def test_config_section_keeps_keys(method, section):
    expected_keys = {"method": METHOD_KEYS[method], **CONFIG_KEYS}[section].split()
    assert set(expected_keys) <= load_config(f"{method}-mobile").model_dump()[section].keys()


@pytest.mark.parametrize("key", CONFIG_VALUES)
def test_config_key_keeps_values(key):
    for value in CONFIG_VALUES[key].split():
        assert str(attrgetter(key)(load_config("regression-mobile", [f"{key}={value}"]))) == value
