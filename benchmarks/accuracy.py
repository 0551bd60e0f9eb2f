"""Measure F-measure, coverage F-measure, end-to-end word recall and false positives."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from baselines import create_engine, detect_boxes, recognize_text, to_bgr
from benchmark_data import (
    DATASETS_BY_SPLIT,
    SCENE_DATASETS,
    UNLABELED_DATASET,
    decode_images,
    list_unlabeled_images,
    load_samples,
)
from line_metrics import count_recognized_words
from result_store import DEFAULT_BASELINE, THREAD_COUNT, Recorder, add_split_argument, create_parser

from tf_textdet import Detections, Detector, load_image
from tf_textdet.data.annotations import AnnotatedImage, TextInstance
from tf_textdet.evaluation.matching import ImageComparison, MatchCounts
from tf_textdet.evaluation.scoring import summarize_metrics
from tf_textdet.presets import PRESETS

# Maps an RGB image to its polygons and to a function that returns their BGR crops.
Prediction = tuple[list[np.ndarray], Callable[[], list[np.ndarray]]]
Predictor = Callable[[np.ndarray], Prediction]

LINE_DATASETS = ("ctw1500",)  # Their labels are text lines.

get_engine = cache(create_engine)


def create_predictor(model: str) -> Predictor:
    """Load a model or the default baseline. Each crops text with its own method."""

    def predict_with_baseline(image: np.ndarray) -> Prediction:
        from rapidocr.utils.process_img import get_rotate_crop_image

        bgr_image = to_bgr(image)
        boxes = [box.astype(np.float32) for box in detect_boxes(get_engine(), bgr_image)]
        return boxes, lambda: [get_rotate_crop_image(bgr_image, box) for box in boxes]

    if model == DEFAULT_BASELINE:
        return predict_with_baseline
    detector = Detector(model, threads=THREAD_COUNT)

    def predict_with_detector(image: np.ndarray) -> Prediction:
        detections = detector(image)
        return detections.polygons, lambda: [to_bgr(crop) for crop in detections.crops(image)]

    return predict_with_detector


def _compare_polygons(sample: AnnotatedImage, polygons: list[np.ndarray]) -> ImageComparison:
    predicted = AnnotatedImage("", [TextInstance(points.astype(float)) for points in polygons])
    return ImageComparison(sample.get_repaired_words(), predicted.get_repaired_words())


def measure_accuracy(
    predict: Predictor,
    samples: Sequence[AnnotatedImage],
    images: Sequence[np.ndarray],
    include_word_recall: bool,
    line_level: str | None = None,
) -> dict[str, Any]:
    """Return the metrics, in percent, of `predict` on `samples`, whose pixels are `images`.

    For line labels, `line_level` is the level that turns the predictions into text lines.
    """
    comparisons = []
    line_comparisons = []
    word_counts = MatchCounts()
    for sample, image in zip(samples, images, strict=True):
        polygons, get_crops = predict(image)
        comparisons.append(_compare_polygons(sample, polygons))
        if line_level:
            words = Detections(polygons, np.ones(len(polygons)), image.shape[1], image.shape[0])
            lines = words.merge_to_level(line_level)
            line_comparisons.append(_compare_polygons(sample, lines.polygons))
        if include_word_recall:
            texts = [text for crop in get_crops() for text in recognize_text(get_engine(), crop)]
            word_counts += count_recognized_words(sample.words, texts)
    iou_metrics = summarize_metrics(comparisons)
    fractions = {name: iou_metrics[name] for name in ("f", "precision", "recall")}
    fractions["deteval_f"] = summarize_metrics(comparisons, "deteval")["f"]
    fractions["coverage_f"] = summarize_metrics(comparisons, "coverage")["f"]
    if line_level:
        line_metrics = summarize_metrics(line_comparisons)
        fractions |= {f"line_{name}": line_metrics[name] for name in ("f", "precision", "recall")}
    if include_word_recall:
        fractions["word_recall"] = word_counts.recall
    return {"images": len(samples)} | {name: 100 * float(x) for name, x in fractions.items()}


def measure_false_positives(predict: Predictor, images: Sequence[np.ndarray]) -> dict[str, Any]:
    """Return the mean detection count on images that mostly contain no text."""
    counts = [len(predict(image)[0]) for image in images]
    return {"images": len(images), "detections_per_image": float(np.mean(counts))}


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument(
        "models",
        nargs="*",
        default=[*PRESETS, DEFAULT_BASELINE],
        help=f"presets, model files or {DEFAULT_BASELINE}; results of files are not stored",
    )
    add_split_argument(parser)
    parser.add_argument("--datasets", nargs="+", choices=DATASETS_BY_SPLIT["test"])
    parser.add_argument("--skip-word-recall", action="store_true", help="run no text recognition")
    options = parser.parse_args()
    available_datasets = DATASETS_BY_SPLIT[options.split]
    datasets = options.datasets or available_datasets
    if missing := [name for name in datasets if name not in available_datasets]:
        parser.error(f"--datasets: {', '.join(missing)} has no {options.split} split")

    recorder = Recorder("accuracy", should_store=options.split == "test" and not options.limit)
    predictors = {model: create_predictor(model) for model in options.models}
    for dataset in datasets:
        if dataset == UNLABELED_DATASET:
            samples = []
            images = [load_image(x) for x in list_unlabeled_images(options.split)[: options.limit]]
        else:
            samples = load_samples(dataset, options.split)[: options.limit]
            images = decode_images(samples)
        include_word_recall = dataset in SCENE_DATASETS and not options.skip_word_recall
        for model, predict in predictors.items():
            if dataset == UNLABELED_DATASET:
                metrics = measure_false_positives(predict, images)
            else:
                # The baseline's polygons are already lines, and are scored unmerged.
                level = "word" if model == DEFAULT_BASELINE else "line"
                line_level = level if dataset in LINE_DATASETS else None
                metrics = measure_accuracy(
                    predict, samples, images, include_word_recall, line_level
                )
            recorder.record({"model": model, "dataset": dataset}, metrics)


if __name__ == "__main__":
    main()
