"""Small training runs, shared by the training tests."""

import signal
import zlib
from pathlib import Path
from unittest import mock

from support.helpers import start_python
from tf_textdet import cli
from tf_textdet.data.sampling import ExampleSampler
from tf_textdet.training.checkpoint import LATEST_FILENAME, Checkpoint

SMALL_BATCH_OVERRIDES = ("augment.size=96", "train.batch=2", "data.workers=0", "data.generated=0")
# Most of a short run's time goes to tracing the gradients, and a frozen backbone has none.
SMALL_RUN_OVERRIDES = (*SMALL_BATCH_OVERRIDES, "train.validations=1", "model.freeze_stride=32")


def make_train_arguments(dataset, output_directory, *overrides, initial_model="cohesion-mobile"):
    """Return the arguments of a small `textdet train fine-tune`."""
    arguments = ["train", "fine-tune", "--from", initial_model]
    arguments += ["--data", dataset, "--out", output_directory]
    for override in (*SMALL_RUN_OVERRIDES, *overrides):
        arguments += ["--set", override]
    return arguments


def signal_after_save(signal_number, step):
    """Return a patch that raises a signal after the latest checkpoint of `step` is saved."""
    original_save = Checkpoint.save

    def save(checkpoint, path):
        original_save(checkpoint, path)
        print("SAVE", flush=True)
        if path.name == LATEST_FILENAME and checkpoint.progress["step"] == step:
            signal.raise_signal(signal_number)

    return mock.patch.object(Checkpoint, "save", save)


def run_instrumented_command(kill_step):
    """Run `textdet`, print each save and each example's checksum, and SIGKILL at `kill_step`."""
    original_call = ExampleSampler.__call__

    def generate_example(sampler):
        example = original_call(sampler)
        print(f"EXAMPLE {zlib.crc32(example[0].tobytes())}", flush=True)
        return example

    with (
        mock.patch.object(ExampleSampler, "__call__", generate_example),
        signal_after_save(signal.SIGKILL, kill_step),
    ):
        cli.main()


def start_instrumented_process(arguments, kill_step=None, **environment):
    """Start `run_instrumented_command` in a subprocess."""
    source = (
        f"import sys; sys.path.append({str(Path(__file__).parents[1])!r});"
        f"from support.training import *; run_instrumented_command({kill_step})"
    )
    return start_python("-c", source, *arguments, **environment)
