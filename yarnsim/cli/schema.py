"""yarnsim schema"""

from typing import Any, Final

import click

from yarnsim.analysis.goals import GoalsFile
from yarnsim.formats.schemas.building import build_schema, format_schema
from yarnsim.formats.script import WrittenStep
from yarnsim.formats.yaml_inputs import ScriptFile, WorkloadFile
from yarnsim.model.queues import Config
from yarnsim.model.workload import NodeGroup

# What each kind of file may be at its top.
KINDS: Final[dict[str, tuple[Any, ...]]] = {
    "queues": (Config,),
    "workload": (WorkloadFile,),
    "script": (ScriptFile, tuple[WrittenStep, ...]),
    "goals": (GoalsFile,),
    "cluster": (tuple[NodeGroup, ...], WorkloadFile),
}


@click.command()
@click.argument("kind", type=click.Choice(list(KINDS)))
def schema(kind: str) -> None:
    """Print the JSON Schema of a kind of YAML file, for an editor."""
    click.echo(schema_file(kind), nl=False)


def schema_file(kind: str) -> bytes:
    built = build_schema(f"yarnsim {kind}", KINDS[kind], bare_milliseconds=kind == "script")
    return f"{format_schema(built)}\n".encode()
