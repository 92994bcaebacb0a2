"""yarnsim run"""

lazy from pathlib import Path

import click

from yarnsim.analysis.playing import summarize_played
from yarnsim.cli import playing
from yarnsim.cli.exits import exit_at_once
from yarnsim.cli.options import duration, run_options
from yarnsim.cli.outputs import format_option, report_option, write_run_report
from yarnsim.cli.text.layout import as_json
from yarnsim.cli.text.summary import summary_text
from yarnsim.formats.run_options import RunOptions
from yarnsim.simulation.player import Player
lazy from yarnsim.cli import script_out as case
lazy from yarnsim.runner.saving import save_run


@click.command()
@click.argument("workload")
@run_options
@click.option("--save", is_flag=True, help="Keep the run for the dashboard.")
@click.option("--script-out", metavar="DIR", help="Write the run as a case that the Hadoop oracle can confirm.")
@click.option("--out", metavar="DIR", help="Write the apps, the containers and the queues over time, as CSV.")
@click.option("--interval", metavar="TIME", callback=duration, help="Between the rows of a queue in --out, as in 10s.")
@report_option
@format_option
def run(
    workload: str,
    options: RunOptions,
    save: bool,
    script_out: str | None,
    out: str | None,
    interval: int | None,
    report: str | None,
    output: str,
) -> None:
    """Run a workload or a trace, and say how each queue fared.

    It takes a script too. Whatever is not given is assumed to suit the workload, and printed.
    """
    if interval is not None and out is None:
        raise click.UsageError("--interval goes with --out")
    loaded = playing.load(workload, options)
    if script_out is not None:
        case.check(script_out, workload, loaded.scenario)
    exported = None if out is None else playing.play_into_folder(loaded, workload, out, interval)
    player = exported if exported and not save else Player(loaded.scenario)
    if save:
        with playing.watching(player) as redraw:
            number = save_run(
                loaded.scenario, player, Path(workload).name, on_progress=redraw, assumed=loaded.assumptions
            )
        click.echo(f"Saved as run {number}: `yarnsim serve` shows it at /runs/{number}", err=True)
    elif exported is None:
        playing.play(player)
    summary = summarize_played(loaded, player)
    click.echo(as_json(summary) if output == "json" else summary_text(summary))
    if report is not None:
        write_run_report(report, workload, loaded, summary)
    if script_out is not None:
        case.write(script_out, player)
    status = playing.report_unmet(loaded, player)
    if save:  # the database is left to close in its own way
        click.get_current_context().exit(status)
    exit_at_once(status)
