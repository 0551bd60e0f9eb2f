"""Measure the time from an RGB array to polygons beside the baselines, and the cold start."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from baselines import create_all_engines, detect_boxes, find_default_model, to_bgr
from benchmark_data import decode_images, load_samples, load_timing_samples
from result_store import (
    DEFAULT_BASELINE,
    THREAD_COUNT,
    Recorder,
    add_models_argument,
    apply_limit,
    create_parser,
)
from timing import TEXTDET_COMMAND, measure_command, measure_milliseconds

from tf_textdet import Detector
from tf_textdet.presets import get_preset_path

IMAGES_PER_DATASET = 20
PASS_COUNT = 3
COLD_START_COUNT = 5
_BASELINE_SOURCE = """
import sys
from rapidocr import RapidOCR
RapidOCR()(sys.argv[1], use_det=True, use_cls=False, use_rec=False)
"""

Workload = tuple[Callable[[np.ndarray], object], list[np.ndarray]]


def measure_workloads(workloads: dict[str, Workload], pass_count: int) -> dict[str, float]:
    """Return the milliseconds per image of each workload in its fastest pass.

    The passes are interleaved, so that a change in the machine's load affects all workloads.
    """
    passes = [
        {name: measure_milliseconds(*workload, 1) for name, workload in workloads.items()}
        for _ in range(pass_count)
    ]
    return {name: min(times[name] for times in passes) for name in workloads}


def measure_cold_start(model: str, run_count: int) -> dict[str, Any]:
    """Return the median cost of a new process that detects text in one 720p photo."""
    photo = load_samples("icdar2015")[0].image
    command: list[object]
    if model == DEFAULT_BASELINE:
        command = [sys.executable, "-c", _BASELINE_SOURCE, photo]
    else:
        command = [*TEXTDET_COMMAND, "detect", photo, "--model", model, "--threads", THREAD_COUNT]
    median = sorted(measure_command(command) for _ in range(run_count))[run_count // 2]
    return {"cold_start_seconds": median.seconds, "cold_start_megabytes": median.peak_megabytes}


def main() -> None:
    parser = create_parser(__doc__)
    add_models_argument(parser)
    parser.add_argument(
        "--tiny-model",
        type=Path,
        default=os.environ.get("TEXTDET_TINY_MODEL"),
        metavar="PATH",
        help="PP-OCRv6_det_tiny.onnx; by default $TEXTDET_TINY_MODEL",
    )
    options = parser.parse_args()
    if not (options.tiny_model and options.tiny_model.is_file()):
        parser.error(f"--tiny-model or TEXTDET_TINY_MODEL must be a file, not {options.tiny_model}")

    images = decode_images(load_timing_samples(apply_limit(IMAGES_PER_DATASET, options.limit)))
    bgr_images = [to_bgr(image) for image in images]
    engines = create_all_engines(options.tiny_model)
    workloads: dict[str, Workload] = {
        model: (Detector(model, threads=THREAD_COUNT), images) for model in options.models
    }
    workloads |= {name: (partial(detect_boxes, x), bgr_images) for name, x in engines.items()}
    milliseconds = measure_workloads(workloads, apply_limit(PASS_COUNT, options.limit))
    fastest_baseline = min(engines, key=milliseconds.__getitem__)

    recorder = Recorder("speed", should_store=not options.limit)
    cold_start_count = apply_limit(COLD_START_COUNT, options.limit)
    for name, duration in milliseconds.items():
        metrics: dict[str, Any] = {"images": len(images), "milliseconds": duration}
        if name not in engines:
            # The ratios are stored, because only times of the same run are comparable.
            metrics["speedup_over_default"] = milliseconds[DEFAULT_BASELINE] / duration
            metrics["speedup_over_fastest"] = milliseconds[fastest_baseline] / duration
            metrics["fastest_baseline"] = fastest_baseline
        path = (
            find_default_model() if name == DEFAULT_BASELINE else get_preset_path(name, ".tflite")
        )
        if path:
            metrics["file_megabytes"] = path.stat().st_size / 1e6
        if name in engines and name != DEFAULT_BASELINE:
            recorder.record({"baseline": name}, metrics)
        else:
            recorder.record({"model": name}, metrics | measure_cold_start(name, cold_start_count))


if __name__ == "__main__":
    main()
