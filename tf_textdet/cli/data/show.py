"""`textdet data show`."""

from argparse import ArgumentParser
from pathlib import Path

from tf_textdet.cli.options import (
    LABELS_HELP,
    add_label_arguments,
    add_output_directory_argument,
    add_seed_argument,
    make_integer_parser,
)
from tf_textdet.presets import PRESETS
from tf_textdet.utils.imports import import_optional
from tf_textdet.utils.logging import logger

_CROPS_PER_IMAGE = 4  # Each cell of a mosaic counts as one crop.


def add_arguments(parser: ArgumentParser) -> None:
    """Add the options of `run_command`."""
    parser.add_argument("path", type=Path, metavar="PATH", help=LABELS_HELP)
    add_output_directory_argument(
        parser, default=Path("shown"), help="the output directory (default: %(default)s)"
    )
    parser.add_argument(
        "--count",
        type=make_integer_parser(1),
        default=8,
        help="the number of images to draw (default: %(default)s)",
    )
    parser.add_argument(
        "--config",
        dest="config_name",
        metavar="CONFIG",
        help="use this config's augmentation and method (default: those of the presets)",
    )
    add_label_arguments(parser)
    add_seed_argument(parser)


def run_command(
    path: Path,
    output_directory: Path,
    count: int,
    config_name: str | None,
    seed: int,
    format: str | None,
    images: Path | None,
    classes: list[str] | None,
) -> None:
    """Draw labels, augmented training samples and each method's targets."""
    import_optional("safetensors", "train")
    from tf_textdet.data.dataset import read_dataset
    from tf_textdet.data.image_loader import ImageSet
    from tf_textdet.data.sampling import ExampleSampler
    from tf_textdet.data.visualization import draw_annotations, draw_training_samples
    from tf_textdet.images.encoding import encode_image
    from tf_textdet.training.config import load_config

    configs = [load_config(name) for name in ([config_name] if config_name else PRESETS)]
    methods = [config.method for config in configs]
    column_count = max(_CROPS_PER_IMAGE // configs[0].augment.tiles, 1)
    samples = read_dataset(path, format, images, classes).samples
    # If no sample has an image, `get_image_file` reports the first missing one.
    samples = [sample for sample in samples if sample.image] or samples
    stride = max(len(samples) // count, 1)
    for number, sample in enumerate(samples[::stride][:count], 1):
        stem = f"{number:03d}_{Path(sample.get_image_file().basename).stem}"
        sampler = ExampleSampler(configs[0], ImageSet([sample]), seed=(seed, number))
        training_samples = [sampler.generate_sample() for _ in range(column_count)]
        drawings = {
            "labels": draw_annotations(sample),
            "targets": draw_training_samples(training_samples, methods),
        }
        output_directory.mkdir(parents=True, exist_ok=True)
        for name, pixels in drawings.items():
            (output_directory / f"{stem}_{name}.jpg").write_bytes(encode_image(pixels))
    logger.info(f"Saved in {output_directory}")
