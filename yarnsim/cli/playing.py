"""What `run` and `replay` share: playing under a terminal's eye, and reporting."""

import gc
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

import click
import msgspec

from yarnsim.analysis.playing import load_files, log
from yarnsim.analysis.wording import describe_verdict
from yarnsim.cli.exits import EXIT_UNMET
from yarnsim.formats.loading import LoadedScenario
from yarnsim.formats.run_options import RunOptions
from yarnsim.model.steps import Submit
from yarnsim.simulation.player import Player

_FRAME_SECONDS: Final = 0.1
_QUIET_SECONDS: Final = 0.4  # a shorter run needs no bar


def load(name: str, options: RunOptions) -> LoadedScenario:
    gc.disable()  # for good: the process ends with the run
    return load_files(name, options)


@contextmanager
def interruptible() -> Iterator[None]:
    """Compiled code never looks for Ctrl-C, so let it end the process."""
    previous = signal.getsignal(signal.SIGINT)
    if previous is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def play(loaded: LoadedScenario, player: Player) -> None:
    started = time.perf_counter()
    if sys.stderr.isatty():
        with progress_bar(loaded, player) as redraw:
            _play_in_slices(player, redraw)
    else:
        with interruptible():
            player.play()
    log.info("granted %d containers in %.2f s", player.simulation.granted, time.perf_counter() - started)


def play_into_folder(loaded: LoadedScenario, source: str, folder: str, interval: int | None) -> Player:
    from yarnsim.analysis.exports.exporting import exporting
    from yarnsim.cli.tables import printable

    with exporting(loaded, folder, source) as export, progress_bar(loaded, export.player) as redraw:
        export.play(interval, redraw)
    click.echo(printable(f"Wrote {', '.join(export.names)} in {folder}"), err=True)
    return export.player


def _play_in_slices(player: Player, between: Callable[[], None]) -> None:
    until, stride = 0, 1000
    while not player.done:
        started = time.perf_counter()
        until += stride
        player.play_until(until)
        stride = stride * 2 if time.perf_counter() - started < _FRAME_SECONDS / 2 else max(stride // 2, 1)
        between()


@contextmanager
def progress_bar(loaded: LoadedScenario, player: Player) -> Iterator[Callable[[], None]]:
    """Yields a function to call now and then. It draws only on a terminal, and only once the run proves long."""
    started = time.perf_counter()
    bar = None

    def redraw() -> None:
        nonlocal bar
        if not sys.stderr.isatty() or time.perf_counter() - started < _QUIET_SECONDS:
            return
        if bar is None:
            from rich.console import Console
            from rich.progress import MofNCompleteColumn, Progress

            bar = Progress(
                *Progress.get_default_columns(),
                MofNCompleteColumn(),
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
            )
            bar.add_task("Apps finished", total=sum(type(step) is Submit for step in loaded.scenario.steps))
            bar.start()
        bar.update(bar.task_ids[0], completed=player.simulation.finished, refresh=True)

    try:
        yield redraw
    finally:
        if bar is not None:
            bar.stop()


def print_json(result: msgspec.Struct) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(result)))


def report_unmet(loaded: LoadedScenario, player: Player) -> int:
    """Prints the expectations that failed, and returns the exit status."""
    unmet = [verdict for verdict in player.verdicts if not verdict.passed]
    if not unmet:
        return 0
    for verdict in unmet:
        click.echo(f"{loaded.locate(verdict.step)}: {describe_verdict(verdict)}", err=True)
    click.echo(f"{len(unmet)} of {len(player.verdicts)} expectations failed", err=True)
    return EXIT_UNMET
