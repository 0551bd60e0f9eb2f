"""The accuracy floors of the presets on real images."""

import pytest

from tf_textdet import Detector
from tf_textdet.data.dataset import read_dataset
from tf_textdet.evaluation.scoring import compare_detector, summarize_metrics
from tf_textdet.presets import PRESETS

DATASET_NAMES = ("totaltext", "icdar2015")
# F-measure in percent on the whole test directory: one point under the figure in docs/models.md.
MIN_F_SCORES = {
    "cohesion-mobile": {"totaltext": 83.7, "icdar2015": 86.4},
    "regression-mobile": {"totaltext": 82.1, "icdar2015": 85.5},
}


@pytest.mark.slow
@pytest.mark.parametrize("dataset_name", DATASET_NAMES)
@pytest.mark.parametrize("preset", PRESETS)
def test_preset_reaches_accuracy_floor(data_directory, preset, dataset_name):
    min_f_score = MIN_F_SCORES[preset][dataset_name]
    samples = read_dataset(data_directory / dataset_name / "test").samples

    comparisons = list(compare_detector(samples, Detector(preset, threads=1)))

    assert 100 * summarize_metrics(comparisons)["f"] >= min_f_score
