"""Deferring SIGINT and SIGTERM until a checkpoint is saved."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class InterruptFlag:
    """Whether training was asked to stop."""

    is_set: bool = False


@contextmanager
def defer_interrupts() -> Iterator[InterruptFlag]:
    """Yield a flag that SIGINT or SIGTERM sets. A repeated signal goes to the previous handler.

    Python handles signals in the main thread only, so in another thread no signal sets the flag.
    """
    flag = InterruptFlag()
    is_main_thread = threading.current_thread() is threading.main_thread()
    signal_numbers = (signal.SIGINT, signal.SIGTERM) if is_main_thread else ()
    previous_handlers = {number: signal.getsignal(number) for number in signal_numbers}

    def handle_signal(number: int, _: object) -> None:
        flag.is_set = True
        signal.signal(number, previous_handlers[signal.Signals(number)])

    for number in signal_numbers:
        signal.signal(number, handle_signal)
    try:
        yield flag
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)
