"""Log messages and progress bars, on standard error."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def log_info(message: str) -> None:
    _console.print(message)


@contextmanager
def show_progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Show a progress bar, and yield the function that advances it by an amount of `total`."""
    columns = TextColumn("  {task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=_console, transient=True, disable=not _console.is_terminal) as progress:
        task = progress.add_task(description, total=total)
        yield lambda amount: progress.advance(task, amount)


def track_progress[T](items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    with show_progress(description, total) as advance:
        for item in items:
            yield item
            advance(1)
