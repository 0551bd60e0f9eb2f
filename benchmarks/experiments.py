"""Run one training experiment. Most take ten minutes or more."""

import shutil
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from benchmark_data import DATA_DIRECTORY, SCENE_DATASETS, load_samples
from result_store import Recorder, apply_limit, create_parser
from timing import TEXTDET_COMMAND, CommandCost, measure_command, measure_milliseconds

from tf_textdet import Detector, __version__
from tf_textdet.data.annotations import AnnotatedImage, TextInstance
from tf_textdet.data.batches import batches
from tf_textdet.data.dataset import read_dataset
from tf_textdet.data.label_writer import LabelWriter
from tf_textdet.evaluation.scoring import (
    compare_detector,
    summarize_metrics,
    sweep_score_thresholds,
)
from tf_textdet.geometry.polygons import estimate_text_height
from tf_textdet.images.encoding import encode_image
from tf_textdet.training.checkpoint import LATEST_FILENAME, load_checkpoint
from tf_textdet.training.config import load_config

ABLATION_STEPS = 1000
ABLATION_OVERRIDES = (
    "train.batch=8 train.validations=1 data.generated=0 "
    "data.max_validation=40 method.vertices=4 method.score=focal method.score_weight=40 "
    "method.regression_weight=1 method.swept_weight=0 method.skeleton_weight=0 "
    "method.blocks=[0,0,0] method.max_positives=256 train.optimizer=adam augment.size=320 "
    "augment.tiles=1 augment.aspect=1.25 augment.shear=0 augment.rotation=10 "
    "augment.any_rotation=0.12 augment.word_height=[9,130] augment.mirror=0 augment.bend=0 "
    "augment.shade=0 augment.quarter_turn=0 train.weight_decay=0.05 train.learning_rate=0.0015 "
    "train.warmup=0.02"
)
ABLATION_VARIANTS = {
    "Fixed start": "method.cyclic=false",
    "Cyclic shift": "",
    "Cyclic shift and accuracy loss": "method.accuracy_weight=[0.01,1]",
}
OVERFITTING_OVERRIDES = (
    "data.validation=0 augment.scale=[1,1] augment.aspect=1 augment.rotation=0 "
    "augment.colour=0 augment.degrade=0 train.optimizer=adam train.schedule=linear "
    "train.warmup=0.05 train.validations=1 model.freeze_stride=16 detect.tune_score=true"
)
GAMMAS = (0, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85)
FROM_PRESET = ("--from", "cohesion-mobile")

# The name and the metrics of each measured case.
Cases = Iterator[tuple[str, dict[str, Any]]]


def run_training(
    config: str, data_directory: Path, run_directory: Path, overrides: str, *options: object
) -> CommandCost:
    """Run `textdet train` with the space-separated KEY=VALUE `overrides`."""
    set_options = [part for override in overrides.split() for part in ("--set", override)]
    command = [*TEXTDET_COMMAND, "train", config, "--data", data_directory, "--out", run_directory]
    return measure_command([*command, *set_options, *options])


def evaluate_model(model: str | Path, samples: list[AnnotatedImage]) -> dict[str, float]:
    """Return the F-measure in percent and the mean IoU of the matches."""
    metrics = summarize_metrics(list(compare_detector(samples, Detector(model))))
    return {"f": 100 * float(metrics["f"]), "mean_iou": float(metrics["mean_iou"])}


def load_training_samples(dataset: str) -> list[AnnotatedImage]:
    return read_dataset(DATA_DIRECTORY / dataset / "train").samples


def measure_input_pipeline(directory: Path, limit: int | None) -> Cases:
    """Measure the throughput of the input pipeline without a model."""
    samples = [sample for name in SCENE_DATASETS for sample in load_training_samples(name)]
    for worker_count in 1, 2:
        config = load_config("regression-mobile", [f"data.workers={worker_count}"])
        with closing(batches(config, samples)) as iterator:
            deque(islice(iterator, apply_limit(40, limit) * worker_count), 0)  # Fill the caches.
            milliseconds = measure_milliseconds(next, [iterator] * apply_limit(60, limit), 1)
        yield str(worker_count), {"crops_per_second": 1000 * config.crops_per_step / milliseconds}


def measure_fine_tuning(directory: Path, limit: int | None) -> Cases:
    """Fine-tune on the receipts for ten minutes, and evaluate the int8 export."""
    duration = ("--set", f"train.steps={limit}") if limit else ("--minutes", 10)
    run_training(
        "fine-tune", DATA_DIRECTORY / "receipts/train", directory, "", *FROM_PRESET, *duration
    )
    model_path = directory / "model.tflite"
    measure_command([*TEXTDET_COMMAND, "export", directory, "--out", model_path])
    samples = load_samples("receipts")[:limit]
    metrics = {
        "steps": load_checkpoint(directory / LATEST_FILENAME).progress["step"],
        "f_before": evaluate_model("cohesion-mobile", samples)["f"],
        "f_after": evaluate_model(model_path, samples)["f"],
    }
    yield "SROIE receipts", metrics


