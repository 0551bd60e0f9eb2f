"""The results in benchmarks/results/: one JSON file per benchmark, one line per row."""

import argparse
import datetime
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tf_textdet.presets import PRESETS
from tf_textdet.utils.atomic_write import write_atomically

RESULTS_DIRECTORY = Path(__file__).parent / "results"
THREAD_COUNT = 2
DEFAULT_BASELINE = "baseline"


@dataclass(frozen=True)
class Row:
    """One measurement.

    Attributes:
        key: What was measured, such as {"model": "cohesion-mobile", "dataset": "mlt"}.
        metrics: The measured values. Accuracy metrics are in percent.
        environment: "cpu", "vnni", "threads" and "date". A value that is unknown is None.
    """

    key: dict[str, str]
    metrics: dict[str, Any]
    environment: dict[str, Any]

    def is_replaced_by(self, other: "Row") -> bool:
        """Return whether `other` is the same measurement on the same CPU."""
        is_same_cpu = all(self.environment[x] == other.environment[x] for x in ("cpu", "vnni"))
        return is_same_cpu and self.key == other.key


def describe_environment() -> dict[str, Any]:
    """Return the `Row.environment` of a measurement made now, on this Linux machine."""
    fields = dict(re.findall(r"^(.+?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    cpu = fields.get("model name", "unknown")
    if "cpu family" in fields:  # Virtual machines report one name for several generations.
        cpu += f" (family {fields['cpu family']}, model {fields['model']})"
    return {
        "cpu": cpu,
        "vnni": "vnni" in fields.get("flags", ""),
        "threads": THREAD_COUNT,
        "date": datetime.date.today().isoformat(),
    }


def load_rows(benchmark: str, directory: Path = RESULTS_DIRECTORY) -> list[Row]:
    """Return the stored rows of `benchmark`, oldest first."""
    path = directory / f"{benchmark}.json"
    return [Row(**row) for row in json.loads(path.read_text("utf-8"))] if path.exists() else []


def store_row(benchmark: str, row: Row, directory: Path = RESULTS_DIRECTORY) -> None:
    """Append `row` to the results of `benchmark`, and remove the row that it replaces."""
    rows = [old for old in load_rows(benchmark, directory) if not old.is_replaced_by(row)]
    lines = ",\n".join(json.dumps(asdict(item)) for item in [*rows, row])
    with write_atomically(directory / f"{benchmark}.json") as temporary_path:
        temporary_path.write_text(f"[\n{lines}\n]\n", "utf-8")


@dataclass(frozen=True)
class Recorder:
    """Prints the rows of one benchmark run, and stores them if `should_store`."""

    benchmark: str
    should_store: bool
    directory: Path = RESULTS_DIRECTORY

    def record(self, key: dict[str, str], metrics: dict[str, Any]) -> None:
        """Report one row. Floats are rounded to four decimals."""
        metrics = {
            name: round(float(value), 4) if isinstance(value, float) else value
            for name, value in metrics.items()
        }
        values = (
            f"{k}={v:.2f}" if isinstance(v, float) else f"{k}={v}" for k, v in metrics.items()
        )
        print(f"{' '.join(key.values())}: {' '.join(values)}", flush=True)
        # A model file is not shipped, so its figures do not belong in the docs.
        is_shipped = "model" not in key or key["model"] in (*PRESETS, DEFAULT_BASELINE)
        if self.should_store and is_shipped:
            store_row(self.benchmark, Row(key, metrics, describe_environment()), self.directory)


def create_parser(description: str | None) -> argparse.ArgumentParser:
    """Create a benchmark's argument parser, with the --limit option that all benchmarks have."""

    def parse_positive_integer(text: str) -> int:
        if not text.isdecimal() or int(text) < 1:
            raise argparse.ArgumentTypeError(f"must be a positive integer, not {text}")
        return int(text)

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--limit",
        type=parse_positive_integer,
        metavar="N",
        help="smoke run: at most N images or steps per measurement, and nothing is stored",
    )
    return parser


def add_models_argument(parser: argparse.ArgumentParser) -> None:
    """Add the models to measure, by default every preset."""
    parser.add_argument(
        "models",
        nargs="*",
        default=PRESETS,
        help="presets or model files; results of files are not stored",
    )


def add_split_argument(parser: argparse.ArgumentParser) -> None:
    """Add the dataset split to measure on."""
    parser.add_argument(
        "--split",
        choices=("validation", "test"),
        default="test",
        help="validation results are not stored",
    )


def apply_limit(count: int, limit: int | None) -> int:
    """Return `count`, reduced to the value of --limit if that is given."""
    return min(count, limit or count)
