import os
from unittest import mock

import pytest

from tf_textdet.training.checkpoint import LATEST_FILENAME, load_checkpoint


def test_failed_save_keeps_previous_checkpoint(tmp_path):
    path = tmp_path / LATEST_FILENAME
    checkpoint = load_checkpoint("cohesion-mobile")
    checkpoint.save(path)
    expected_content = path.read_bytes()
    checkpoint.weights = {}
    full_disk = mock.patch.object(os, "fsync", side_effect=OSError("No space left on device"))
    with full_disk, pytest.raises(OSError):
        checkpoint.save(path)
    assert path.read_bytes() == expected_content
    assert list(tmp_path.iterdir()) == [path]
