"""yarnsim replay"""

import click
import msgspec

from yarnsim.analysis.playing import play_with_events, summarize_played
from yarnsim.analysis.wording import describe_event
from yarnsim.cli import playing
from yarnsim.cli.exits import exit_at_once, interruptible
from yarnsim.cli.options import run_options
from yarnsim.cli.tables import printable
from yarnsim.cli.text.layout import as_json
from yarnsim.formats.run_options import RunOptions
from yarnsim.model.states import Event
from yarnsim.simulation.player import Player


@click.command()
@click.argument("script")
@run_options
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "jsonl", "json"]),
    default="text",
    show_default=True,
    help="The events as sentences, the events as JSON Lines, or the summary that `run` gives.",
)
def replay(script: str, options: RunOptions, output: str) -> None:
    """Play a script, and print what the scheduler decides.

    Exits with 1 if one of its `expect` steps fails.
    """
    loaded = playing.load(script, options)
    if output == "json":
        player = Player(loaded.scenario)
        playing.play(player)
        click.echo(as_json(summarize_played(loaded, player)))
    else:
        with interruptible():
            player = play_with_events(loaded, _print_lines if output == "jsonl" else _print_sentences)
    exit_at_once(playing.report_unmet(loaded, player))


def _print_lines(events: list[Event]) -> None:
    click.echo(msgspec.json.Encoder().encode_lines(events), nl=False)


def _print_sentences(events: list[Event]) -> None:
    lines = [f"{event['t'] / 1000:10.3f}s  {printable(describe_event(event))}\n" for event in events]
    click.echo("".join(lines), nl=False)
