"""`textdet detect`."""

import json
from argparse import ArgumentParser
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tf_textdet.cli.error_messages import log_error
from tf_textdet.cli.exit_codes import EXIT_FAILURE
from tf_textdet.cli.options import (
    add_detector_arguments,
    add_level_argument,
    add_output_directory_argument,
    make_integer_parser,
)
from tf_textdet.errors import TextdetError
from tf_textdet.utils.logging import logger
from tf_textdet.utils.progress import track_progress

if TYPE_CHECKING:
    from tf_textdet.detections import Detections
    from tf_textdet.images.sources import InputFile

_DEFAULT_OUTPUT_DIRECTORY = Path("detections")


def add_arguments(parser: ArgumentParser) -> None:
    """Add the options of `run_command`."""
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="images, PDFs, videos, directories or glob patterns",
    )
    add_output_directory_argument(
        parser, help=f"the output directory (default: {_DEFAULT_OUTPUT_DIRECTORY})"
    )
    parser.add_argument("--draw", action="store_true", help="save each input with its polygons")
    parser.add_argument("--crops", action="store_true", help="save each word as a rectified crop")
    parser.add_argument(
        "--crop-height",
        type=make_integer_parser(1, 1024),
        default=48,
        metavar="N",
        help="the crop height in pixels (default: %(default)s)",
    )
    parser.add_argument("--format", help="save the detections in this output label format")
    parser.add_argument("--lines", action="store_true", help="add each word's text line number")
    add_level_argument(parser)
    add_detector_arguments(parser)


def _is_inside(path: Path, directory: Path) -> bool:
    return path.resolve().is_relative_to(directory.resolve())


def _list_inputs(paths: list[Path], excluded_directory: Path | None) -> "list[InputFile]":
    """Expand `paths`, without an earlier run's output unless one of `paths` is inside it."""
    from tf_textdet.images.sources import expand_input_paths

    inputs = list(expand_input_paths(paths))
    if excluded_directory is None or any(_is_inside(path, excluded_directory) for path in paths):
        return inputs
    return [file for file in inputs if not _is_inside(file.path, excluded_directory)]


def _count_images(inputs: "list[InputFile]") -> int | None:
    """Return the total for the progress bar, which is unknown for videos and PDFs."""
    has_pages = any(file.is_video or file.path.suffix.lower() == ".pdf" for file in inputs)
    return None if has_pages else len(inputs)


def _format_record(path: Path, page: int | None, detections: "Detections", lines: bool) -> str:
    """Return the JSON line of one image."""
    record: dict[str, Any] = {"image": str(path)}
    if page is not None:
        record["page"] = page
    record.update(detections.to_dict())
    if lines:
        line_numbers = detections.line_numbers.tolist()
        for word, line_number in zip(record["detections"], line_numbers, strict=True):
            word["line"] = line_number
    return json.dumps(record)


def run_command(
    paths: list[Path],
    output_directory: Path | None,
    draw: bool,
    crops: bool,
    crop_height: int,
    format: str | None,
    lines: bool,
    level: str,
    **detector_options: Any,
) -> None:
    """Print the words of each image as one line of JSON."""
    from tf_textdet.detector import Detector

    if lines and level != "word":
        raise TextdetError(f"--lines numbers the lines of words: omit it with --level {level}")
    detector = Detector(**detector_options)
    has_result_files = draw or crops or bool(format)
    result_directory = output_directory or _DEFAULT_OUTPUT_DIRECTORY
    inputs = _list_inputs(paths, result_directory if has_result_files else None)
    has_failed = False
    with ExitStack() as stack:
        writer = None
        jsonl_file = None
        if has_result_files:
            from tf_textdet.cli.result_writer import ResultWriter

            height = crop_height if crops else None
            writer = ResultWriter(result_directory, inputs, draw, height, format)
            stack.enter_context(closing(writer))
        elif output_directory:
            output_directory.mkdir(parents=True, exist_ok=True)
            jsonl_file = stack.enter_context((output_directory / "detections.jsonl").open("w"))
        results = track_progress(detector.stream(*inputs), "detecting", _count_images(inputs))
        for input_file, image, detections, error in results:
            if image is not None and detections is not None:
                detections = detections.merge_to_level(level)
                record = _format_record(input_file.path, image.page, detections, lines)
                print(record, flush=True)
                if jsonl_file:
                    print(record, file=jsonl_file)
                try:
                    if writer:
                        writer.write_result(input_file, image, detections)
                except TextdetError as write_error:
                    error = write_error
            if error:
                log_error(error)
                has_failed = True
    if has_result_files and result_directory.is_dir():
        logger.info(f"Saved in {result_directory}")
    if has_failed:
        raise SystemExit(EXIT_FAILURE)
