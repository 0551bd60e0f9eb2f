"""Running example generators in worker processes, with the batches in shared memory.

A batch for a GPU is over 100 MB, and pickling it through a pipe takes longer than a training step.
"""

import ctypes
import itertools
import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from logging.handlers import QueueHandler
from queue import SimpleQueue
from typing import Any

import cv2
import numpy as np

from tf_textdet.errors import TextdetError
from tf_textdet.utils.logging import logger

ExampleGenerator = Callable[[], tuple[np.ndarray, ...]]
"""Returns the arrays of one training example."""

_PREFETCHED_BATCHES_PER_WORKER = 2

# The state of a worker process.
_generate_example: ExampleGenerator
_shared_batch: np.ndarray
_log_records: SimpleQueue[logging.LogRecord] = SimpleQueue()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _initialize_process(
    create_generator: Callable[[], ExampleGenerator], buffer: Any, dtype: np.dtype
) -> None:
    global _generate_example, _shared_batch
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent process decides when to stop.
    cv2.setNumThreads(0)
    logger.addHandler(QueueHandler(_log_records))
    logger.propagate = False
    _generate_example = create_generator()
    _shared_batch = np.frombuffer(buffer, dtype)


def _fill_shared_batch() -> tuple[list[logging.LogRecord], TextdetError | None]:
    """Return the new log records, and the error if any: the records often give its cause."""
    failure = None
    try:
        for index in range(len(_shared_batch)):
            _shared_batch[index] = _generate_example()
    except TextdetError as error:
        failure = error
    return [_log_records.get() for _ in range(_log_records.qsize())], failure


class _Worker:
    """A process that fills one shared batch, and a thread that copies each batch out of it."""

    def __init__(
        self, create_generator: Callable[[], ExampleGenerator], dtype: np.dtype, batch_size: int
    ) -> None:
        context = multiprocessing.get_context("spawn")
        buffer: Any = context.RawArray(ctypes.c_byte, batch_size * dtype.itemsize)
        self._shared_batch = np.frombuffer(buffer, dtype)
        self._process = ProcessPoolExecutor(
            1, context, _initialize_process, (create_generator, buffer, dtype)
        )
        self._thread = ThreadPoolExecutor(1)

    def request_batch(self, copy_batch: Callable[[np.ndarray], Any]) -> Future[Any]:
        """Return a future of (log records, error or None, batch or None)."""

        def fetch_batch() -> tuple[Any, ...]:
            records, error = self._process.submit(_fill_shared_batch).result()
            return records, error, None if error else copy_batch(self._shared_batch)

        return self._thread.submit(fetch_batch)

    def shut_down(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        self._process.shutdown(wait=False, cancel_futures=True)


def generate_in_workers(
    generator_factories: Sequence[Callable[[], ExampleGenerator]],
    example_dtype: np.dtype,
    batch_size: int,
    copy_batch: Callable[[np.ndarray], Any],
) -> Generator[Any, None, None]:
    """Yield batches without end, from one process per factory in round-robin order.

    The workers' warnings go to this process's logger, each distinct message once.

    Args:
        generator_factories: Picklable. Each returns a function that returns one example, as a
            tuple of the fields of `example_dtype`.
        example_dtype: A structured type with one field per array.
        batch_size: Examples per batch.
        copy_batch: Called in a thread with the (batch_size,) structured array in shared memory.
            Its result is yielded, and must not refer to that memory.

    Raises:
        TextdetError: A generator raised it, or a worker process was terminated.
    """
    workers = [_Worker(factory, example_dtype, batch_size) for factory in generator_factories]
    logged_messages = set()
    try:
        pending = deque(
            worker.request_batch(copy_batch) for worker in workers * _PREFETCHED_BATCHES_PER_WORKER
        )
        for worker in itertools.cycle(workers):
            pending.append(worker.request_batch(copy_batch))
            records, error, batch = pending.popleft().result()
            for record in records:
                if record.msg not in logged_messages:
                    logged_messages.add(record.msg)
                    logger.log(record.levelno, record.msg)
            if error:
                raise error
            yield batch
    except BrokenExecutor as broken_pool:
        raise TextdetError(
            "a data worker process was terminated: lower data.workers or data.pool_megabytes if "
            "memory is short, and run a script's code under `if __name__ == '__main__':`"
        ) from broken_pool
    finally:
        for worker in workers:
            worker.shut_down()
