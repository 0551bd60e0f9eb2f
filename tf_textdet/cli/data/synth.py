"""`textdet data synth`."""

from argparse import ArgumentParser
from pathlib import Path

from tf_textdet.cli.options import (
    add_output_directory_argument,
    add_seed_argument,
    make_integer_parser,
    parse_fraction,
)
from tf_textdet.utils.imports import import_optional
from tf_textdet.utils.logging import logger
from tf_textdet.utils.progress import track_progress


def add_arguments(parser: ArgumentParser) -> None:
    """Add the options of `run_command`."""
    parser.add_argument(
        "--count",
        type=make_integer_parser(1),
        default=100,
        help="the number of images (default: %(default)s)",
    )
    parser.add_argument(
        "--size",
        type=make_integer_parser(64, 2048),
        default=640,
        help="the width and height in pixels (default: %(default)s)",
    )
    parser.add_argument(
        "--fonts",
        type=Path,
        nargs="+",
        action="extend",
        help="font files or directories (default: the system's fonts)",
    )
    parser.add_argument(
        "--words",
        type=Path,
        nargs="+",
        action="extend",
        help="UTF-8 text files (default: the system's word lists)",
    )
    parser.add_argument(
        "--backgrounds", type=Path, metavar="DIR", help="photos without text, or a labeled dataset"
    )
    parser.add_argument(
        "--documents",
        dest="document_fraction",
        type=parse_fraction,
        default=0,
        metavar="FRACTION",
        help="the fraction of pages and screenshots among the images (default: %(default)s)",
    )
    add_output_directory_argument(parser, required=True, help="a new or empty directory")
    add_seed_argument(parser)


def run_command(
    output_directory: Path,
    count: int,
    size: int,
    seed: int,
    fonts: list[Path] | None,
    words: list[Path] | None,
    backgrounds: Path | None,
    document_fraction: float,
) -> None:
    """Render synthetic images of text with exact labels."""
    import_optional("safetensors", "train")
    from tf_textdet.data.synth import SyntheticTextGenerator
    from tf_textdet.data.synth.dataset import write_synthetic_dataset

    generator = SyntheticTextGenerator.from_system(fonts or (), words or ())
    indices = track_progress(range(count), "rendering", count)
    write_synthetic_dataset(
        generator, output_directory, indices, size, seed, backgrounds, document_fraction
    )
    scripts = ", ".join(script.name.lower() for script in generator.scripts)
    logger.info(f"Saved {count} images in {output_directory}, in these scripts: {scripts}")
