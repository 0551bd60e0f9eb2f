"""Building blocks for rendering result rows as Markdown."""

from collections.abc import Iterable, Sequence

from result_store import DEFAULT_BASELINE, Row

from tf_textdet.presets import DEFAULT_PRESET, PRESETS

MODELS = (*PRESETS, DEFAULT_BASELINE)


def format_table(header: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    """Return a Markdown table."""
    lines = ["| " + " | ".join(cells) + " |" for cells in (header, *body)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def format_cell(row: Row | None, template: str) -> str:
    """Fill `template` with the metrics of `row`. The cell is empty if they were not measured."""
    try:
        return template.format(**row.metrics) if row else ""
    except KeyError:
        return ""


def format_model(model: str) -> str:
    """Return the display name of a preset or of the default baseline."""
    if model == DEFAULT_BASELINE:
        return "RapidOCR (PP-OCRv6 small)"
    return f"`{model}` (default)" if model == DEFAULT_PRESET else f"`{model}`"


def format_cpu(row: Row) -> str:
    """Describe the hardware on which `row` was measured."""
    vnni = "with" if row.environment["vnni"] else "without"
    return f"{row.environment['cpu']}, {vnni} VNNI, {row.environment['threads']} threads"


def format_environment(rows: Sequence[Row]) -> str:
    """Return a sentence with the hardware and the latest date of `rows`."""
    cpus = "; ".join(dict.fromkeys(map(format_cpu, rows)))
    return f"Measured on {cpus}, {max(row.environment['date'] for row in rows)}."


def select_latest(rows: Iterable[Row]) -> list[Row]:
    """Keep the most recent row for each key, whatever its CPU."""
    return list({tuple(sorted(row.key.items())): row for row in rows}.values())


def find_row(rows: Iterable[Row], **key: str) -> Row | None:
    """Return the most recent row with exactly this key."""
    return next((row for row in select_latest(rows) if row.key == key), None)


def group_by_cpu(rows: Iterable[Row]) -> list[list[Row]]:
    """Group `rows` by CPU, those with VNNI first."""
    groups: dict[str, list[Row]] = {}
    for row in sorted(rows, key=lambda row: (not row.environment["vnni"], format_cpu(row))):
        groups.setdefault(format_cpu(row), []).append(row)
    return list(groups.values())
