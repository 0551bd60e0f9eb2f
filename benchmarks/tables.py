"""The layout of each table in the docs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from markdown_tables import (
    MODELS,
    find_row,
    format_cell,
    format_cpu,
    format_environment,
    format_model,
    format_table,
    group_by_cpu,
    select_latest,
)
from result_store import DEFAULT_BASELINE, Row, load_rows

# A metric is a label and a template for `format_cell`.
_F = ("F (precision, recall)", "{f:.1f} ({precision:.1f}, {recall:.1f})")
_LINE_F = ("Line F (precision, recall)", "{line_f:.1f} ({line_precision:.1f}, {line_recall:.1f})")
_DETEVAL = ("DetEval F", "{deteval_f:.1f}")
_COVERAGE = ("Coverage F", "{coverage_f:.1f}")
_WORD_RECALL = ("End-to-end word recall", "{word_recall:.1f}")
_ACCURACY_LAYOUT = {
    "totaltext": ("Total-Text", [_F, _DETEVAL, _COVERAGE, _WORD_RECALL]),
    "icdar2015": ("ICDAR 2015", [_F, _COVERAGE, _WORD_RECALL]),
    "mlt": ("MLT 2017", [_F, _COVERAGE]),
    "forms": ("FUNSD forms", [_F, _COVERAGE]),
    "ctw1500": ("CTW1500", [_LINE_F, _COVERAGE]),
    "td500": ("TD500", [_COVERAGE]),
    "born-digital": ("Born-digital", [_F, _COVERAGE]),
    "close-ups": ("Close-ups", [_F, _COVERAGE]),
    "scenery": ("Scenery", [("Detections per image", "{detections_per_image:.2f}")]),
}
_HEADLINE_ACCURACY = {
    "Total-Text F": ("totaltext", "{f:.1f}"),
    "ICDAR 2015 F": ("icdar2015", "{f:.1f}"),
    "MLT F": ("mlt", "{f:.1f}"),
    "Word recall, Total-Text": ("totaltext", "{word_recall:.1f}"),
}
_SPEED_COLUMNS = {
    "ms per image": "{milliseconds:.1f}",
    "Speedup over the default baseline": "{speedup_over_default:.1f}",
    "Speedup over the fastest baseline": "{speedup_over_fastest:.1f}",
    "Cold start": "{cold_start_seconds:.2f} s, {cold_start_megabytes:.0f} MB",
}
_FORMAT_LABELS = {"keras": "Keras", "rest": "Served over REST", "grpc": "Served over gRPC"}
_PAGE = "{milliseconds:.0f} ms, {detections:,} detections"
_LARGE_FILE = "{seconds:.1f} s, {peak_megabytes:.0f} MB, {detections:,} detections"
_SCALE_LAYOUT = {
    "directory": (
        "{images} test photos with the command, start-up and decoding included",
        "{seconds:.1f} s; RapidOCR takes {baseline_seconds:.1f} s ({speedup:.1f} times)",
    ),
    "large-jpeg": (
        "A 12-megapixel JPEG, enlarged from a test photo",
        "{milliseconds:.0f} ms; RapidOCR takes {baseline_milliseconds:,.0f} ms "
        "({speedup:.1f} times)",
    ),
    "page-200-words": ("A 300 dpi page of {words:,} words", _PAGE),
    "page-2000-words": ("A 300 dpi page of {words:,} words", _PAGE),
    "10-megapixels": ("10 megapixels of {words:,} words, with the command", _LARGE_FILE),
    "100-megapixels": ("100 megapixels of {words:,} words, with the command", _LARGE_FILE),
    "random-sizes": (
        "Memory after each fifth of {images} images of random sizes",
        "{resident_megabytes} MB",
    ),
    "size-change": (
        "An image of the previous image's size, and of a new size",
        "{same_size_milliseconds:.1f} ms, {new_size_milliseconds:.1f} ms",
    ),
    "evaluation": (
        "Evaluating saved predictions for 500 images: IoU, DetEval, TIoU",
        "{iou_seconds:.1f} s, {deteval_seconds:.1f} s, {tiou_seconds:.1f} s",
    ),
}
# For each experiment, the heading of its cases and the template of each column.
_EXPERIMENT_LAYOUT = {
    "fine-tune": (
        "Dataset",
        {"Steps": "{steps:,}", "F before": "{f_before:.1f}", "F after": "{f_after:.1f}"},
    ),
    "pipeline": ("Workers", {"Crops per second": "{crops_per_second:.0f}"}),
    "memory": ("Images", {"Peak memory": "{peak_megabytes:,.0f} MB"}),
    "paper-networks": ("Method", {"Words": "{words}", "Steps": "{steps}", "F": "{f:.1f}"}),
    "ablations": ("Regression loss", {"F": "{f:.1f}", "Mean IoU": "{mean_iou:.3f}"}),
    "gamma": ("Gamma", {"Precision": "{precision:.1f}", "Recall": "{recall:.1f}", "F": "{f:.1f}"}),
}


def _format_accuracy(rows: list[Row], model: str, dataset: str, template: str) -> str:
    # The baseline detects lines, so one-to-one matching with word labels is unfair to it.
    if model == DEFAULT_BASELINE and template.startswith(("{f:", "{deteval_f:")):
        return ""
    return format_cell(find_row(rows, model=model, dataset=dataset), template)


def _format_fastest_baseline_time(rows: list[Row]) -> str:
    times = [row.metrics["milliseconds"] for row in select_latest(rows) if "baseline" in row.key]
    return f"{min(times):.0f}" if times else ""


def _render_headline(accuracy_rows: list[Row], speed_rows: list[Row]) -> str:
    groups = group_by_cpu(speed_rows)
    vnni_labels = ["VNNI" if group[0].environment["vnni"] else "no VNNI" for group in groups]
    header = ["Model", "MB", *(f"ms per image, {x}" for x in vnni_labels), *_HEADLINE_ACCURACY]
    body = [
        [
            format_model(model),
            format_cell(find_row(speed_rows, model=model), "{file_megabytes:.1f}"),
            *(format_cell(find_row(group, model=model), "{milliseconds:.0f}") for group in groups),
            *(_format_accuracy(accuracy_rows, model, *x) for x in _HEADLINE_ACCURACY.values()),
        ]
        for model in MODELS
    ]
    fastest_times = (_format_fastest_baseline_time(group) for group in groups)
    body.append(
        ["RapidOCR's fastest detector", "", *fastest_times, *[""] * len(_HEADLINE_ACCURACY)]
    )
    cpus = "; ".join(format_cpu(group[0]) for group in groups)
    return f"{format_table(header, body)}\n\nTimes are from an RGB array to polygons, on {cpus}."


def _render_accuracy(rows: list[Row]) -> str:
    body = []
    for dataset, (title, metrics) in _ACCURACY_LAYOUT.items():
        image_counts = [row.metrics["images"] for row in rows if row.key["dataset"] == dataset]
        for index, (label, template) in enumerate(metrics if image_counts else []):
            cells = [_format_accuracy(rows, model, dataset, template) for model in MODELS]
            body.append(["" if index else f"{title} ({image_counts[-1]})", label, *cells])
    return format_table(["Dataset (images)", "Metric", *map(format_model, MODELS)], body)


def _render_speed(rows: list[Row]) -> str:
    sections = []
    for group in group_by_cpu(rows):
        named_rows = {format_model(model): find_row(group, model=model) for model in MODELS}
        named_rows |= {row.key["baseline"]: row for row in group if "baseline" in row.key}
        body = [
            [name, *(format_cell(row, template) for template in _SPEED_COLUMNS.values())]
            for name, row in named_rows.items()
            if row
        ]
        sections += [format_environment(group), format_table(["Detector", *_SPEED_COLUMNS], body)]
    return "\n\n".join(sections)


def _render_formats(rows: list[Row]) -> str:
    rows = select_latest(rows)
    body = []
    for row in rows:
        format = row.key["format"]
        overhead = 1 - row.metrics["network_milliseconds"] / row.metrics["milliseconds"]
        templates = "{file_megabytes:.2f}", "{f:.2f}", "{milliseconds:.0f}"
        labels = [f"`{row.key['model']}`", _FORMAT_LABELS.get(format, f"`{format}`")]
        body.append([*labels, *(format_cell(row, x) for x in templates), f"{overhead:.0%}"])
    header = ["Preset", "Format", "MB", "F", "ms per image", "Time outside the network"]
    return f"{format_table(header, body)}\n\n{format_environment(rows)}"


def _render_scale(rows: list[Row]) -> str:
    rows_by_case = {row.key["case"]: row for row in rows}
    body = [
        [format_cell(rows_by_case[case], template) for template in templates]
        for case, templates in _SCALE_LAYOUT.items()
        if case in rows_by_case
    ]
    environment = format_environment(list(rows_by_case.values()))
    return f"{format_table(['Job', 'Result'], body)}\n\n{environment}"


def _render_stability(rows: list[Row]) -> str:
    body = [
        [
            format_model(row.key["model"]),
            f"{_ACCURACY_LAYOUT[row.key['dataset']][0]} ({row.metrics['images']})",
            *(format_cell(row, x) for x in ("{changed_by_resize:.1f}", "{changed_by_shift:.1f}")),
        ]
        for row in select_latest(rows)
    ]
    return format_table(["Preset", "Dataset (images)", "Resized", "Shifted"], body)


def _render_experiment(experiment: str, rows: list[Row]) -> str:
    heading, columns = _EXPERIMENT_LAYOUT[experiment]
    rows = [row for row in select_latest(rows) if row.key["experiment"] == experiment]
    body = [[row.key["case"], *(format_cell(row, x) for x in columns.values())] for row in rows]
    releases = ", ".join(sorted({row.metrics["release"] for row in rows}))
    caption = f"Measured with the weights and configs of release {releases}."
    return f"{format_table([heading, *columns], body)}\n\n{caption}"


# For each marker name, the renderer and the benchmarks whose rows are its arguments.
TABLES: dict[str, tuple[Callable[..., str], list[str]]] = {
    "headline": (_render_headline, ["accuracy", "speed"]),
    "accuracy": (_render_accuracy, ["accuracy"]),
    "speed": (_render_speed, ["speed"]),
    "formats": (_render_formats, ["formats"]),
    "scale": (_render_scale, ["scale"]),
    "stability": (_render_stability, ["stability"]),
    **{name: (partial(_render_experiment, name), ["experiments"]) for name in _EXPERIMENT_LAYOUT},
}


def render_table(name: str, results_directory: Path) -> str:
    """Return the Markdown for the marker `name`, or raise `ValueError` if it is unknown."""
    if name not in TABLES:
        raise ValueError(f"table name must be one of {', '.join(TABLES)}, not {name}")
    render, benchmarks = TABLES[name]
    rows = {benchmark: load_rows(benchmark, results_directory) for benchmark in benchmarks}
    if missing := [f"`python benchmarks/{x}.py`" for x in benchmarks if not rows[x]]:
        return f"Not measured: run {' and '.join(missing)}."
    return render(*rows.values())
