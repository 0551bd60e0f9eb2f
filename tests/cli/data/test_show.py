import numpy as np
from PIL import Image
from support.helpers import run_textdet


def test_show_draws_labels_and_targets_of_both_methods(tiny_dataset, tmp_path):
    assert run_textdet("data", "show", tiny_dataset, "--count", 1, "--out", tmp_path).exit_code == 0
    labels, targets = (np.asarray(Image.open(path)) for path in sorted(tmp_path.iterdir()))
    assert labels.shape == (256, 256, 3)
    assert targets.shape == (3 * 640, 2 * 640, 3)
    assert all(row.max() > 200 for row in np.split(targets, 3))
