"""Where a command's results go: --format, --report, and files that must not replace its inputs."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any
lazy from pathlib import Path

import click

from yarnsim.cli.tables import printable
from yarnsim.model.errors import InputError, Location
lazy from yarnsim.analysis.report.contents import run_parts
lazy from yarnsim.analysis.report.page import Part, Points, page
lazy from yarnsim.analysis.samples import horizon, play_sampled
lazy from yarnsim.analysis.summary import Summary
lazy from yarnsim.cli.text.summary import summary_text
lazy from yarnsim.formats.loading import LoadedScenario
lazy from yarnsim.formats.writing import write_whole
lazy from yarnsim.simulation.player import Player

_Action = Callable[..., Any]


def format_option(action: _Action) -> _Action:
    """Passes `output`."""
    choice = click.Choice(["table", "json"])
    return click.option("--format", "output", type=choice, default="table", show_default=True)(action)


def report_option(action: _Action) -> _Action:
    """Passes `report`."""

    def check(_context: click.Context, _parameter: click.Parameter, name: str | None) -> str | None:
        if name is not None:
            if not name.lower().endswith((".html", ".htm")):  # or `--report jobs.yaml` would destroy the workload
                raise click.BadParameter("the name must end in .html")
            check_writable(name)
        return name

    meaning = "Also write a page of charts, which needs no other file."
    return click.option("--report", metavar="FILE.html", callback=check, help=meaning)(action)


def check_writable(name: str) -> None:
    """Before the work, so that none is lost."""
    folder = Path(name).resolve().parent
    if Path(name).is_dir():
        raise InputError("cannot be written: it is a folder", Location(name))
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError("cannot be written: its folder is missing or read-only", Location(name))


def write_report(name: str, title: str, subtitle: str, parts: Iterable[Part], assumptions: Sequence[str] = ()) -> None:
    assumed = [Points("Assumed", assumptions)] if assumptions else []
    write_whole(name, page(title, subtitle, [*parts, *assumed]))
    click.echo(printable(f"Wrote {name}"), err=True)


def write_run_report(name: str, workload: str, loaded: LoadedScenario, summary: Summary) -> None:
    """The charts need samples, so the run is played again."""
    samples = list(play_sampled(Player(loaded.scenario), horizon(loaded.scenario)))
    queues = "" if loaded.queues_name is None else f" under {Path(loaded.queues_name).name}"
    parts = run_parts(summary, samples, click.unstyle(summary_text(summary)))
    write_report(name, Path(workload).name, f"One run{queues}, with seed {loaded.scenario.seed}.", parts)
