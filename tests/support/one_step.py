"""Take one training step on a fixed global batch, and save the loss and the weights' change.

Usage: one_step.py OUTPUT.npz DATASET LOGICAL_CPU_COUNT
"""

import sys

import keras
import numpy as np
import tensorflow as tf

from tf_textdet.data.batches import batches
from tf_textdet.data.dataset import read_dataset
from tf_textdet.training.checkpoint import load_checkpoint
from tf_textdet.training.config import load_config
from tf_textdet.training.distillation import attach_teachers
from tf_textdet.training.distribution import create_distribution_context
from tf_textdet.training.model import build_model, get_weights, set_weights

GLOBAL_BATCH_SIZE = 4
OVERRIDES = [
    "augment.size=96",
    "model.norm=frozen",
    "model.freeze_stride=32",
    "data.generated=0",
    "data.workers=0",
]


def main(output_path, dataset_path, cpu_count):
    logical_cpus = [tf.config.LogicalDeviceConfiguration()] * int(cpu_count)
    physical_cpu = tf.config.list_physical_devices("CPU")[0]
    tf.config.set_logical_device_configuration(physical_cpu, logical_cpus)
    context = create_distribution_context()

    # With a teacher, the regression preset trains on both methods' losses and on distillation.
    config = load_config("regression-mobile", OVERRIDES)
    samples = read_dataset(dataset_path).samples
    global_batch = next(batches(config, samples, unlabeled=samples, batch_size=GLOBAL_BATCH_SIZE))

    def open_batches(batch_size):
        shard = slice(context.worker_index * batch_size, (context.worker_index + 1) * batch_size)
        while True:
            yield tf.nest.map_structure(lambda array: array[shard], global_batch)

    with context.scope():
        student = build_model(config, imagenet=False)
        set_weights(student, load_checkpoint("regression-mobile").weights)
        model = attach_teachers(student, config, [load_checkpoint("cohesion-mobile")])
        losses = config.method.build_distillation_losses(0, 1)
        model.compile(keras.optimizers.SGD(0.01), losses, jit_compile=False)
    initial_weights = get_weights(student)
    data = context.distribute_batches(open_batches, GLOBAL_BATCH_SIZE)
    history = model.fit(data, steps_per_epoch=1, shuffle=False, verbose=0).history
    changes = [value - initial_weights[name] for name, value in get_weights(student).items()]
    np.savez(
        output_path,
        replica_count=context.replica_count,
        loss=history["loss"][0],
        update=np.concatenate([change.ravel() for change in changes]),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
