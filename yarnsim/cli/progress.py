"""A bar on stderr, drawn only on a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

lazy from rich.console import Console
lazy from rich.progress import MofNCompleteColumn, Progress


@contextmanager
def progress_bar(label: str, after_s: float = 0) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to tell how much is done, and of how much. Work that ends within `after_s` gets no bar."""
    started = time.perf_counter()
    bar = None

    def show(done: int, total: int) -> None:
        nonlocal bar
        if sys.stderr.isatty() and time.perf_counter() - started >= after_s:
            bar = bar or stack.enter_context(_new_bar(label))
            bar.update(bar.task_ids[0], completed=done, total=total, refresh=True)

    with ExitStack() as stack:
        yield show


def _new_bar(label: str) -> Progress:
    """It has no thread of its own, because a pool of runs forks."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False)
    bar.add_task(label, total=None)
    return bar
