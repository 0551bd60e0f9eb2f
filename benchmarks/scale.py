"""Measure the default preset on directories, large images, dense pages and varying sizes."""

import resource
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from baselines import create_engine, detect_boxes
from benchmark_data import (
    DATA_DIRECTORY,
    decode_images,
    load_samples,
    load_timing_samples,
    select_evenly,
)
from PIL import Image, ImageDraw, ImageFont
from result_store import THREAD_COUNT, Recorder, apply_limit, create_parser
from timing import TEXTDET_COMMAND, measure_command, measure_milliseconds

from tf_textdet import Detector
from tf_textdet.images.encoding import encode_image
from tf_textdet.presets import DEFAULT_PRESET

RANDOM_SIZE_COUNT = 500
MEMORY_READING_COUNT = 5
DIRECTORY_IMAGES_PER_DATASET = 50
LARGE_JPEG_COUNT = 8
A4_SIZE_WH = (2480, 3508)  # At 300 dpi.
DETECT_COMMAND = [*TEXTDET_COMMAND, "detect", "--threads", THREAD_COUNT]
_BASELINE_SOURCE = f"""
import sys
from pathlib import Path
sys.path.append({str(Path(__file__).parent)!r})
from baselines import create_engine, detect_boxes
engine = create_engine()
for path in sorted(Path(sys.argv[1]).iterdir()):
    detect_boxes(engine, path)
"""

# The name and the metrics of each measured case.
Cases = Iterator[tuple[str, dict[str, Any]]]


def render_page(size_wh: tuple[int, int], word_count: int, font_size: int) -> Image.Image:
    """Render `word_count` words in a regular grid on a white page."""
    width, height = size_wh
    image = Image.new("RGB", size_wh, "white")
    font = ImageFont.load_default(font_size)
    column_count = int(np.ceil(np.sqrt(word_count * width / height / 3)))
    row_count = int(np.ceil(word_count / column_count))
    for index in range(word_count):
        row, column = divmod(index, column_count)
        origin = (column + 0.1) * width / column_count, (row + 0.1) * height / row_count
        ImageDraw.Draw(image).text(origin, ("Garden", "HOTEL", "coffee")[index % 3], "black", font)
    return image


def read_resident_megabytes() -> int:
    """Return the resident memory of this process."""
    page_count = int(Path("/proc/self/statm").read_text().split()[1])
    return round(page_count * resource.getpagesize() / 1e6)


def measure_varying_sizes(detector: Detector, limit: int | None) -> Cases:
    """Measure memory over many input sizes, and the cost of a change of size."""
    (photo,) = decode_images(load_samples("icdar2015")[:1])
    image_count = apply_limit(RANDOM_SIZE_COUNT, limit)
    sizes_wh = np.random.default_rng(0).integers(200, 1400, (image_count, 2))
    readings = []
    for chunk in np.array_split(sizes_wh, MEMORY_READING_COUNT):
        for size_wh in chunk.tolist():
            detector(cv2.resize(photo, size_wh))
        readings.append(read_resident_megabytes())
    yield "random-sizes", {"images": image_count, "resident_megabytes": readings}

    images = [cv2.resize(photo, (1280 - 32 * step, 720)) for step in range(8)][:limit]
    same_size_times = [measure_milliseconds(detector, [image]) for image in images]
    metrics = {
        "same_size_milliseconds": float(np.mean(same_size_times)),
        "new_size_milliseconds": measure_milliseconds(detector, images),
    }
    yield "size-change", metrics


def measure_large_images(detector: Detector, directory: Path, limit: int | None) -> Cases:
    """Measure dense A4 pages in this process, and large JPEG files with the command."""
    for word_count in (200, 2000)[:limit]:
        image = np.asarray(render_page(A4_SIZE_WH, word_count, 25))
        metrics: dict[str, Any] = {"words": word_count, "detections": len(detector(image))}
        metrics["milliseconds"] = measure_milliseconds(detector, [image], apply_limit(3, limit))
        yield f"page-{word_count}-words", metrics
    path = directory / "large.jpg"
    for (width, height), word_count in [((3872, 2592), 100), ((12256, 8160), 1000)][:limit]:
        render_page((width, height), word_count, 90).save(path)
        metrics = {"words": word_count, "detections": len(detector(path))}
        metrics |= measure_command([*DETECT_COMMAND, path])._asdict()
        yield f"{width * height / 1e6:.0f}-megapixels", metrics


def compare_on_directory(directory: Path, limit: int | None) -> Cases:
    """Time the command and a baseline loop on the same files, start-up and decoding included."""
    samples = load_timing_samples(apply_limit(DIRECTORY_IMAGES_PER_DATASET, limit))
    directory.mkdir()
    for index, sample in enumerate(samples):
        file = sample.get_image_file()
        (directory / f"{index}{file.suffix}").write_bytes(file.read())
    seconds = measure_command([*DETECT_COMMAND, directory]).seconds
    baseline_seconds = measure_command([sys.executable, "-c", _BASELINE_SOURCE, directory]).seconds
    metrics = {"images": len(samples), "seconds": seconds, "baseline_seconds": baseline_seconds}
    yield "directory", metrics | {"speedup": baseline_seconds / seconds}


def compare_on_large_jpegs(detector: Detector, directory: Path, limit: int | None) -> Cases:
    """Time the detector and the baseline on test photos enlarged to 12 megapixels."""
    rng = np.random.default_rng(0)
    samples = select_evenly(load_samples("totaltext"), apply_limit(LARGE_JPEG_COUNT, limit))
    paths = [directory / f"{index}.jpg" for index in range(len(samples))]
    for sample, path in zip(samples, paths, strict=True):
        pixels = sample.open_image().get_resized_pixels(4000, 3000)
        sensor_noise = rng.integers(0, 8, pixels.shape, np.uint8)
        path.write_bytes(encode_image(cv2.add(pixels, sensor_noise)))
    pass_count = apply_limit(2, limit)
    duration = measure_milliseconds(detector, paths, pass_count)
    baseline = measure_milliseconds(partial(detect_boxes, create_engine()), paths, pass_count)
    metrics = {"milliseconds": duration, "baseline_milliseconds": baseline}
    yield "large-jpeg", metrics | {"speedup": baseline / duration}


def measure_evaluation() -> Cases:
    """Time `textdet evaluate` on the saved predictions for the ICDAR 2015 test set."""
    directory = DATA_DIRECTORY / "scored/ic15_pixellink"
    command = [*TEXTDET_COMMAND, "evaluate", directory / "gt.zip"]
    command += ["--predictions", directory / "pixellinkch4.zip"]
    metrics = {
        f"{protocol}_seconds": measure_command([*command, "--protocol", protocol]).seconds
        for protocol in ("iou", "deteval", "tiou")
    }
    yield "evaluation", metrics


def main() -> None:
    limit = create_parser(__doc__).parse_args().limit
    recorder = Recorder("scale", should_store=not limit)
    detector = Detector(threads=THREAD_COUNT)
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        for cases in (
            measure_varying_sizes(detector, limit),
            measure_large_images(detector, directory, limit),
            compare_on_directory(directory / "photos", limit),
            compare_on_large_jpegs(detector, directory, limit),
            measure_evaluation(),
        ):
            for case, metrics in cases:
                recorder.record({"model": DEFAULT_PRESET, "case": case}, metrics)


if __name__ == "__main__":
    main()
