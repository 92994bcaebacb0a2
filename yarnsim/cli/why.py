"""yarnsim why"""

import click

from yarnsim.analysis.why.asking import explain
from yarnsim.cli import playing
from yarnsim.cli.exits import exit_at_once, interruptible
from yarnsim.cli.options import run_options
from yarnsim.cli.outputs import format_option
from yarnsim.cli.text.layout import as_json
from yarnsim.cli.text.why import answer_text
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.units import parse_duration


@click.command()
@click.argument("workload")
@click.option("--app", metavar="ID", help="Explain what holds this app back.")
@click.option("--at", metavar="TIME", type=parse_duration, help="The moment to explain, as in 90s or 1h30m.")
@click.option("--node", metavar="NAME", help="Explain this node's first heartbeat from --at on.")
@click.option("--no-proposals", is_flag=True, help="Do not replay with changed settings.")
@run_options
@format_option
def why(
    workload: str,
    app: str | None,
    at: int | None,
    node: str | None,
    no_proposals: bool,
    options: RunOptions,
    output: str,
) -> None:
    """Say why an app waits, or why capacity sat idle.

    \b
    --app ID [--at TIME]      the app: the settings in its way, and what changing them does
    --at TIME [--node NAME]   the next heartbeat: each candidate and its verdict
    neither                   the cluster: what was idle while work was pending
    """
    loaded = playing.load(workload, options)
    with interruptible():
        answer = explain(loaded, app, at, node, propose=not no_proposals)
    click.echo(as_json(answer) if output == "json" else answer_text(answer))
    exit_at_once(0)
