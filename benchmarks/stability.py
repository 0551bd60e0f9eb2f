"""Measure the fraction of words that change when an image is resized by 5% or shifted by a pixel.

A word is unchanged if it has a match with IoU above 0.5 in the other result. The fraction is of
the words of both results together, so that lost and new words count alike.
"""

from collections.abc import Callable, Iterable

import cv2
import numpy as np
from benchmark_data import SCENE_DATASETS, decode_images, load_samples
from result_store import (
    THREAD_COUNT,
    Recorder,
    add_models_argument,
    add_split_argument,
    create_parser,
)

from tf_textdet import Detections, Detector
from tf_textdet.data.annotations import TextInstance
from tf_textdet.evaluation.matching import ImageComparison

RESIZE_FACTOR = 0.95
DATASETS = (*SCENE_DATASETS, "mlt")

Detect = Callable[[np.ndarray], Detections]


def detect_resized(detect: Detect, image: np.ndarray) -> list[np.ndarray]:
    """Detect in a resized copy of `image`, and return polygons in the coordinates of `image`."""
    resized = cv2.resize(image, None, None, RESIZE_FACTOR, RESIZE_FACTOR, cv2.INTER_AREA)
    return [polygon / RESIZE_FACTOR for polygon in detect(resized).polygons]


def detect_shifted(detect: Detect, image: np.ndarray) -> list[np.ndarray]:
    """As `detect_resized`, for a copy of the same size that is shifted one pixel right and down."""
    shifted = cv2.copyMakeBorder(image[:-1, :-1], 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    return [polygon - 1 for polygon in detect(shifted).polygons]


def _to_instances(polygons: list[np.ndarray]) -> list[TextInstance]:
    return [TextInstance(polygon.astype(float)) for polygon in polygons]


def measure_stability(detect: Detect, images: Iterable[np.ndarray]) -> dict[str, float]:
    """Return the percentage of words that each perturbation changes."""
    perturbations = {"changed_by_resize": detect_resized, "changed_by_shift": detect_shifted}
    word_counts = dict.fromkeys(perturbations, 0)
    changed_counts = dict.fromkeys(perturbations, 0)
    for image in images:
        original = _to_instances(detect(image).polygons)
        for name, detect_perturbed in perturbations.items():
            perturbed = _to_instances(detect_perturbed(detect, image))
            word_count = len(original) + len(perturbed)
            match_count = len(ImageComparison(original, perturbed).find_matches())
            word_counts[name] += word_count
            changed_counts[name] += word_count - 2 * match_count
    return {name: 100 * changed_counts[name] / max(word_counts[name], 1) for name in perturbations}


def main() -> None:
    parser = create_parser(__doc__)
    add_models_argument(parser)
    add_split_argument(parser)
    parser.add_argument("--datasets", nargs="+", choices=DATASETS, default=DATASETS)
    options = parser.parse_args()

    recorder = Recorder("stability", should_store=options.split == "test" and not options.limit)
    detectors = {model: Detector(model, threads=THREAD_COUNT) for model in options.models}
    for dataset in options.datasets:
        images = decode_images(load_samples(dataset, options.split)[: options.limit])
        for model, detector in detectors.items():
            metrics = {"images": len(images)} | measure_stability(detector, images)
            recorder.record({"model": model, "dataset": dataset}, metrics)


if __name__ == "__main__":
    main()
