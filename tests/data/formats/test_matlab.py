import numpy as np
from scipy.io import savemat
from support.labels import POINTS, read_words


def create_cell_row(*values):
    """Create a (1, n) MATLAB cell array."""
    row = np.empty((1, len(values)), object)
    for index, value in enumerate(values):
        row[0, index] = value
    return row


def test_read_totaltext_polygt(tmp_path):
    x_values, y_values = np.transpose(POINTS)
    rows = [create_cell_row("x:", x_values, "y:", y_values, text, "h") for text in ("OPEN", "#")]
    savemat(tmp_path / "poly_gt_a.mat", {"polygt": np.vstack(rows)})
    assert [(word.polygon.tolist(), word.text, word.ignore) for word in read_words(tmp_path)] == [
        (POINTS, "OPEN", False),
        (POINTS, "###", True),
    ]


def test_read_synthtext_splits_strings_into_words(tmp_path):
    box = np.transpose(POINTS)
    variables = {
        "imnames": create_cell_row("8/b.jpg", "8/c.jpg"),
        "wordBB": create_cell_row(np.dstack([box] * 3), box),
        "txt": create_cell_row(np.array(["Lines:\nI lost"]), np.array(["one"])),
    }
    savemat(tmp_path / "gt.mat", variables)
    assert [(word.polygon.tolist(), word.text) for word in read_words(tmp_path)] == [
        (POINTS, text) for text in ("Lines:", "I", "lost", "one")
    ]
