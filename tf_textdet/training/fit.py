"""Training a config on datasets, into a run directory."""

import os
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import keras

from tf_textdet.data.annotations import AnnotatedImage
from tf_textdet.data.batches import batches
from tf_textdet.data.dataset import Dataset
from tf_textdet.errors import TextdetError
from tf_textdet.settings import Settings
from tf_textdet.training.checkpoint import Checkpoint
from tf_textdet.training.config import Config
from tf_textdet.training.distribution import DistributionContext, create_distribution_context
from tf_textdet.training.initial_weights import load_initial_weights
from tf_textdet.training.loop import run_training_loop
from tf_textdet.training.model import build_model, use_dtype_policy
from tf_textdet.training.resume import compute_data_fingerprint, load_resume_checkpoint
from tf_textdet.training.run import TrainingRun
from tf_textdet.training.schedule import ScheduleClock
from tf_textdet.training.split import fit_scale_to_text_height, split_datasets
from tf_textdet.training.state import TrainingState
from tf_textdet.training.validation import Validator
from tf_textdet.utils.logging import logger

# A validation also tunes the threshold and measures activation ranges.
_VALIDATION_TO_BASELINE_TIME_RATIO = 2


def _reject_unused_inputs(
    config: Config, has_validation: bool, has_teachers: bool, has_unlabeled: bool
) -> None:
    if has_validation and not config.train.validations:
        raise TextdetError("`validation_datasets` needs train.validations above 0")
    if has_unlabeled and not has_teachers:
        raise TextdetError("`unlabeled` needs `teachers` to label the images")
    if has_unlabeled and not config.data.unlabeled:
        raise TextdetError("`unlabeled` needs data.unlabeled above 0")


def _check_workers_agree(
    context: DistributionContext, directory: Path, checkpoint: Checkpoint | None
) -> None:
    step = checkpoint.progress["step"] if checkpoint else -1
    if context.all_reduce_sum([step])[0] != step * context.worker_count:
        raise TextdetError(
            f"{directory}: must be shared by all workers, so that they resume from the same step"
        )


def _evaluate_baseline(run: TrainingRun, validator: Validator, settings: Settings) -> float:
    """Record the F-measure of the initial model under its `settings`. Return the seconds taken."""
    start_time = time.monotonic()
    score = validator.evaluate_weights(run.ema_weights, settings, tune_threshold=False)
    run.progress.before = score.f
    run.settings = replace(run.settings, min_score=settings.min_score)
    return time.monotonic() - start_time


def train_model(
    config: Config,
    datasets: Sequence[Dataset],
    output_directory: str | os.PathLike[str],
    *,
    initial_checkpoint: Checkpoint | None = None,
    validation_datasets: Sequence[Dataset] = (),
    teachers: Sequence[Checkpoint] = (),
    unlabeled: Sequence[AnnotatedImage] = (),
    minutes: float | None = None,
    elapsed_seconds: float = 0,
) -> TrainingState:
    """Train a model, or resume the run in `output_directory`.

    Args:
        config: The method, network, data mixture and schedule.
        datasets: The labeled training images.
        output_directory: The run directory.
        initial_checkpoint: The weights that a new run starts from.
        validation_datasets: If given, these validate, and no training image is held out.
        teachers: Models whose maps the student learns in addition to the labels.
        unlabeled: Images for the teachers to label.
        minutes: A time limit that the whole schedule is fitted into, instead of `train.steps`.
        elapsed_seconds: The part of that time limit that has already passed.

    Returns:
        The progress. Its `done` is below 1 if SIGINT or SIGTERM stopped training.

    Raises:
        TextdetError: The inputs do not suit the config, `output_directory` contains another run,
            or training diverged.
    """
    start_time = time.monotonic() - elapsed_seconds
    directory = Path(output_directory)
    _reject_unused_inputs(config, bool(validation_datasets), bool(teachers), bool(unlabeled))
    context = create_distribution_context()
    keras.utils.set_random_seed(config.train.seed)
    hold_out = config.train.validations > 0 and not validation_datasets
    split = split_datasets(datasets, config.data, None if hold_out else validation_datasets)
    fingerprint = compute_data_fingerprint([*split.training, *unlabeled], teachers)
    latest = load_resume_checkpoint(directory, config, fingerprint)
    _check_workers_agree(context, directory, latest)
    if latest and latest.progress["done"] >= 1:
        return TrainingState(**latest.progress)

    settings = config.settings()
    if config.detect.text_height:
        settings = fit_scale_to_text_height(settings, split.training, config.detect.text_height)
    baseline_settings = None
    with context.scope(), use_dtype_policy(context.get_dtype_policy(config.train.precision)):
        model = build_model(config, imagenet=False if initial_checkpoint or latest else None)
        if initial_checkpoint and not latest:
            is_unchanged = load_initial_weights(model, config, initial_checkpoint)
            if is_unchanged and initial_checkpoint.settings.method == settings.method:
                baseline_settings = initial_checkpoint.settings
        run = TrainingRun(directory, config, settings, model, teachers)
        run.progress.data = fingerprint
        if latest:
            run.restore_checkpoint(latest)
            logger.info(f"{directory}: resuming from step {run.progress.step}")

    validator = None
    baseline_seconds = 0.0
    if context.is_chief and config.train.validations:
        validator = Validator(config, split, run.ema_weights, minutes)
        if baseline_settings:
            baseline_seconds = _evaluate_baseline(run, validator, baseline_settings)

    remaining_seconds = None
    if minutes:
        remaining_seconds = 60 * minutes * (1 - run.progress.done) - (time.monotonic() - start_time)
    clock = ScheduleClock(run.progress, config.train.steps, remaining_seconds)
    clock.reserved_seconds = _VALIDATION_TO_BASELINE_TIME_RATIO * baseline_seconds
    generate_batches = partial(
        batches, config, split.training, sample_weights=split.training_weights, unlabeled=unlabeled
    )
    run_training_loop(run, context, clock, generate_batches, validator)
    return run.progress
