"""One interface for training on one device, on all GPUs of a machine, or on several workers."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

import keras
import numpy as np

from tf_textdet.data.batches import Batch
from tf_textdet.errors import TextdetError, format_error

BatchFactory = Callable[[int], Iterator[Batch]]
"""Returns an endless iterator over batches of the given size."""


class DistributionContext:
    """The devices that training runs on. This class is a single device; under JAX, the first.

    Attributes:
        worker_index: This worker's index.
        worker_count: The number of workers: processes, usually one per machine.
        replica_count: The number of devices over all workers.
    """

    worker_index = 0
    worker_count = 1
    replica_count = 1

    @property
    def is_chief(self) -> bool:
        """Whether this is the one worker that validates and writes files."""
        return self.worker_index == 0

    def scope(self) -> AbstractContextManager[Any]:
        """Return the context in which to create variables, like `tf.distribute.Strategy.scope`."""
        return nullcontext()

    def distribute_batches(self, open_batches: BatchFactory, global_batch_size: int) -> Any:
        """Return this worker's input for `model.fit`.

        Raises:
            TextdetError: `global_batch_size` is not a multiple of `replica_count`.
        """
        return open_batches(global_batch_size)

    def transfer_array(self, array: np.ndarray) -> Any:
        """Start copying a batch's array to the device. TensorFlow's input pipeline does its own."""
        return keras.ops.convert_to_tensor(array) if keras.backend.backend() == "jax" else array

    def all_reduce_sum(self, values: list[float]) -> list[float]:
        """Return the elementwise sum of `values` over all workers. Every worker must call it."""
        return values

    def get_dtype_policy(self, precision: str) -> str:
        """Return the policy for `train.precision`. "auto" is mixed where the hardware has it."""
        if precision != "auto":
            return precision
        if keras.backend.backend() != "tensorflow":
            is_cpu = keras.distribution.list_devices()[0].startswith("cpu")
            return "float32" if is_cpu else "mixed_bfloat16"
        import tensorflow as tf

        if tf.config.list_physical_devices("GPU"):
            return "mixed_float16"
        cpu_info = Path("/proc/cpuinfo")
        has_bfloat16 = cpu_info.exists() and "avx512_bf16" in cpu_info.read_text()
        return "mixed_bfloat16" if has_bfloat16 else "float32"


class _StrategyContext(DistributionContext):
    """Several replicas under a `tf.distribute` strategy."""

    def __init__(self, strategy: Any) -> None:
        self._strategy = strategy
        self.replica_count = strategy.num_replicas_in_sync
        self.worker_count = self.replica_count // len(strategy.extended.worker_devices)
        if self.worker_count > 1:
            resolver = strategy.cluster_resolver
            self.worker_index = resolver.task_id
            if "chief" in resolver.cluster_spec().jobs and resolver.task_type != "chief":
                self.worker_index += 1

    def scope(self) -> AbstractContextManager[Any]:
        return self._strategy.scope()

    def distribute_batches(self, open_batches: BatchFactory, global_batch_size: int) -> Any:
        import tensorflow as tf

        if global_batch_size % self.replica_count:
            raise TextdetError(
                f"train.batch must be a multiple of the {self.replica_count} devices, "
                f"not {global_batch_size}"
            )
        source = open_batches(global_batch_size // self.worker_count)
        first_batch = next(source)
        signature = tf.nest.map_structure(
            lambda array: tf.TensorSpec(array.shape, array.dtype), first_batch
        )

        def create_dataset(_: object) -> Any:
            dataset = tf.data.Dataset.from_generator(
                lambda: chain([first_batch], source), output_signature=signature
            )
            replica_batch_size = global_batch_size // self.replica_count
            return dataset.prefetch(2).rebatch(replica_batch_size, drop_remainder=True)

        return self._strategy.distribute_datasets_from_function(create_dataset)

    def all_reduce_sum(self, values: list[float]) -> list[float]:
        import tensorflow as tf

        if self.worker_count == 1:
            return values
        per_replica_values = self._strategy.run(lambda: tf.constant(values, tf.float64))
        replica_sums = self._strategy.reduce("SUM", per_replica_values, axis=None)
        return (np.asarray(replica_sums) * self.worker_count / self.replica_count).tolist()


def patch_strategy_reduce(strategy_class: type) -> type:
    """Return a subclass of a `tf.distribute` strategy under which Keras 3's `fit` works.

    `fit` reduces a whole nested batch, only to get its shapes, and averages scalar logs along
    an axis that they lack. The multi-worker strategy accepts neither.
    """
    import tensorflow as tf

    class KerasStrategy(strategy_class):
        def reduce(self, reduce_op: Any, value: Any, axis: int | None = None) -> Any:
            local_value = self.experimental_local_results(value)[0]
            if tf.nest.is_nested(value):
                return local_value
            return super().reduce(reduce_op, value, axis if local_value.shape.rank else None)

    return KerasStrategy


def create_distribution_context() -> DistributionContext:
    """Use the cluster in TF_CONFIG, or else all visible GPUs, or else all logical CPU devices.

    Raises:
        TextdetError: TF_CONFIG is invalid.
    """
    if keras.backend.backend() != "tensorflow":
        return DistributionContext()
    import tensorflow as tf

    if os.environ.get("TF_CONFIG"):
        strategy_class = patch_strategy_reduce(tf.distribute.MultiWorkerMirroredStrategy)
        try:
            return _StrategyContext(strategy_class())
        except (ValueError, KeyError) as error:
            raise TextdetError(f"TF_CONFIG: {format_error(error)}") from error
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    if len(devices) == 1:
        return DistributionContext()
    strategy_class = patch_strategy_reduce(tf.distribute.MirroredStrategy)
    return _StrategyContext(strategy_class([device.name for device in devices]))
