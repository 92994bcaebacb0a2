"""yarnsim why"""

from typing import TYPE_CHECKING

import click

from yarnsim.cli import playing, why_report
from yarnsim.cli.exits import exit_at_once
from yarnsim.cli.options import run_options
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.units import parse_duration

if TYPE_CHECKING:
    from msgspec import Struct


def _time(_context: click.Context, _parameter: click.Parameter, text: str | None) -> int | None:
    try:
        return None if text is None else parse_duration(text.strip())
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@click.argument("workload")
@click.option("--app", metavar="ID", help="Explain what holds this app back.")
@click.option("--at", metavar="TIME", callback=_time, help="The moment to explain, as in 90s or 1h30m.")
@click.option("--node", metavar="NAME", help="Explain this node's first heartbeat from --at on.")
@click.option("--no-proposals", is_flag=True, help="Do not replay with changed settings.")
@run_options
@click.option("--format", "output", type=click.Choice(["table", "json"]), default="table", show_default=True)
def why(
    workload: str,
    app: str | None,
    at: int | None,
    node: str | None,
    no_proposals: bool,
    options: RunOptions,
    output: str,
) -> None:
    """Say why an app waits, why a heartbeat went as it did, or why capacity sat idle.

    \b
    --app ID [--at TIME]      the app: the settings in its way, and what changing them does
    --at TIME [--node NAME]   the next heartbeat: each candidate and its verdict
    neither                   the cluster: what was idle while work was pending
    """
    if app is not None and node is not None:
        raise click.UsageError("give --app for an app or --node for a heartbeat, not both")
    loaded = playing.load(workload, options)
    answer: Struct
    with playing.interruptible():
        if app is not None:
            from yarnsim.analysis.why.app import explain_app

            answer = of_app = explain_app(loaded.scenario, app, at, loaded.config_origins, not no_proposals)
            sections = why_report.app_sections(of_app)
        elif node is not None or at is not None:
            from yarnsim.analysis.why.heartbeat import explain_heartbeat

            answer = of_heartbeat = explain_heartbeat(loaded.scenario, at or 0, node)
            sections = why_report.heartbeat_sections(of_heartbeat)
        else:
            from yarnsim.analysis.why.cluster import explain_cluster

            answer = of_cluster = explain_cluster(loaded.scenario)
            sections = why_report.cluster_sections(of_cluster)
    if output == "json":
        playing.print_json(answer)
    else:
        click.echo(why_report.joined([*sections, why_report.titled("Assumed", loaded.assumptions)]))
    exit_at_once(0)
