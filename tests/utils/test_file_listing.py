import shutil

import pytest

from tf_textdet.utils.file_listing import list_files

VISIBLE_NAMES = ["img2.png", "IMG10.png", "nested/a.txt"]


@pytest.fixture
def directory(tmp_path):
    root = tmp_path / "root"
    for name in [*VISIBLE_NAMES, ".hidden", ".git/config", "__MACOSX/a.txt"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name)
    return root


@pytest.mark.parametrize("is_zipped", [False, True])
def test_visible_files_are_listed_in_natural_order(directory, is_zipped):
    shutil.make_archive(directory, "zip", directory)
    entries = list_files(directory.with_suffix(".zip") if is_zipped else directory)
    assert [entry.read().decode() for entry in entries] == VISIBLE_NAMES


def test_symbolic_link_cycle_is_listed_once(directory):
    (directory / "nested/link").symlink_to(directory)
    assert [entry.name for entry in list_files(directory)] == VISIBLE_NAMES
