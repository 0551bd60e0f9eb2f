import pytest
from render_tables import list_pages, list_table_names, update_tables
from result_store import DEFAULT_BASELINE, Row, store_row
from tables import TABLES

from tf_textdet.presets import DEFAULT_PRESET

ENVIRONMENT = {"cpu": "CPU A", "vnni": True, "threads": 2, "date": "2025-01-01"}


def create_page(table_name):
    return f"Before\n<!-- table: {table_name} -->\noutdated\n<!-- /table -->\nAfter\n"


@pytest.fixture
def results_directory(tmp_path):
    accuracy = {"images": 9, "f": 81.0, "precision": 82.0, "recall": 80.0, "coverage_f": 90.0}
    for model in DEFAULT_PRESET, DEFAULT_BASELINE:
        key = {"model": model, "dataset": "mlt"}
        store_row("accuracy", Row(key, accuracy, ENVIRONMENT), tmp_path)
    for cpu, vnni, milliseconds in ("CPU B", False, 120.0), ("CPU A", True, 36.0):
        environment = ENVIRONMENT | {"cpu": cpu, "vnni": vnni}
        metrics = {"milliseconds": milliseconds, "file_megabytes": 2.0}
        store_row("speed", Row({"model": DEFAULT_PRESET}, metrics, environment), tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", list_pages(), ids=lambda page: page.name)
def test_docs_tables_are_up_to_date(page):
    text = page.read_text("utf-8")
    assert text == update_tables(text), "run python benchmarks/render_tables.py"


def test_docs_contain_every_table():
    names = {name for page in list_pages() for name in list_table_names(page.read_text("utf-8"))}
    assert names == set(TABLES)


def test_update_tables_replaces_only_marked_text(tmp_path):
    expected = create_page("speed").replace(
        "outdated", "\nNot measured: run `python benchmarks/speed.py`.\n"
    )
    assert update_tables(create_page("speed"), tmp_path) == expected


def test_headline_has_one_time_per_cpu(results_directory):
    text = update_tables(create_page("headline"), results_directory)
    assert "| MB | ms per image, VNNI | ms per image, no VNNI |" in text
    assert f"| `{DEFAULT_PRESET}` (default) | 2.0 | 36 | 120 |  |  | 81.0 |" in text


def test_accuracy_table_omits_word_level_f_of_baseline(results_directory):
    text = update_tables(create_page("accuracy"), results_directory)
    assert text.count("81.0 (82.0, 80.0)") == 1
    assert text.count("90.0") == 2


def test_update_tables_rejects_unknown_name():
    with pytest.raises(ValueError, match="not sped"):
        update_tables(create_page("sped"))


def test_update_tables_rejects_missing_end_marker():
    with pytest.raises(ValueError, match="lacks its"):
        update_tables("<!-- table: speed -->\nProse\n" + create_page("accuracy"))
