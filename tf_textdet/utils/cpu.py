"""CPU features."""

import os


def count_usable_cores() -> int:
    """Count the cores in this process's CPU affinity mask, or all cores where there is none."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
