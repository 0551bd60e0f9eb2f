"""Write the files that users of a release have stored, and their detections, to one archive.

Run it with the release first on the import path, from a directory outside any checkout:

    PYTHONPATH=RELEASE python write_archive.py format_version_2.tar.xz

format_version_1.tar.xz is from 0.1.0 (commit bb60bbb) and format_version_2.tar.xz from 0.5.0
(commit a314eab). Never rewrite an archive: add one for each new format version.
"""

import json
import signal
import sys
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path
from unittest import mock

import cv2
import keras
import numpy as np
from safetensors.numpy import load_file

import tf_textdet
from tf_textdet.cli import main
from tf_textdet.data.batches import batches
from tf_textdet.data.dataset import read_dataset
from tf_textdet.training.checkpoint import Checkpoint
from tf_textdet.training.config import load_config
from tf_textdet.training.model import build_model, get_weights

IMAGE_PATH = "dataset/0.png"
WORDS = "OPEN exit Market 2480 Hotel north SALE coffee Bridge".split()
# A narrow head on a frozen backbone keeps the weights and the optimizer state small.
OVERRIDES = """
    method.channels=[8,16,8] model.freeze_stride=32 model.imagenet=false
    data.generated=0 data.validation=0 data.workers=0
    augment.size=128 augment.scale=[0.9,1.1] augment.any_rotation=0 augment.rotation=5
    augment.colour=0 augment.degrade=0 train.batch=4 train.precision=float32
    detect.size=192 detect.adaptive=false detect.tune_score=false detect.min_score=0.4
""".split()
VERSION_2_OVERRIDES = """
    method.blocks=[1,0,0] augment.tiles=1 augment.mirror=0 augment.bend=0 augment.shade=0
""".split()
# With these, each loss class has a weight above 0 in at least one .keras file.
LOSS_OVERRIDES = {
    ("cohesion", 1): ["method.skeleton_weight=1", "method.direction_weight=1"],
    ("cohesion", 2): ["method.skeleton_weight=1", "method.direction_weight=1"],
    ("regression", 1): ["method.score=focal"],
    ("regression", 2): ["method.accuracy_weight=[1,1]"],
}


def run_command(arguments, expected_exit_code=0):
    exit_code = 0
    with mock.patch.object(sys, "argv", ["textdet", *arguments]):
        try:
            main()
        except SystemExit as error:
            exit_code = error.code
    assert exit_code == expected_exit_code, f"{arguments} exited with {exit_code}"


def write_dataset():
    """Write three 192 x 192 images of three words each, with polygon labels."""
    Path("dataset").mkdir()
    for image_index in range(3):
        pixels, labels = np.full((192, 192, 3), (235, 225, 210), np.uint8), []
        for row, word in enumerate(WORDS[3 * image_index : 3 * image_index + 3]):
            left, baseline = 14 + 22 * ((row + image_index) % 3), 44 + 58 * row
            cv2.putText(pixels, word, (left, baseline), cv2.FONT_HERSHEY_SIMPLEX, 1, (60, 20, 0), 2)
            right = left + cv2.getTextSize(word, cv2.FONT_HERSHEY_SIMPLEX, 1, 2)[0][0]
            top, bottom = baseline - 25, baseline + 4
            labels.append(f"{left},{top},{right},{top},{right},{bottom},{left},{bottom},{word}\n")
        cv2.imwrite(f"dataset/{image_index}.png", pixels)
        Path(f"dataset/{image_index}.txt").write_text("".join(labels))


def load_compressible_backbone():
    """Return the preset's backbone with kernels rounded, and large kernels pruned to 4%."""
    preset_path = Path(tf_textdet.__file__).parent / "weights/cohesion-mobile.safetensors"
    weights = {}
    for name, value in load_file(preset_path).items():
        if not name.startswith(("conv_stem", "bn1", "blocks.")):
            continue
        value = value.astype(np.float32)
        if value.ndim == 4:
            if name.startswith(("blocks.2", "blocks.3")) and value.size > 10_000:
                value = np.where(abs(value) > np.quantile(abs(value), 0.96), value, 0)
            interval = abs(value).max() / 7
            value = np.round(value / interval) * interval + 0  # Adding 0 turns -0.0 into 0.0.
        weights[name] = value
    return weights


