"""Measuring the wall-clock time and peak memory of functions and commands."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

TEXTDET_COMMAND = [sys.executable, "-m", "tf_textdet"]

# A child process inherits the peak memory of its parent, so a small process starts the command.
_LAUNCHER_SOURCE = """
import resource, subprocess, sys, time
start_time = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start_time, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class CommandCost(NamedTuple):
    """The wall-clock time and the peak resident memory of a command."""

    seconds: float
    peak_megabytes: float


def measure_milliseconds(
    function: Callable[[Any], object], items: Sequence[Any], pass_count: int = 3
) -> float:
    """Return the mean milliseconds of `function(item)` in the fastest of `pass_count` passes."""
    durations = []
    for _ in range(pass_count):
        start_time = time.perf_counter()
        for item in items:
            function(item)
        durations.append(time.perf_counter() - start_time)
    return 1000 * min(durations) / len(items)


def measure_command(command: Iterable[object]) -> CommandCost:
    """Run `command` in a new process, and raise `RuntimeError` with its stderr if it fails."""
    process = subprocess.run(
        [sys.executable, "-c", _LAUNCHER_SOURCE, *map(str, command)], capture_output=True, text=True
    )
    if process.returncode:
        raise RuntimeError(process.stderr)
    seconds, kibibytes = map(float, process.stdout.split())
    return CommandCost(seconds, kibibytes * 1024 / 1e6)
