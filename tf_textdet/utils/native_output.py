"""Suppression of the output that native libraries write to file descriptors.

The descriptors belong to the program, so they are redirected only if the command line allows it.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_REDIRECT_LOCK = threading.RLock()
_is_redirection_allowed = threading.Event()


@contextmanager
def allow_descriptor_redirection() -> Iterator[None]:
    """Enable `suppress_native_output` during the block. Only the command line calls this."""
    _is_redirection_allowed.set()
    try:
        yield
    finally:
        _is_redirection_allowed.clear()


def _redirect_descriptors(target_by_descriptor: dict[int, int]) -> None:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    for descriptor, target in target_by_descriptor.items():
        os.dup2(target, descriptor)


@contextmanager
def suppress_native_output(*descriptors: int) -> Iterator[None]:
    """Discard what is written to `descriptors`, by default stdout and stderr.

    TensorFlow and LiteRT log from native code, and no setting disables all of it.
    Outside `allow_descriptor_redirection` this does nothing.
    """
    if not _is_redirection_allowed.is_set():
        yield
        return
    with _REDIRECT_LOCK, open(os.devnull, "wb") as null_device:
        duplicates = {descriptor: os.dup(descriptor) for descriptor in descriptors or (1, 2)}
        _redirect_descriptors(dict.fromkeys(duplicates, null_device.fileno()))
        try:
            yield
        finally:
            _redirect_descriptors(duplicates)
            for duplicate in duplicates.values():
                os.close(duplicate)
