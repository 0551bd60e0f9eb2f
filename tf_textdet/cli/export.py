"""`textdet export`."""

import re
from argparse import ArgumentParser
from pathlib import Path

from tf_textdet.errors import TextdetError


def add_arguments(parser: ArgumentParser) -> None:
    """Add the options of `run_command`."""
    parser.add_argument("model", metavar="M", help="a preset or a run directory")
    parser.add_argument(
        "--out",
        dest="output_path",
        type=Path,
        required=True,
        metavar="PATH",
        help="the output file, or the directory of a SavedModel",
    )
    parser.add_argument(
        "--format", default="tflite-int8", help="the export format (default: %(default)s)"
    )
    parser.add_argument("--size", metavar="WxH", help="a fixed input size (default: any size)")
    parser.add_argument(
        "--calibrate", type=Path, metavar="DIR", help="images for the int8 activation ranges"
    )
    parser.add_argument(
        "--check-on", type=Path, metavar="DIR", help="images on which to verify the export"
    )


def _parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]+)\s*[xX\u00d7]\s*([0-9]+)\s*", text)
    if not match:
        raise TextdetError(f"--size {text}: expected WIDTHxHEIGHT, such as 640x480")
    return int(match[1]), int(match[2])


def run_command(
    model: str,
    output_path: Path,
    format: str,
    size: str | None,
    calibrate: Path | None,
    check_on: Path | None,
) -> None:
    """Convert a model, and verify that the result detects the same words."""
    from tf_textdet.export import export

    size_wh = _parse_size(size) if size else None
    print(export(model, format, output_path, size=size_wh, calibrate=calibrate, check_on=check_on))
