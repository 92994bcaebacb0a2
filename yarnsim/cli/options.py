"""The options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Final

import click

from yarnsim.formats.readers import READERS
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.units import is_number, parse_duration
from yarnsim.model.limits import MAX_TIME, MAX_YEARS

_Action = Callable[..., Any]


site_option: Final = click.option(
    "--site", metavar="FILE", help="A yarn-site.xml, which overrides the queue file's settings."
)


def cluster_options(action: _Action) -> _Action:
    """Passes `nodes`, `node_size` and `cluster`."""
    nodes = click.option("--nodes", type=int, metavar="N", help="The number of nodes.")
    size = click.option("--node-size", metavar="SIZE", help="Their size, as in '128 GiB, 48 vcores'.")
    cluster = click.option("--cluster", metavar="FILE", help="Node groups in YAML, or SLS's or YARN's list of nodes.")
    return nodes(size(cluster(action)))


def run_options(action: _Action) -> _Action:
    """Passes `options`, a RunOptions."""

    @click.option("--queues", metavar="FILE", help="The queue file: queues.yaml or fair-scheduler.xml.")
    @site_option
    @cluster_options
    @click.option("--tradeoff", type=float, metavar="X", help="From 1 (fair, as Hadoop) to 0 (pure packing).")
    @click.option("--seed", type=int, metavar="N", help="The seed of all that is drawn at random.")
    @click.option("--from", "form", metavar="FORMAT", help=f"If the format is in doubt: {', '.join(READERS)}.")
    @click.option(
        "--assume",
        multiple=True,
        metavar="KEY=VALUE",
        callback=_pairs,
        help="What a trace leaves out, as in map_duration=30s. A run prints the keys and their defaults.",
    )
    @click.option(
        "--window", metavar="START..END", help="Only this time, as in 2h..6h, or with dates if there are any."
    )
    @click.option("--scale", type=float, metavar="X", help="So many times the jobs, in the same time.")
    @click.option(
        "--map-queue",
        multiple=True,
        metavar="QUEUE=LEAF",
        callback=_pairs,
        help="Send a queue's jobs to a leaf of --queues. Both may have wildcards, as in 'etl_*=prod.etl'.",
    )
    @click.option(
        "--map-user", multiple=True, metavar="USER=LEAF", callback=_pairs, help="The same, for a user's jobs."
    )
    @click.option("--groups", metavar="FILE", help="Users' groups: placement rules and ACLs then apply to a trace.")
    @wraps(action)
    def with_options(**arguments: Any) -> Any:
        options = RunOptions(**{name: arguments.pop(name) for name in RunOptions.__struct_fields__})
        return action(options=options, **arguments)

    return with_options


def duration(_context: click.Context, _parameter: click.Parameter, text: str | None) -> int | None:
    """A callback for a time above 0, in milliseconds. A number alone is seconds."""
    if text is None:
        return None
    try:
        milliseconds = parse_duration(f"{text}s" if is_number(text) else text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    if not 0 < milliseconds <= MAX_TIME:
        raise click.BadParameter(f"it must lie between 1ms and {MAX_YEARS} years")
    return milliseconds


def _pairs(_context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    """A key's value may have an equals sign, and so may a user's name, but not a queue's."""
    split = str.partition if parameter.name == "assume" else str.rpartition
    pairs = [(key.strip(), value.strip()) for key, _, value in (split(each, "=") for each in given)]
    if not all(key and value for key, value in pairs):
        raise click.BadParameter(f"expected {parameter.metavar}")
    return dict(pairs)
