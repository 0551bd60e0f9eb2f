"""Update the tables in README.md and docs/ from benchmarks/results/.

A table replaces the text between the lines `<!-- table: NAME -->` and `<!-- /table -->`.
"""

import argparse
import re
from pathlib import Path

from result_store import RESULTS_DIRECTORY
from tables import render_table

ROOT = Path(__file__).parents[1]
_START_MARKER = re.compile(r"^<!-- table: (\S+) -->$", re.MULTILINE)
_MARKED_TABLE = re.compile(
    rf"{_START_MARKER.pattern}.*?^<!-- /table -->$", re.MULTILINE | re.DOTALL
)


def list_pages() -> list[Path]:
    """Return the Markdown files that may contain tables."""
    return [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def list_table_names(text: str) -> list[str]:
    """Return the name in each start marker of `text`."""
    return _START_MARKER.findall(text)


def update_tables(text: str, results_directory: Path = RESULTS_DIRECTORY) -> str:
    """Return `text` with each marked table rendered from the results.

    Raises:
        ValueError: If a marker has an unknown name or no end marker.
    """
    names = list_table_names(text)
    if _MARKED_TABLE.findall(text) != names:
        raise ValueError(f"one of the tables {', '.join(names)} lacks its <!-- /table --> line")

    def render_match(match: re.Match[str]) -> str:
        table = render_table(match[1], results_directory)
        return f"<!-- table: {match[1]} -->\n\n{table}\n\n<!-- /table -->"

    return _MARKED_TABLE.sub(render_match, text)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for page in list_pages():
        text = page.read_text("utf-8")
        updated_text = update_tables(text)
        if updated_text != text:
            page.write_text(updated_text, "utf-8")
            print(f"Updated {page.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
