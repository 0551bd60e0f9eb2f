"""`textdet data convert`."""

from argparse import ArgumentParser
from pathlib import Path

from tf_textdet.cli.options import (
    LABELS_HELP,
    add_label_arguments,
    add_output_directory_argument,
    make_integer_parser,
)
from tf_textdet.utils.logging import logger
from tf_textdet.utils.progress import track_progress


def add_arguments(parser: ArgumentParser) -> None:
    """Add the options of `run_command`."""
    parser.add_argument("path", type=Path, metavar="PATH", help=LABELS_HELP)
    parser.add_argument(
        "--to",
        dest="output_format",
        default="icdar",
        metavar="FORMAT",
        help="the output label format (default: %(default)s)",
    )
    parser.add_argument(
        "--max-side",
        type=make_integer_parser(32),
        metavar="N",
        help="downscale images whose longer side exceeds N pixels",
    )
    parser.add_argument(
        "--image-format", metavar="FORMAT", help="recompress all images in this image format"
    )
    parser.add_argument(
        "--quality",
        type=make_integer_parser(1, 100),
        default=90,
        help="the quality of recompressed images (default: %(default)s)",
    )
    add_label_arguments(parser)
    add_output_directory_argument(parser, required=True, help="a new or empty directory")


def run_command(
    path: Path,
    output_directory: Path,
    output_format: str,
    max_side: int | None,
    image_format: str | None,
    quality: int,
    format: str | None,
    images: Path | None,
    classes: list[str] | None,
) -> None:
    """Copy a dataset into another label format, optionally resizing its images."""
    from tf_textdet.data.convert import convert_dataset
    from tf_textdet.data.dataset import read_dataset

    dataset = read_dataset(path, format, images, classes)
    samples = dataset.samples
    convert_dataset(
        samples,
        output_directory,
        output_format,
        max_side=max_side,
        image_format=image_format,
        quality=quality,
        indices=track_progress(range(len(samples)), "converting", len(samples)),
        unlabeled_images=dataset.unlabeled_images,
    )
    message = f"Saved the labels of {len(samples)} images in {output_directory}"
    if missing_count := sum(sample.image is None for sample in samples):
        message += f"; {missing_count} images were not found"
    if dataset.unlabeled_images:
        message += f"; {len(dataset.unlabeled_images)} without labels are in images/unlabeled"
    logger.info(message)
