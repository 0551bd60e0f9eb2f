"""The formats with one line per word."""

import numpy as np
import pytest
from support.labels import FLAT_POINTS, POINTS, POINTS_LINE, read_words, write_dataset, write_files

from tf_textdet import TextdetError

CTW1500_OFFSETS = [[x, 0] for x in range(0, 61, 10)] + [[x, 20] for x in range(60, -1, -10)]
CTW1500_OLD_LINE = ",".join(map(str, [100, 200, 160, 220, *np.ravel(CTW1500_OFFSETS)]))


@pytest.mark.parametrize(
    "other_line", [f"{POINTS_LINE},word", "10,60,60,55,110,60,110,90,60,85,10,90,word"]
)
@pytest.mark.parametrize(
    "text", ["2015", "1,000", "1,250", "12,50", "a, b", "27,Main St", "700,900,Main", "3.5"]
)
def test_transcription_may_contain_digits_and_commas(tmp_path, text, other_line):
    content = f"{POINTS_LINE},{text}\n{other_line}\n{other_line}"
    word = read_words(write_dataset(tmp_path, "a.txt", content))[0]
    assert (word.polygon.tolist(), word.text) == (POINTS, text)


@pytest.mark.parametrize("separator", [", ", ";", "\t", " "])
def test_separator_is_detected(tmp_path, separator):
    line = separator.join([*(f"{number}.0" for number in FLAT_POINTS), "two words"])
    (word,) = read_words(write_dataset(tmp_path, "a.txt", f"\n  {line}\n,,,\n"))
    assert (word.polygon.tolist(), word.text) == (POINTS, "two words")


@pytest.mark.parametrize(
    "malformed_line",
    [
        "x1,y1,x2,y2",
        "10,20,1l0,20,110,50,10,50,a",
        "10,20,110,20,110,50,1O,50,a",
        "10,20,110,20,110,50,10,a",
        "1e99,2,3,4,5,6,7,8,a",
    ],
)
def test_error_names_file_and_line_number(tmp_path, malformed_line):
    content = f"{POINTS_LINE},a\n\n{malformed_line}\n{POINTS_LINE},b"
    with pytest.raises(TextdetError, match=r"gt_a\.txt, line 3: "):
        read_words(write_dataset(tmp_path, "gt_a.txt", content))


def test_each_directory_has_its_own_ctw1500_format(tmp_path):
    expected_points = np.add(CTW1500_OFFSETS, (100, 200))
    write_dataset(tmp_path, "train/1.txt", CTW1500_OLD_LINE)
    write_dataset(tmp_path, "test/2.txt", ",".join(map(str, expected_points.ravel())) + ",####12,5")
    new_word, old_word = read_words(tmp_path)
    assert old_word.polygon.tolist() == new_word.polygon.tolist() == expected_points.tolist()
    assert new_word.text == "12,5"


def test_explicit_format_overrides_detection(tmp_path):
    (word,) = read_words(write_dataset(tmp_path, "1.txt", CTW1500_OLD_LINE), "polygons")
    assert len(word.polygon) == 16


def test_td500_rotates_box_about_its_center(tmp_path):
    (word,) = read_words(write_dataset(tmp_path, "a.gt", f"0 0 0 40 100 20 {np.pi / 2}"))
    assert word.polygon[0] == pytest.approx([60, 0])


def test_td500_difficult_box_is_ignore_region(tmp_path):
    (word,) = read_words(write_dataset(tmp_path, "a.gt", "0 1 0 40 100 20 0"))
    assert word.ignore


def test_ninth_number_is_score_if_all_are_fractions(tmp_path):
    words = read_words(write_dataset(tmp_path, "res_a.txt", f"{POINTS_LINE},0.75\n{POINTS_LINE},1"))
    assert [(word.score, word.text) for word in words] == [(0.75, ""), (1, "")]


def read_texts(directory, contents, format=None):
    return [word.text for word in read_words(write_files(directory, contents), format)]


@pytest.mark.parametrize(
    ("endings", "expected_texts"),
    [
        (['"0.5"', '"0.99"'], ["0.5", "0.99"]),
        (["Latin,a", "Symbols,,", "Latin,###"], ["a", ",", "###"]),
        (['"Latin","a"', '"Latin","b"'], ["a", "b"]),
        (['"Latin,a"', '"Latin,b"'], ["Latin,a", "Latin,b"]),
        (["a,", "b,,", '"c,d",', "###,"], ["a", "b,", "c,d", "###"]),
        (["a,", "b"], ["a,", "b"]),
        (["1" * 40_000 + "x"], ["1" * 40_000 + "x"]),
    ],
    ids=["decimals", "mlt", "quoted_mlt", "not_mlt", "spare_comma", "own_comma", "long_number"],
)
def test_transcriptions_are_read(tmp_path, endings, expected_texts):
    content = "\n".join(f"{POINTS_LINE},{ending}" for ending in endings)
    assert read_texts(tmp_path, {"gt_a.txt": content}) == expected_texts


@pytest.mark.parametrize(
    "content",
    [
        f"X1,Y1,X2,Y2,X3,Y3,X4,Y4,text\n{POINTS_LINE},a",
        '"left";"top";"right";"bottom"\n10;20;110;50',
    ],
)
def test_header_row_is_skipped(tmp_path, content):
    (word,) = read_words(write_dataset(tmp_path, "a.csv", content))
    assert word.polygon.tolist() == POINTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,y,width,height\n10,20,100,30", "line 1: expected"),
        (f"{POINTS_LINE},3,25", "line 1: .* `format` icdar2015"),
        (f"{POINTS_LINE},Latin,a\n" * 2 + f"{POINTS_LINE},Latn,###", "line 3: is not mlt"),
        (f"{POINTS_LINE},Thai,a\n{POINTS_LINE},Thai,###", "line 2: .* `format` mlt"),
        ("0 0.5 0.5 0.2 0.2\n" * 2 + "0 0.5 5.0 0.2 0.2", "line 3: is not yolo"),
    ],
)
def test_ambiguous_line_is_rejected(tmp_path, content, message):
    with pytest.raises(TextdetError, match=message):
        read_words(write_dataset(tmp_path, "a.txt", content))


@pytest.mark.parametrize(("format", "expected_text"), [("icdar2015", "3,25"), ("polygons", "")])
def test_format_resolves_ambiguous_line(tmp_path, format, expected_text):
    assert read_texts(tmp_path, {"a.txt": f"{POINTS_LINE},3,25"}, format) == [expected_text]


def test_box_file_beside_quadrilateral_file(tmp_path):
    write_files(tmp_path, {"a.txt": '10, 20, 110, 50, "a"', "b.txt": f"{POINTS_LINE},b"})
    assert [word.polygon.tolist() for word in read_words(tmp_path)] == [POINTS, POINTS]
