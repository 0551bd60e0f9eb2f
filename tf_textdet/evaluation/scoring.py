"""Scoring a dataset, from a detector or from saved predictions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tf_textdet.data.annotations import AnnotatedImage, TextInstance, transform_polygons
from tf_textdet.data.name_index import NameIndex
from tf_textdet.detections import Detections
from tf_textdet.errors import TextdetError
from tf_textdet.evaluation.matching import ImageComparison, MatchCounts, to_text_instances
from tf_textdet.evaluation.protocols import PROTOCOLS, evaluate_iou
from tf_textdet.images.exif import apply_exif_orientation_to_points
from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.utils.file_listing import FileEntry


def compare_detector(
    samples: Iterable[AnnotatedImage], detect: Callable[[LazyImage], Detections]
) -> Iterator[ImageComparison]:
    """Call `detect` on each sample's image, and compare the result with its ground truth."""
    for sample in samples:
        predictions = to_text_instances(detect(sample.open_image()))
        yield ImageComparison(sample.get_repaired_words(), predictions)


def _compare_samples(ground_truth: AnnotatedImage, predicted: AnnotatedImage) -> ImageComparison:
    """Compare in the ground truth's pixel coordinates, which may differ in EXIF orientation."""
    if ground_truth.is_normalized or predicted.is_normalized:
        size_wh = ground_truth.size_wh or predicted.size_wh or ground_truth.read_size_wh()
        ground_truth = ground_truth.to_pixel_coordinates(size_wh)
        predicted = predicted.to_pixel_coordinates(size_wh)
    if ground_truth.image and ground_truth.is_exif_oriented != predicted.is_exif_oriented:
        stored_size_wh, orientation = ground_truth.read_header()
        words = transform_polygons(
            predicted.words,
            lambda polygon: apply_exif_orientation_to_points(
                polygon, stored_size_wh, orientation, inverse=predicted.is_exif_oriented
            ),
        )
        predicted = replace(predicted, words=words)
    return ImageComparison(
        ground_truth.get_repaired_words(), predicted.get_repaired_words(), ground_truth.size_wh
    )


def compare_saved_predictions(
    ground_truth: Sequence[AnnotatedImage],
    predictions: Sequence[AnnotatedImage],
    unlabeled_images: Sequence[FileEntry] = (),
) -> list[ImageComparison]:
    """Pair predictions with ground truth by image name. No argument is modified.

    Args:
        ground_truth: The labeled images. All words of an image without predictions are missed.
        predictions: The saved detections.
        unlabeled_images: The dataset's other images, whose predictions are not scored.

    Returns:
        One comparison for each of `ground_truth`.

    Raises:
        TextdetError: A prediction is for an unknown image, or an image is predicted twice.
    """
    labeled_names = [sample.image_name for sample in ground_truth]
    names = NameIndex([*labeled_names, *(file.name for file in unlabeled_images)])
    predictions_by_index: dict[int, AnnotatedImage] = {}
    for predicted in predictions:
        if (index := names.find_index(predicted.name)) is None:
            raise TextdetError(
                f"{predicted.label_file}: {predicted.name} is not among the labeled images"
            )
        if index in predictions_by_index:
            raise TextdetError(f"{predicted.label_file}: {predicted.name} is predicted twice")
        predictions_by_index[index] = predicted
    return [
        _compare_samples(sample, predictions_by_index[index])
        if index in predictions_by_index
        else ImageComparison(sample.get_repaired_words(), [], sample.size_wh)
        for index, sample in enumerate(ground_truth)
    ]


def drop_low_scores(
    predictions: Sequence[AnnotatedImage], min_score: float
) -> list[AnnotatedImage]:
    """Return copies of `predictions` without the words whose score is `min_score` or lower."""
    samples = []
    for sample in predictions:
        words = [word for word in sample.words if word.score is None or word.score > min_score]
        samples.append(replace(sample, words=words))
    return samples


def merge_predictions(comparison: ImageComparison, level: str) -> ImageComparison:
    """Compare the same ground truth with the predictions merged to "word", "line" or "block"."""
    if level == "word":
        return comparison
    polygons = [word.polygon for word in comparison.predictions]
    words = Detections(polygons, comparison.scores, 0, 0)  # Merging does not use the image size.
    merged = [
        TextInstance(polygon.astype(float), score=score)
        for polygon, score in words.merge_to_level(level)
    ]
    predictions = AnnotatedImage("", merged).get_repaired_words()
    return ImageComparison(comparison.ground_truth, predictions, comparison.size_wh)


def summarize_metrics(
    comparisons: Sequence[ImageComparison], protocol: str = "iou"
) -> dict[str, float | str]:
    """Compute the metrics of a dataset.

    Args:
        comparisons: One per image, and at least one.
        protocol: A key of `PROTOCOLS`.

    Returns:
        The JSON output of `textdet evaluate`. "mean_iou" is always over the IoU protocol's matches.
    """
    counts = sum(map(PROTOCOLS[protocol], comparisons), MatchCounts())
    matched_ious = np.concatenate(
        [comparison.iou[comparison.find_matches()] for comparison in comparisons]
    )
    return {
        "precision": counts.precision,
        "recall": counts.recall,
        "f": counts.f_score,
        "mean_iou": float(matched_ious.mean()) if len(matched_ious) else 0.0,
        "protocol": protocol,
        "images": len(comparisons),
        "words": counts.word_count,
        "detections": counts.detection_count,
    }


def sweep_score_thresholds(
    comparisons: Sequence[ImageComparison], thresholds: Iterable[float]
) -> list[MatchCounts]:
    """Return the IoU protocol's counts for the detections scored above each threshold."""
    return [
        sum((evaluate_iou(comparison, threshold) for comparison in comparisons), MatchCounts())
        for threshold in thresholds
    ]
