"""Progress bars on standard error."""

import sys
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.console import Console


Item = TypeVar("Item")


@cache
def get_console() -> "Console":
    """Return the Rich console on stderr that all progress bars share."""
    from rich.console import Console

    return Console(stderr=True)


def track_progress(
    items: Iterable[Item], description: str, total: int | None = None
) -> Iterable[Item]:
    """Yield `items`, and display a progress bar if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=get_console(),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # Piped results must not be diverted to stderr.
    ) as progress:
        yield from progress.track(items, total, description=description)
