"""What `compare`, `sweep` and `tune` share: the pool under a progress bar, and the output."""

import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from io import BytesIO
from typing import Any, BinaryIO, Final

import click
import msgspec

from yarnsim.analysis.playing import collector_paused, log
from yarnsim.analysis.tabulating import Table
from yarnsim.analysis.variants import Axis, parse_axis
from yarnsim.cli.tables import printable, table
from yarnsim.formats.loading import LoadedScenario
from yarnsim.formats.source import LocalFiles
from yarnsim.runner.pool import Pool

_Action = Callable[..., Any]
_WIDTH: Final = 118
_NARROW_HEADING: Final = 10


def pool_options(action: _Action) -> _Action:
    """Passes `jobs` and `dask`."""
    jobs = click.option("--jobs", type=click.IntRange(1), metavar="N", help="Runs at once.  [default: one per core]")
    dask = click.option("--dask", metavar="ADDRESS", help="Run on the Dask cluster whose scheduler is there.")
    return jobs(dask(action))


def vary_option(meaning: str) -> Callable[[_Action], _Action]:
    """Passes `axes`."""

    def parse(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> list[Axis]:
        return [parse_axis(text) for text in given]

    forms = "as in prod.weight=1,2,4 or tradeoff=0..1:0.25. Put ; between values that have commas."
    return click.option(
        "--vary", "axes", multiple=True, metavar="NAME=VALUES", callback=parse, help=f"{meaning}, {forms}"
    )


class Files(LocalFiles):
    """Each seed reads the files again, but a pipe can be read only once."""

    def __init__(self) -> None:
        self._piped: dict[str, bytes] = {}

    def _open_stored(self, name: str) -> BinaryIO:
        if name not in self._piped:
            stream = super()._open_stored(name)
            if not isinstance(stream, BytesIO):
                return stream
            self._piped[name] = stream.getvalue()
        return BytesIO(self._piped[name])


def warn_of_notes(*loaded: LoadedScenario) -> None:
    for note in dict.fromkeys(note for each in loaded for note in each.notes):
        log.warning("%s", note)


@contextmanager
def watched_pool(jobs: int | None = None, dask: str | None = None) -> Iterator[Pool]:
    with ExitStack() as stack:
        on_progress = stack.enter_context(_progress_bar()) if sys.stderr.isatty() else lambda done, total: None
        if dask is None:  # scenarios and outcomes are many small objects with no cycles, which Dask's own do have
            stack.enter_context(collector_paused())
        pool = stack.enter_context(Pool(jobs, dask, on_progress, resume=True))
        try:
            yield pool
        except KeyboardInterrupt:
            stack.__exit__(*sys.exc_info())
            click.echo(f"Stopped after {pool.done:,} runs. The same command goes on from there.", err=True)
            raise
    if pool.resumed:
        click.echo(f"Resumed: {pool.resumed:,} of {pool.total:,} runs were already done.", err=True)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # It has no thread of its own, because the pool forks.
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("Runs", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)


def print_result(
    output: str, result: Any, assumptions: Sequence[str], tables: Sequence[Table], **others: object
) -> None:
    """The findings come last, where the eye rests. `others` are added to the JSON."""
    if output == "json":
        whole = msgspec.structs.asdict(result) | {"assumptions": assumptions} | others
        click.echo(msgspec.json.format(msgspec.json.encode(whole)))
        return
    assumed = [f"Assumed: {printable(text)}" for text in assumptions]
    sections = [assumed, *map(_lines, tables), [printable(text) for text in result.findings]]
    click.echo("\n\n".join("\n".join(lines) for lines in sections if lines))


def _lines(shown: Table) -> list[str]:
    """A heading that is wider than its column takes two lines."""
    headings = []
    for at, heading in enumerate(shown.headings):
        is_wide = len(heading) > max(_NARROW_HEADING, *(len(row[at]) for row in shown.rows))
        headings.append(heading.rpartition(" ")[::2] if is_wide else ("", heading))
    rows = [row for row in zip(*headings, strict=True) if any(row)]
    title = click.style(printable(shown.title), underline=True)
    return [title, *table(rows, shown.rows), *textwrap.wrap(shown.note, _WIDTH)]
