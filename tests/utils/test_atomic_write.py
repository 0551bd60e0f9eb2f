import pytest

from tf_textdet import TextdetError
from tf_textdet.utils.atomic_write import create_directory_atomically, write_atomically


def test_successful_write_replaces_file(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with write_atomically(tmp_path / "a.txt") as temporary_path:
        temporary_path.write_text("new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.txt": "new"}


def test_failed_write_keeps_file_and_removes_temporary_path(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), write_atomically(tmp_path / "a.txt") as temporary_path:
        temporary_path.write_text("new")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.txt": "old"}


def test_non_empty_output_directory_is_rejected(tmp_path):
    (tmp_path / "a.txt").touch()
    with pytest.raises(TextdetError, match="not empty"), create_directory_atomically(tmp_path):
        pass
