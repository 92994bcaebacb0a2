"""Playing one run as a command does: with a progress bar, open to Ctrl-C, and with its unmet expectations."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

import click

from yarnsim.analysis.playing import load_files, log
from yarnsim.analysis.wording import describe_verdict
from yarnsim.cli.exits import EXIT_UNMET, interruptible
from yarnsim.cli.progress import progress_bar
from yarnsim.cli.tables import printable
from yarnsim.formats.loading import LoadedScenario
from yarnsim.formats.run_options import RunOptions
from yarnsim.model.steps import Submit
from yarnsim.simulation.player import Player
lazy from yarnsim.analysis.exports.exporting import exporting

_FRAME_SECONDS: Final = 0.1
_QUIET_SECONDS: Final = 0.4


def load(name: str, options: RunOptions) -> LoadedScenario:
    gc.disable()  # for good: the process ends with the run
    return load_files(name, options)


def play(player: Player) -> None:
    started = time.perf_counter()
    if sys.stderr.isatty():
        with watching(player) as redraw:
            _play_in_slices(player, redraw)
    else:
        with interruptible():
            player.play()
    log.info("granted %d containers in %.2f s", player.simulation.granted, time.perf_counter() - started)


def play_into_folder(loaded: LoadedScenario, source: str, folder: str, interval: int | None) -> Player:
    with exporting(loaded, folder, source) as export, watching(export.player) as redraw:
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
def watching(player: Player) -> Iterator[Callable[[], None]]:
    """Yields a function to call now and then, which shows how many apps have finished."""
    apps = sum(type(step) is Submit for step in player.scenario.steps)
    with progress_bar("Apps finished", _QUIET_SECONDS) as show:
        yield lambda: show(player.simulation.finished, apps)


def report_unmet(loaded: LoadedScenario, player: Player) -> int:
    """Prints the expectations that failed, and returns the exit status."""
    unmet = [verdict for verdict in player.verdicts if not verdict.passed]
    if not unmet:
        return 0
    for verdict in unmet:
        click.echo(f"{loaded.locate(verdict.step)}: {describe_verdict(verdict)}", err=True)
    click.echo(f"{len(unmet)} of {len(player.verdicts)} expectations failed", err=True)
    return EXIT_UNMET