def build_sparse_towers(config):
    """Return regression tower weights with most channels zero, which training leaves at zero."""
    keras.utils.set_random_seed(0)
    weights = {}
    for name, value in get_weights(build_model(config)).items():
        if name.startswith("tower") and name.endswith(("kernel", "gamma")):
            channel_count = 2 if name.startswith("tower2") else 16
            value[..., channel_count:] = 0
            if name.endswith("_b/kernel"):
                value[:, :, channel_count:] = 0
            weights[name] = value
    return weights


def write_unfinished_run(method, overrides, scratch_directory):
    """Fit the head, then write a run that SIGINT stops at step 10 of 11."""
    config = load_config(f"{method}-mobile", overrides)
    initial_weights = load_compressible_backbone() | build_sparse_towers(config)
    initial_path = scratch_directory / f"{method}.safetensors"
    Checkpoint(config, config.settings(), initial_weights).save(initial_path)

    def train(source, output_directory, extra_overrides, expected_exit_code):
        options = [f"--set={override}" for override in overrides + extra_overrides]
        paths = ["--data", "dataset", "--from", str(source), "--out", str(output_directory)]
        run_command(["train", f"{method}-mobile", *paths, *options], expected_exit_code)

    fitted_run = scratch_directory / method
    schedule = ["train.steps=400", "train.validations=1", "train.learning_rate=0.01"]
    train(initial_path, fitted_run, schedule, 0)
    on_epoch_end = keras.callbacks.CallbackList.on_epoch_end

    def interrupt_training(*arguments):
        signal.raise_signal(signal.SIGINT)
        on_epoch_end(*arguments)

    with mock.patch.object(keras.callbacks.CallbackList, "on_epoch_end", interrupt_training):
        schedule = ["train.steps=11", "train.validations=2", "train.learning_rate=0.0002"]
        train(fitted_run, f"{method}/run", schedule, 130)


def write_keras_model(method, format_version):
    """Save the run's model with its losses, and one batch with its outputs and loss value."""
    config = load_config(f"{method}/run/config.yaml", LOSS_OVERRIDES[method, format_version])
    model, weights = build_model(config), load_file(f"{method}/run/best.safetensors")
    for layer in model.layers:
        for weight in layer.weights:
            weight.assign(weights[f"{layer.name}/{weight.name}"])
    model.compile(keras.optimizers.AdamW(2e-3), config.method.loss(), jit_compile=False)
    model.save(f"{method}/model.keras")
    pixels, targets = next(iter(batches(config, read_dataset("dataset").samples)))
    pixels = np.asarray(pixels[:1], np.float32)
    targets = {name: value[:1] for name, value in targets.items()}
    outputs = model(pixels)
    arrays = {f"targets/{name}": value for name, value in targets.items()}
    arrays |= {f"outputs/{name}": value for name, value in outputs.items()}
    loss = model.compute_loss(pixels, targets, outputs)
    np.savez(f"{method}/batch.npz", pixels=pixels, loss=loss, **arrays)


def write_method_files(method, format_version, scratch_directory):
    overrides = OVERRIDES + (VERSION_2_OVERRIDES if format_version > 1 else [])
    write_unfinished_run(method, overrides, scratch_directory)
    write_keras_model(method, format_version)
    for export_format, name in ("tflite-int8", "model.tflite"), ("onnx", "model.onnx"):
        options = ["--format", export_format, "--check-on", "dataset", "--out", f"{method}/{name}"]
        run_command(["export", f"{method}/run", *options])
    detections = {
        name: tf_textdet.Detector(f"{method}/{name}")(IMAGE_PATH).to_dict()
        for name in ("run", "model.tflite", "model.onnx")
    }
    assert all(record["detections"] for record in detections.values()), detections
    Path(f"{method}/detections.json").write_text(json.dumps(detections))


def remove_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def write_archive(archive_path):
    format_version = load_config("cohesion-mobile").settings().format_version
    print(f"Writing format version {format_version} with {tf_textdet.__file__}")
    with (
        tempfile.TemporaryDirectory() as content_directory,
        tempfile.TemporaryDirectory() as scratch_directory,
        chdir(content_directory),
        mock.patch("socket.gethostname", return_value="localhost"),  # In TensorBoard file names.
    ):
        write_dataset()
        for method in "cohesion", "regression":
            write_method_files(method, format_version, Path(scratch_directory))
        with tarfile.open(archive_path, "w:xz", preset=9) as archive:
            archive.add(".", filter=remove_owner)


if __name__ == "__main__":
    write_archive(Path(sys.argv[1]).resolve())
