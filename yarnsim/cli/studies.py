"""What `compare`, `sweep` and `tune` share: their options, and the pool of runs under a progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from yarnsim.analysis.playing import collector_paused
from yarnsim.analysis.variants import Axis, parse_axis
from yarnsim.cli.progress import progress_bar
from yarnsim.runner.pool import Pool

_Action = Callable[..., Any]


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


def seeds_option(default: int, meaning: str) -> Callable[[_Action], _Action]:
    """Passes `seeds`. The analysis limits the number of runs."""
    return click.option(
        "--seeds", type=click.IntRange(1), default=default, show_default=True, metavar="N", help=meaning
    )


@contextmanager
def watched_pool(jobs: int | None = None, dask: str | None = None) -> Iterator[Pool]:
    with ExitStack() as stack:
        on_progress = stack.enter_context(progress_bar("Runs"))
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
