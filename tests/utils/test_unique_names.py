import pytest

from tf_textdet.utils.unique_names import make_unique_stems


@pytest.mark.parametrize(
    ("names", "expected_stems"),
    [
        (["a.jpg", "b.jpg"], ["a", "b"]),
        (["a.jpg", "A.png"], ["a.jpg", "A.png"]),
        (["a.jpg", "a.jpg", "A.JPG"], ["a.jpg", "a.jpg-2", "A.JPG-3"]),
    ],
)
def test_stems_are_unique_ignoring_case(names, expected_stems):
    assert make_unique_stems(names) == expected_stems
