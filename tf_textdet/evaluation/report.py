"""The self-contained HTML report of an evaluation."""

import base64
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from tf_textdet.data.annotations import AnnotatedImage, TextInstance
from tf_textdet.evaluation.error_analysis import ERROR_TYPES, ErrorAnalysis, classify_errors
from tf_textdet.evaluation.matching import ImageComparison
from tf_textdet.evaluation.protocols import PROTOCOLS
from tf_textdet.evaluation.scoring import summarize_metrics, sweep_score_thresholds
from tf_textdet.geometry.polygons import estimate_text_height
from tf_textdet.images.encoding import encode_image
from tf_textdet.utils.atomic_write import write_atomically

_WORST_IMAGE_COUNT = 12
_MAX_IMAGE_SIDE = 900
_JPEG_QUALITY = 75
_CANVAS_MARGIN = 20  # Pixels around the polygons of an image of unknown size.
_HEIGHT_BIN_EDGES = (12, 20, 32, 64, 128)
_CURVE_QUANTILES = np.linspace(0, 0.995, 50)
_THRESHOLD_EPSILON = 1e-6  # Keeps the detections whose score equals a quantile.


def _count_outcomes_by_height(
    comparisons: Sequence[ImageComparison], analyses: Sequence[ErrorAnalysis]
) -> list[dict[str, Any]]:
    """Return a table row for each non-empty bin of text heights, and one for the total."""
    bins: list[Counter[str]] = [Counter() for _ in range(len(_HEIGHT_BIN_EDGES) + 1)]
    for comparison, analysis in zip(comparisons, analyses, strict=True):
        for word, outcome in zip(comparison.ground_truth, analysis.word_outcomes, strict=True):
            if outcome != "ignored":
                text_height = estimate_text_height(word.polygon)
                bins[np.searchsorted(_HEIGHT_BIN_EDGES, text_height, "right")][outcome] += 1
    names = [
        f"under {_HEIGHT_BIN_EDGES[0]}",
        *(f"{low} to {high}" for low, high in pairwise(_HEIGHT_BIN_EDGES)),
        f"{_HEIGHT_BIN_EDGES[-1]} and over",
        "all",
    ]
    return [
        {"name": name, "word_count": counts.total(), "counts": counts}
        for name, counts in zip(names, [*bins, sum(bins, Counter())], strict=True)
        if counts
    ]


def _compute_precision_recall_curve(
    comparisons: Sequence[ImageComparison],
) -> list[dict[str, float]]:
    scores = np.concatenate([comparison.scores for comparison in comparisons])
    if not len(scores):
        return []
    thresholds = np.unique(np.quantile(scores, _CURVE_QUANTILES)) - _THRESHOLD_EPSILON
    all_counts = sweep_score_thresholds(comparisons, thresholds)
    return [
        {"threshold": threshold, "recall": counts.recall, "precision": counts.precision}
        for threshold, counts in zip(thresholds, all_counts, strict=True)
        if counts.detection_count
    ]


def _build_svg_polygon(word: TextInstance, css_class: str, title: str) -> dict[str, str]:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in word.polygon)
    return {"points": points, "css_class": css_class, "title": title}


def _build_overlay(comparison: ImageComparison, analysis: ErrorAnalysis) -> list[dict[str, str]]:
    """Return the SVG polygons of the unmatched ground truth and the counted detections."""
    polygons = []
    for word, outcome in zip(comparison.ground_truth, analysis.word_outcomes, strict=True):
        if outcome != "matched":
            css_class = "missed" if outcome in ERROR_TYPES else outcome
            polygons.append(_build_svg_polygon(word, css_class, f"{outcome}: {word.text}"))
    for word, outcome in zip(comparison.predictions, analysis.detection_outcomes, strict=True):
        if outcome != "ignored":
            title = outcome if word.score is None else f"{outcome}, score {word.score:.2f}"
            polygons.append(_build_svg_polygon(word, outcome, title))
    return polygons


def _estimate_canvas_size(comparison: ImageComparison) -> tuple[int, int]:
    words = [*comparison.ground_truth, *comparison.predictions]
    right, bottom = np.concatenate([word.polygon for word in words]).max(0)
    return int(right) + _CANVAS_MARGIN, int(bottom) + _CANVAS_MARGIN


def _build_figure(
    sample: AnnotatedImage, comparison: ImageComparison, analysis: ErrorAnalysis
) -> dict[str, Any]:
    if sample.image:
        image = sample.open_image()
        size_wh = (image.width, image.height)
        pixels = image.get_scaled_pixels(min(_MAX_IMAGE_SIDE / max(size_wh), 1))
        jpeg_base64 = base64.b64encode(encode_image(pixels, quality=_JPEG_QUALITY)).decode()
    else:
        size_wh = comparison.size_wh or _estimate_canvas_size(comparison)
        jpeg_base64 = None
    return {
        "name": sample.image_name,
        "size_wh": size_wh,
        "jpeg_base64": jpeg_base64,
        "polygons": _build_overlay(comparison, analysis),
        "analysis": analysis,
    }


def write_report(
    path: Path,
    title: str,
    samples: Sequence[AnnotatedImage],
    comparisons: Sequence[ImageComparison],
    curve_comparisons: Sequence[ImageComparison],
) -> None:
    """Write the HTML report.

    Args:
        path: The output file.
        title: The page's heading.
        samples: The labeled images.
        comparisons: One per sample, for the tables and the figures.
        curve_comparisons: For the precision-recall curve. They may include lower scores.

    Raises:
        TextdetError: One of the images with the most errors is unreadable.
    """
    analyses = [classify_errors(comparison) for comparison in comparisons]
    ranking = sorted(range(len(analyses)), key=lambda index: -analyses[index].error_count)
    environment = Environment(
        loader=PackageLoader("tf_textdet.evaluation", ""),
        autoescape=True,
        undefined=StrictUndefined,
    )
    html = environment.get_template("report.html").render(
        title=title,
        metrics=[summarize_metrics(comparisons, protocol) for protocol in PROTOCOLS],
        curve=_compute_precision_recall_curve(curve_comparisons),
        error_types=ERROR_TYPES,
        height_rows=_count_outcomes_by_height(comparisons, analyses),
        false_positive_count=sum(analysis.false_positive_count for analysis in analyses),
        figures=[
            _build_figure(samples[index], comparisons[index], analyses[index])
            for index in ranking[:_WORST_IMAGE_COUNT]
            if analyses[index].error_count
        ],
    )
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(html.encode(errors="replace"))
