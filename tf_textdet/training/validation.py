"""Evaluating weights on the validation images, through the inference pipeline that users run."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tf_textdet.evaluation.scoring import compare_detector, sweep_score_thresholds
from tf_textdet.inference.pipeline import detect_text
from tf_textdet.runtimes.keras import KerasRuntime
from tf_textdet.settings import Settings
from tf_textdet.training import calibration
from tf_textdet.training.checkpoint import NamedArrays
from tf_textdet.training.config import Config
from tf_textdet.training.model import build_inference_model, set_weights
from tf_textdet.training.split import DatasetSplit

_SCORE_THRESHOLDS = np.arange(0.3, 0.96, 0.01).round(2)
_SMOOTHING_KERNEL = (1, 2, 3, 4, 3, 2, 1)
_IMAGES_PER_MINUTE = 20  # Of a run's time limit, so that a short run has time left to train.
_MIN_IMAGES_PER_DATASET = 8


@dataclass(frozen=True)
class ValidationScore:
    """The result of a validation. The field names are keys in checkpoints.

    Attributes:
        f: The mean F-measure of the datasets.
        by_set: The F-measure by dataset path.
        min_score: The score threshold that gave them.
    """

    f: float
    by_set: dict[str, float]
    min_score: float


def _find_smoothed_peak(f_scores: np.ndarray) -> int:
    """Return the index of the maximum after smoothing, because a small dataset's curve is noisy."""
    padded = np.pad(f_scores, len(_SMOOTHING_KERNEL) // 2, "edge")
    return int(np.convolve(padded, _SMOOTHING_KERNEL, "valid").argmax())


class Validator:
    """Evaluates weights in a float32 copy of the model, so that training is not affected.

    Args:
        config: Describes the model.
        split: Gives the validation and calibration images.
        weights: The copy's initial weights.
        minutes: The run's time limit, if any. A short run validates on fewer images.
    """

    def __init__(
        self, config: Config, split: DatasetSplit, weights: NamedArrays, minutes: float | None
    ) -> None:
        max_count = None
        if minutes:
            count_per_dataset = round(_IMAGES_PER_MINUTE * minutes / len(split.validation))
            max_count = max(count_per_dataset, _MIN_IMAGES_PER_DATASET)
        self._datasets = {name: samples[:max_count] for name, samples in split.validation.items()}
        self._calibration_samples = split.select_calibration_samples(
            calibration.CALIBRATION_IMAGE_COUNT
        )
        self._model = build_inference_model(config, weights)

    def evaluate_weights(
        self, weights: NamedArrays, settings: Settings, tune_threshold: bool
    ) -> ValidationScore:
        """Return the F-measure under `settings`; with `tune_threshold`, at the best `min_score`."""
        set_weights(self._model, weights)
        thresholds = _SCORE_THRESHOLDS if tune_threshold else np.array([settings.min_score])
        runtime = KerasRuntime(self._model, replace(settings, min_score=thresholds[0]))
        detector = partial(detect_text, runtime, runtime.settings)
        curves = {}
        for name, samples in self._datasets.items():
            comparisons = list(compare_detector(samples, detector))
            match_counts = sweep_score_thresholds(comparisons, thresholds)
            curves[name] = [counts.f_score for counts in match_counts]
        mean_curve = np.mean(list(curves.values()), axis=0)
        best_index = _find_smoothed_peak(mean_curve)
        by_set = {name: curve[best_index] for name, curve in curves.items()}
        return ValidationScore(float(mean_curve[best_index]), by_set, float(thresholds[best_index]))

    def measure_activation_ranges(self, settings: Settings) -> dict[str, list[float]]:
        """Return the activation ranges of the weights that were evaluated last."""
        images = (sample.open_image() for sample in self._calibration_samples)
        return calibration.measure_activation_ranges(self._model, settings, images)
