"""Comparing an exported model with the Keras model that it was converted from."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import keras
import numpy as np

from tf_textdet.data.synth import SyntheticTextGenerator
from tf_textdet.detections import Detections
from tf_textdet.detector import Detector
from tf_textdet.evaluation.matching import ImageComparison, to_text_instances
from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.model_loading import load_runtime
from tf_textdet.runtimes.base import Runtime
from tf_textdet.runtimes.keras import KerasRuntime
from tf_textdet.settings import Settings
from tf_textdet.utils.native_output import suppress_native_output


class Tolerance(NamedTuple):
    """The largest unmatched fraction of words, and the largest `VerificationResult.error`."""

    max_unmatched_fraction: float
    max_output_error: float


FLOAT_TOLERANCE = Tolerance(max_unmatched_fraction=0.02, max_output_error=0.002)
INT8_TOLERANCE = Tolerance(max_unmatched_fraction=0.15, max_output_error=0.03)
_ALLOWED_UNMATCHED_COUNT = 2  # In addition to the fraction, which is too strict for few words.
_SCORE_MARGIN = 0.05  # A score this close to `min_score` may fall on either side of it.
_SYNTHETIC_IMAGE_SIDES = (384, 512, 640) * 2
_MAX_OUTPUT_COMPARISON_SIDE = 512


@dataclass(frozen=True)
class VerificationResult:
    """An export, and its agreement with the source model.

    Attributes:
        path: The exported file or directory.
        size_bytes: Its total size.
        word_count: The detections above `min_score`, summed over both models.
        matched_count: Those that match a detection of the other model.
        error: The mean absolute difference of the outputs, as a fraction of their range.
            None for a SavedModel, which does not return the network outputs.
        milliseconds: The export's median detection time per image.
        passed: Whether the differences are within the tolerance.
    """

    path: Path
    size_bytes: int
    word_count: int
    matched_count: int
    error: float | None
    milliseconds: float
    passed: bool

    def format_agreement(self) -> str:
        """Describe the fraction of matched words and the output error."""
        text = "neither model detects a word"
        if self.word_count:
            words_per_model = (self.word_count + 1) // 2
            text = f"{self.matched_count / self.word_count:.1%} of {words_per_model} words agree"
        return text if self.error is None else f"{text}, outputs differ by {self.error:.2%}"

    def __str__(self) -> str:
        return (
            f"{self.path}: {self.size_bytes / 1e6:.2f} MB, {self.format_agreement()}, "
            f"{self.milliseconds:.0f} ms per image"
        )


def _generate_images() -> list[LazyImage]:
    generator = SyntheticTextGenerator.from_builtin()
    rng = np.random.default_rng(0)
    return [LazyImage(generator.generate_scene(rng, side).image) for side in _SYNTHETIC_IMAGE_SIDES]


def _compute_output_error(source: Runtime, exported: Runtime, image: LazyImage) -> float | None:
    if exported.returns_encoded_response:
        return None
    # The int8 activation ranges are valid only at the scale at which the model detects.
    side = min(source.settings.size, _MAX_OUTPUT_COMPARISON_SIDE)
    height, width = exported.fixed_shape_hw or source.settings.compute_padded_shape(side, side)
    pixels = image.get_resized_pixels(width, height)
    expected = source(pixels, 0.5)
    actual = exported(pixels, 0.5)
    errors = [np.abs(actual[name] - x).mean() / max(np.ptp(x), 1) for name, x in expected.items()]
    return float(np.max(errors))


def _create_single_pass_detector(runtime: Runtime, min_score: float) -> Detector:
    detector = Detector(runtime)
    detector.settings = replace(detector.settings, min_score=min_score, adaptive=False)
    return detector


def _count_matches(detections: Detections, candidates: Detections) -> int:
    comparison = ImageComparison(to_text_instances(detections), to_text_instances(candidates))
    return len(comparison.find_matches())


def verify_export(
    model: keras.Model,
    settings: Settings,
    path: Path,
    tolerance: Tolerance,
    images: Sequence[LazyImage] | None,
) -> VerificationResult:
    """Run a Keras model and its export on the same images, and compare words and outputs.

    Args:
        model: The inference model that was converted.
        settings: Its settings.
        path: The export.
        tolerance: The largest differences that pass.
        images: The inputs, or None for synthetic images.

    Returns:
        The comparison, also if it does not pass.
    """
    if images is None:
        images = _generate_images()
    source = KerasRuntime(model, settings)
    with suppress_native_output():
        exported = load_runtime(path)
        source.fixed_shape_hw = exported.fixed_shape_hw
        error = _compute_output_error(source, exported, images[0])

    candidate_min_score = max(settings.min_score - _SCORE_MARGIN, 0)
    source_detector = _create_single_pass_detector(source, candidate_min_score)
    exported_detector = _create_single_pass_detector(exported, candidate_min_score)
    word_count = 0
    matched_count = 0
    durations = []
    for image in images:
        expected = source_detector(image)
        start_time = time.perf_counter()
        actual = exported_detector(image)
        durations.append(time.perf_counter() - start_time)
        for detections, candidates in (expected, actual), (actual, expected):
            confident = detections[detections.scores > settings.min_score]
            word_count += len(confident)
            matched_count += _count_matches(confident, candidates)

    max_unmatched_count = _ALLOWED_UNMATCHED_COUNT + tolerance.max_unmatched_fraction * word_count
    words_agree = word_count - matched_count <= max_unmatched_count
    outputs_agree = error is None or error <= tolerance.max_output_error
    return VerificationResult(
        path=path,
        size_bytes=sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file()),
        word_count=word_count,
        matched_count=matched_count,
        error=error,
        milliseconds=1000 * float(np.median(durations)),
        passed=words_agree and outputs_agree,
    )
