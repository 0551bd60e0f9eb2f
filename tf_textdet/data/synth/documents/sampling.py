"""Sampling with `random.Random`, which is faster than NumPy for scalars."""

from collections.abc import Mapping
from random import Random


def sample_log_uniform(random: Random, low: float, high: float) -> float:
    """Return a value from `low` to `high` whose logarithm is uniformly distributed."""
    return low * (high / low) ** random.random()


def sample_key(random: Random, weights: Mapping[str, float]) -> str:
    """Return a key of `weights`, with a probability proportional to its value."""
    return random.choices(list(weights), list(weights.values()))[0]
