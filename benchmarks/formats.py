"""Measure the size, Total-Text F-measure and speed of each export format and of serving."""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from benchmark_data import decode_images, load_samples, select_evenly
from result_store import THREAD_COUNT, Recorder, apply_limit, create_parser

from tf_textdet import Detector
from tf_textdet.data.annotations import AnnotatedImage
from tf_textdet.evaluation.matching import ImageComparison, to_text_instances
from tf_textdet.evaluation.scoring import summarize_metrics
from tf_textdet.export import export
from tf_textdet.presets import DEFAULT_PRESET, PRESETS, WEIGHTS_DIRECTORY
from tf_textdet.runtimes.base import Runtime

IMAGE_COUNT = 37  # Every fourth Total-Text test image.
SHIPPED_SUFFIXES = {"keras": ".safetensors", "tflite-int8": ".tflite"}
EXPORTED_FORMATS = ("tflite-fp16", "tflite", "onnx", "saved-model")


class TimedRuntime(Runtime):
    """Accumulates the time spent in another runtime in `elapsed_seconds`."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.settings = runtime.settings
        self.returns_encoded_response = runtime.returns_encoded_response
        self.elapsed_seconds = 0.0

    def __call__(self, pixels: np.ndarray, min_score: float) -> dict[str, np.ndarray]:
        start_time = time.perf_counter()
        outputs = self.runtime(pixels, min_score)
        self.elapsed_seconds += time.perf_counter() - start_time
        return outputs


def measure_model(model: str | Path, samples: list[AnnotatedImage]) -> dict[str, Any]:
    """Return the F-measure, and the milliseconds per image in total and inside the runtime."""
    runtime = TimedRuntime(Detector(model, threads=THREAD_COUNT).runtime)
    detector = Detector(runtime)
    images = decode_images(samples)
    for image in images[:2]:  # Keras traces its graph again for the second shape.
        detector(image)
    runtime.elapsed_seconds = 0
    start_time = time.perf_counter()
    predictions = [detector(image) for image in images]
    elapsed_seconds = time.perf_counter() - start_time
    comparisons = [
        ImageComparison(sample.get_repaired_words(), to_text_instances(detections))
        for sample, detections in zip(samples, predictions, strict=True)
    ]
    return {
        "images": len(images),
        "f": 100 * float(summarize_metrics(comparisons)["f"]),
        "milliseconds": 1000 * elapsed_seconds / len(images),
        "network_milliseconds": 1000 * runtime.elapsed_seconds / len(images),
    }


def measure_preset(
    preset: str, samples: list[AnnotatedImage], directory: Path, recorder: Recorder
) -> None:
    """Record one row per format and per serving protocol. The exports go to `directory`."""
    for format in (*SHIPPED_SUFFIXES, *EXPORTED_FORMATS):
        if format in SHIPPED_SUFFIXES:
            path = WEIGHTS_DIRECTORY / f"{preset}{SHIPPED_SUFFIXES[format]}"
            size_bytes = path.stat().st_size
        else:
            result = export(preset, format, directory / format)
            path = result.path
            size_bytes = result.size_bytes
        metrics = measure_model(path, samples) | {"file_megabytes": size_bytes / 1e6}
        recorder.record({"model": preset, "format": format}, metrics)

    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    from support.server import StubServer

    # The SavedModel is the last format. Its network time is reused, so that transport is overhead.
    network_time = {"network_milliseconds": metrics["network_milliseconds"]}
    with StubServer(path) as server:
        for protocol, url in server.urls.items():
            key = {"model": preset, "format": protocol}
            recorder.record(key, measure_model(url, samples) | network_time)


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("presets", nargs="*", default=[DEFAULT_PRESET], help=", ".join(PRESETS))
    options = parser.parse_args()
    if unknown := [name for name in options.presets if name not in PRESETS]:
        parser.error(f"presets must be among {', '.join(PRESETS)}, not {', '.join(unknown)}")
    samples = select_evenly(load_samples("totaltext"), apply_limit(IMAGE_COUNT, options.limit))
    recorder = Recorder("formats", should_store=not options.limit)
    for preset in options.presets:
        with tempfile.TemporaryDirectory() as directory:
            measure_preset(preset, samples, Path(directory), recorder)


if __name__ == "__main__":
    main()
