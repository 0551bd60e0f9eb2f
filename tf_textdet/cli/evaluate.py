"""`textdet evaluate`."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tf_textdet.cli.error_messages import replace_parameters_with_flags
from tf_textdet.cli.options import (
    LABELS_HELP,
    add_detector_arguments,
    add_label_arguments,
    add_level_argument,
)
from tf_textdet.errors import TextdetError
from tf_textdet.utils.logging import logger
from tf_textdet.utils.progress import track_progress

if TYPE_CHECKING:
    from tf_textdet.data.dataset import Dataset
    from tf_textdet.evaluation.matching import ImageComparison

    # The comparisons for the metrics, and those for the report's precision-recall curve.
    _Comparisons = tuple[list[ImageComparison], list[ImageComparison]]

_CURVE_MIN_SCORE = 0.3
_SUMMARY_TEMPLATE = (
    "{protocol}: precision {precision:.1%}  recall {recall:.1%}  F {f:.1%}"
    "  mean IoU {mean_iou:.3f}  ({images} images, {words} words, {detections} detections)"
)


def add_arguments(parser: ArgumentParser) -> None:
    """Add the options of `run_command`."""
    parser.add_argument("ground_truth", type=Path, metavar="TRUTH", help=LABELS_HELP)
    parser.add_argument(
        "--predictions", type=Path, metavar="P", help="saved detections, in any label format"
    )
    parser.add_argument(
        "--protocol", default="iou", help="the matching protocol (default: %(default)s)"
    )
    parser.add_argument(
        "--json", action="store_true", dest="as_json", help="print the metrics as JSON fractions"
    )
    parser.add_argument("--report", type=Path, metavar="FILE", help="write an HTML report")
    add_label_arguments(parser, "--truth-format")
    parser.add_argument(
        "--predictions-format", metavar="FORMAT", help="the label format of the predictions"
    )
    add_level_argument(parser)
    add_detector_arguments(parser)


def _compare_predictions(
    dataset: "Dataset",
    path: Path,
    format: str | None,
    classes: list[str] | None,
    min_score: float | None,
) -> "_Comparisons":
    from tf_textdet.data.dataset import read_dataset
    from tf_textdet.evaluation.scoring import compare_saved_predictions, drop_low_scores

    try:
        predictions = read_dataset(path, format, classes=classes).samples
    except TextdetError as error:
        message = replace_parameters_with_flags(str(error), {"format": "--predictions-format"})
        raise TextdetError(message) from error
    unfiltered = compare_saved_predictions(dataset.samples, predictions, dataset.unlabeled_images)
    if min_score is None:
        return unfiltered, unfiltered
    predictions = drop_low_scores(predictions, min_score)
    filtered = compare_saved_predictions(dataset.samples, predictions, dataset.unlabeled_images)
    return filtered, unfiltered


def _compare_model(
    dataset: "Dataset", detector_options: dict[str, Any], needs_curve: bool
) -> "_Comparisons":
    from tf_textdet.detector import Detector
    from tf_textdet.evaluation.scoring import compare_detector

    def compare_all(detector: Detector, description: str) -> "list[ImageComparison]":
        samples = track_progress(dataset.samples, description, len(dataset.samples))
        return list(compare_detector(samples, detector))

    for sample in dataset.samples:
        sample.get_image_file()  # Reports a missing image before any inference.
    detector = Detector(**detector_options)
    comparisons = compare_all(detector, "detecting")
    if not needs_curve:
        return comparisons, []
    min_score = min(_CURVE_MIN_SCORE, detector.settings.min_score)
    curve_detector = Detector(detector.runtime, size=detector_options["size"], min_score=min_score)
    return comparisons, compare_all(curve_detector, "precision-recall curve")


def run_command(
    ground_truth: Path,
    predictions: Path | None,
    protocol: str,
    level: str,
    as_json: bool,
    report: Path | None,
    format: str | None,
    images: Path | None,
    classes: list[str] | None,
    predictions_format: str | None,
    **detector_options: Any,
) -> None:
    """Score a model, or saved predictions, against ground truth."""
    from tf_textdet.data.dataset import read_dataset
    from tf_textdet.evaluation.protocols import PROTOCOLS
    from tf_textdet.evaluation.scoring import merge_predictions, summarize_metrics

    model = detector_options["model"]
    if (protocol := protocol.lower()) not in PROTOCOLS:
        raise TextdetError(f"unknown --protocol {protocol}: choose from {', '.join(PROTOCOLS)}")
    if model and predictions:
        raise TextdetError("pass --model or --predictions, not both")
    if report and report.exists() and report.suffix.lower() not in (".html", ".htm"):
        raise TextdetError(f"{report}: exists and is not an HTML file: choose another --report")

    dataset = read_dataset(ground_truth, format, images, classes)
    if predictions:
        comparisons, curve_comparisons = _compare_predictions(
            dataset, predictions, predictions_format, classes, detector_options["min_score"]
        )
    else:
        comparisons, curve_comparisons = _compare_model(dataset, detector_options, bool(report))
    comparisons = [merge_predictions(comparison, level) for comparison in comparisons]
    metrics = summarize_metrics(comparisons, protocol)
    print(json.dumps(metrics) if as_json else _SUMMARY_TEMPLATE.format(**metrics))
    if report:
        from tf_textdet.evaluation.report import write_report

        curve_comparisons = [merge_predictions(curve, level) for curve in curve_comparisons]
        title = f"{predictions or model or 'The default model'} on {ground_truth}"
        write_report(report, title, dataset.samples, comparisons, curve_comparisons)
        logger.info(f"Saved {report}")
