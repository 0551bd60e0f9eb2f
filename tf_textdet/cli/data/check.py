"""`textdet data check`."""

import json
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from tf_textdet.cli.options import add_label_arguments
from tf_textdet.errors import TextdetError
from tf_textdet.utils.logging import escape_control_characters

if TYPE_CHECKING:
    from tf_textdet.data.check import DatasetReport

_MAX_LISTED_FILES = 5
_PERCENTILE_NAMES = {"least": "min", "most": "max"}  # By JSON key.


def add_arguments(parser: ArgumentParser) -> None:
    """Add the options of `run_command`."""
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="datasets; pass training and test data together to find duplicates",
    )
    parser.add_argument(
        "--json", action="store_true", dest="as_json", help="print the full report as JSON"
    )
    add_label_arguments(parser, has_several_datasets=True)


def _format_values(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:g}" for name, value in values.items()) or "none"


def _format_report(report: "DatasetReport") -> str:
    heights = {_PERCENTILE_NAMES.get(key, key): value for key, value in report.text_heights.items()}
    lines = [
        f"{report.path} ({', '.join(report.formats)})",
        f"  {report.images} images, {report.words} words, {report.dont_care} ignore regions",
        f"  text height in pixels: {_format_values(heights)}",
        f"  repairs: {_format_values(report.repairs)}",
    ]
    for problem, files in report.problems.items():
        lines.append(f"  {problem}: {len(files)}")
        lines += [f"    {file}" for file in files[:_MAX_LISTED_FILES]]
        if len(files) > _MAX_LISTED_FILES:
            lines.append("    ... (--json lists all)")
    return "\n".join(map(escape_control_characters, lines))


def run_command(
    paths: list[Path],
    as_json: bool,
    format: str | None,
    images: list[Path] | None,
    classes: list[str] | None,
) -> None:
    """Report counts, text heights, repairs, and missing or duplicate images."""
    from dataclasses import asdict

    from tf_textdet.data.check import check_datasets
    from tf_textdet.data.dataset import read_datasets

    reports = check_datasets(read_datasets(paths, format, images, classes))
    if as_json:
        print(json.dumps([asdict(report) for report in reports]))
    else:
        print("\n".join(map(_format_report, reports)))
    if unusable_count := sum(report.count_unusable_images() for report in reports):
        raise TextdetError(f"missing or unreadable images: {unusable_count}")