def measure_training_memory(directory: Path, limit: int | None) -> Cases:
    """Measure peak memory with 2,500 and 25,000 images, which are symlinks to ICDAR 2015."""
    samples = load_training_samples("icdar2015")
    overrides = f"train.steps={apply_limit(60, limit)} train.validations=1"
    for image_count in 2500, 25_000:
        data_directory = directory / str(image_count)
        data_directory.mkdir()
        for index in range(apply_limit(image_count, limit)):
            sample = samples[index % len(samples)]
            image_path = Path(str(sample.image)).resolve()
            (data_directory / f"{index}{image_path.suffix}").symlink_to(image_path)
            shutil.copyfile(str(sample.label_file), data_directory / f"{index}.txt")
        run_directory = directory / f"run{image_count}"
        cost = run_training("fine-tune", data_directory, run_directory, overrides, *FROM_PRESET)
        yield f"{image_count:,}", {"peak_megabytes": cost.peak_megabytes}


def write_overfitting_dataset(directory: Path, side: int) -> list[AnnotatedImage]:
    """Write the first four Total-Text training photos with only large words, resized to squares."""

    def has_only_large_words(sample: AnnotatedImage) -> bool:
        min_height = 0.07 * max(sample.read_size_wh())
        return len(sample.words) >= 4 and all(
            estimate_text_height(word.polygon) > min_height and not word.ignore
            for word in sample.words
        )

    writer = LabelWriter(directory, "icdar")
    for sample in islice(filter(has_only_large_words, load_training_samples("totaltext")), 4):
        size_wh = sample.read_size_wh()
        words = [TextInstance(word.polygon * side / size_wh, word.text) for word in sample.words]
        path = directory / f"{Path(sample.get_image_file().name).stem}.png"
        writer.write_labels(path.stem, path, (side, side), words)
        path.write_bytes(encode_image(sample.open_image().get_resized_pixels(side, side), "PNG"))
    return read_dataset(directory).samples


def overfit_paper_networks(directory: Path, limit: int | None) -> Cases:
    """Fit each paper's network and losses to four real images, from ImageNet weights."""
    runs = ("cohesion", 192, 4, 5e-3, 480), ("regression", 512, 2, 1e-3, 160)
    for method, side, batch_size, learning_rate, steps in runs:
        data_directory = directory / str(side)
        samples = write_overfitting_dataset(data_directory, side)
        overrides = (
            f"{OVERFITTING_OVERRIDES} augment.size={side} detect.size={side} "
            f"train.batch={batch_size} train.learning_rate={learning_rate} "
            f"train.steps={apply_limit(steps, limit)}"
        )
        run_training(f"{method}-paper-totaltext", data_directory, directory / method, overrides)
        word_count = sum(len(sample.words) for sample in samples)
        f_score = evaluate_model(directory / method, samples)["f"]
        yield method, {"words": word_count, "steps": steps, "f": f_score}


def run_ablations(directory: Path, limit: int | None) -> Cases:
    """Train with each regression loss for equal steps on ICDAR 2015, from ImageNet weights."""
    samples = load_samples("icdar2015")[:limit]
    step_count = apply_limit(ABLATION_STEPS, limit)
    for index, (name, variant) in enumerate(ABLATION_VARIANTS.items()):
        overrides = f"train.steps={step_count} {ABLATION_OVERRIDES} {variant}"
        run_directory = directory / str(index)
        run_training(
            "regression-mobile", DATA_DIRECTORY / "icdar2015/train", run_directory, overrides
        )
        yield name, evaluate_model(run_directory, samples)


def sweep_gamma(directory: Path, limit: int | None) -> Cases:
    """Evaluate TextCohesion on ICDAR 2015 at each confidence threshold gamma, and without one."""
    detector = Detector("cohesion-mobile", min_score=0)
    comparisons = list(compare_detector(load_samples("icdar2015")[:limit], detector))
    for gamma, counts in zip(GAMMAS, sweep_score_thresholds(comparisons, GAMMAS), strict=True):
        fractions = {"precision": counts.precision, "recall": counts.recall, "f": counts.f_score}
        yield str(gamma or "none"), {name: 100 * value for name, value in fractions.items()}


EXPERIMENTS = {
    "pipeline": measure_input_pipeline,
    "fine-tune": measure_fine_tuning,
    "memory": measure_training_memory,
    "paper-networks": overfit_paper_networks,
    "ablations": run_ablations,
    "gamma": sweep_gamma,
}


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("experiment", choices=EXPERIMENTS)
    options = parser.parse_args()
    recorder = Recorder("experiments", should_store=not options.limit)
    with tempfile.TemporaryDirectory() as directory:
        for case, metrics in EXPERIMENTS[options.experiment](Path(directory), options.limit):
            key = {"experiment": options.experiment, "case": case}
            recorder.record(key, metrics | {"release": __version__})


if __name__ == "__main__":
    main()
