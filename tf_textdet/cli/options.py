"""Registering commands, and the options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from tf_textdet.cli.help_text import get_help_options
from tf_textdet.presets import DEFAULT_PRESET

LABELS_HELP = "labels: a directory, a file or a zip archive"


def add_command(commands: Any, name: str, module: ModuleType) -> None:
    """Register a subcommand.

    Args:
        commands: The result of `ArgumentParser.add_subparsers`.
        name: The command's name, which is also its key in `help_text.COMMAND_HELP`.
        module: Defines `add_arguments(parser)` and `run_command`, which receives the options as
            keywords and whose one-line docstring is the command's description.
    """
    summary = module.run_command.__doc__
    parser = commands.add_parser(name, help=summary, description=summary, **get_help_options(name))
    parser.set_defaults(run=module.run_command)
    module.add_arguments(parser)


def make_integer_parser(min_value: int, max_value: int = 10**9) -> Callable[[str], int]:
    """Return an argparse `type` that accepts an integer from `min_value` to `max_value`."""

    def parse_integer(text: str) -> int:
        error = ArgumentTypeError(f"must be an integer from {min_value} to {max_value}, not {text}")
        try:
            value = int(text)
        except ValueError:
            raise error from None
        if not min_value <= value <= max_value:
            raise error
        return value

    return parse_integer


def parse_fraction(text: str) -> float:
    """Return the number `text`, which must be from 0 to 1. This is an argparse `type`."""
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise ArgumentTypeError(f"must be a number from 0 to 1, not {text}")


def add_detector_arguments(parser: ArgumentParser) -> None:
    """Add the options that are passed to `Detector`."""
    parser.add_argument(
        "--model",
        metavar="M",
        help=f"a preset, run directory, exported model or server URL (default: {DEFAULT_PRESET})",
    )
    parser.add_argument("--threads", type=int, metavar="N", help="CPU threads for the network")
    parser.add_argument(
        "--size",
        type=int,
        metavar="N",
        help="scale each image to an area of N x N and run one inference pass",
    )
    parser.add_argument(
        "--min-score", type=float, metavar="S", help="drop detections with a score of S or lower"
    )


def add_level_argument(parser: ArgumentParser) -> None:
    """Add `--level`, the argument of `Detections.merge_to_level`."""
    parser.add_argument(
        "--level",
        choices=["word", "line", "block"],
        default="word",
        help="merge the detected words into text lines or blocks (default: %(default)s)",
    )


def add_label_arguments(
    parser: ArgumentParser, *format_aliases: str, has_several_datasets: bool = False
) -> None:
    """Add the options of `read_dataset`, or of `read_datasets` if `has_several_datasets`."""
    parser.add_argument(
        "--format", *format_aliases, help="the label format (default: detected from the content)"
    )
    images_help = "the images, if they are not with the labels"
    if has_several_datasets:
        images_help += "; pass it once, or once per dataset"
    parser.add_argument(
        "--images",
        type=Path,
        action="append" if has_several_datasets else "store",
        metavar="DIR",
        help=images_help,
    )
    parser.add_argument(
        "--classes",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="the classes that are text, or all (default: detected from their names)",
    )


def add_output_directory_argument(parser: ArgumentParser, **options: Any) -> None:
    """Add `--out DIR`. `options` are further keywords of `add_argument`."""
    parser.add_argument("--out", dest="output_directory", type=Path, metavar="DIR", **options)


def add_seed_argument(parser: ArgumentParser) -> None:
    """Add `--seed`."""
    parser.add_argument(
        "--seed", type=make_integer_parser(0), default=0, help="the random seed (default: 0)"
    )
