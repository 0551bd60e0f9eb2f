"""Printing the package's log records while a command runs."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tf_textdet.utils.logging import logger


class _StderrHandler(logging.Handler):
    """Looks up `sys.stderr` for each record, because an active progress bar replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr, flush=True)


@contextmanager
def log_to_stderr() -> Iterator[None]:
    """Print each record of level INFO or above to standard error, as its message alone."""
    handler = _StderrHandler()
    previous_level = logger.level
    previous_propagate = logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False  # TensorFlow adds a root handler, which would print a second copy.
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(previous_level)
        logger.propagate = previous_propagate
