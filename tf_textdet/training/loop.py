"""Running `model.fit` over the rest of a run's schedule."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing

import keras

from tf_textdet.data.batches import Batch
from tf_textdet.training.callbacks.checkpoint import CheckpointCallback
from tf_textdet.training.callbacks.divergence import DivergenceCallback
from tf_textdet.training.callbacks.ema import EmaCallback
from tf_textdet.training.callbacks.learning_rate import LearningRateCallback
from tf_textdet.training.callbacks.metrics import MetricsCallback
from tf_textdet.training.callbacks.progress import ProgressCallback
from tf_textdet.training.callbacks.validation import ValidationCallback
from tf_textdet.training.distribution import DistributionContext
from tf_textdet.training.interrupts import defer_interrupts
from tf_textdet.training.metrics_logger import MetricsLogger
from tf_textdet.training.run import TrainingRun
from tf_textdet.training.schedule import ScheduleClock
from tf_textdet.training.validation import Validator

_UNLIMITED_EPOCHS = 10**9  # `ProgressCallback` stops training.


def run_training_loop(
    run: TrainingRun,
    context: DistributionContext,
    clock: ScheduleClock,
    generate_batches: Callable[..., Generator[Batch, None, None]],
    validator: Validator | None,
) -> None:
    """Train until the schedule is complete or the process is interrupted.

    There is one call of `model.fit` for each phase of the schedule with its own losses.

    Args:
        run: The run to advance. Only the chief writes to its directory.
        context: The devices to train on.
        clock: Measures the schedule of `run.progress`.
        generate_batches: `data.batches.batches`, with the config and the images bound.
        validator: None on workers other than the chief, and to train without validation.

    Raises:
        TextdetError: The loss or a weight became NaN or infinite.
    """
    options = run.config.train
    with ExitStack() as stack:

        def open_batches(batch_size: int) -> Iterator[Batch]:
            source = generate_batches(
                settings=run.settings,
                batch_size=batch_size,
                seed=(context.worker_index, run.progress.step),
                convert_array=context.transfer_array,
            )
            return stack.enter_context(closing(source))

        interrupt = stack.enter_context(defer_interrupts())
        # Each callback reads what those before it have updated.
        callbacks: list[keras.callbacks.Callback] = [
            LearningRateCallback(options, run.progress),
            EmaCallback(run),
            DivergenceCallback(run),
        ]
        if context.is_chief:
            run.save_latest()
            metrics_logger = stack.enter_context(MetricsLogger(run.directory / "tensorboard"))
            callbacks.append(MetricsCallback(run, metrics_logger))
            if validator:
                callbacks.append(ValidationCallback(run, validator, clock, metrics_logger))
            callbacks.append(CheckpointCallback(run, interrupt))

        for stop_fraction in (*run.config.method.loss_change_fractions, 1):
            if run.progress.done >= stop_fraction:
                continue
            with context.scope():
                run.compile_model()
            run.training_model.fit(
                context.distribute_batches(open_batches, options.batch),
                epochs=_UNLIMITED_EPOCHS,
                steps_per_epoch=options.update_interval,
                callbacks=[ProgressCallback(clock, context, interrupt, stop_fraction), *callbacks],
                shuffle=False,
                verbose=0,
            )
            if interrupt.is_set:
                break
