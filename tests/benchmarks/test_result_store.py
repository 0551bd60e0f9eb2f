import pytest
from result_store import Recorder, Row, load_rows, store_row

from tf_textdet.presets import DEFAULT_PRESET


def create_row(model, cpu, milliseconds):
    environment = {"cpu": cpu, "vnni": False, "threads": 2, "date": "2025-01-01"}
    return Row({"model": model}, {"milliseconds": milliseconds}, environment)


def test_store_row_replaces_only_same_key_and_cpu(tmp_path):
    rows = [create_row("a", "x", 1), create_row("b", "x", 2), create_row("a", "y", 3)]
    rerun = create_row("a", "x", 4)
    for row in [*rows, rerun]:
        store_row("speed", row, tmp_path)
    assert load_rows("speed", tmp_path) == [*rows[1:], rerun]


@pytest.mark.parametrize(("model", "should_store"), [(DEFAULT_PRESET, False), ("m.tflite", True)])
def test_recorder_only_prints_smoke_runs_and_model_files(model, should_store, tmp_path, capsys):
    Recorder("speed", should_store, tmp_path).record({"model": model}, {"milliseconds": 1.5})
    assert capsys.readouterr().out == f"{model}: milliseconds=1.50\n"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif("sys.platform != 'linux'", reason="reads /proc/cpuinfo")
def test_recorder_stores_metrics_with_environment(tmp_path):
    Recorder("speed", True, tmp_path).record({"model": DEFAULT_PRESET}, {"milliseconds": 1.5})
    (row,) = load_rows("speed", tmp_path)
    assert row.metrics == {"milliseconds": 1.5}
    assert set(row.environment) == {"cpu", "vnni", "threads", "date"}
