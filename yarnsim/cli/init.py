"""yarnsim init"""

import os
import shlex
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Final

import click

from yarnsim.cli.schema import KINDS, schema_file
from yarnsim.cli.tables import printable
from yarnsim.formats.writing import output_folder, write_together
from yarnsim.model.errors import InputError, Location

_SCHEMAS: Final = "schemas"


@click.command()
@click.argument("folder", metavar="[DIR]", default=".")
def init(folder: str) -> None:
    """Write queues, a workload and a script to start from.

    They go in DIR, or else in the current folder, with schemas for an editor. No file is ever replaced.
    """
    contents = {str(Path(folder, name)): content for name, content in _starter_files()}
    for name in contents:
        if os.path.lexists(name):
            raise InputError("this exists already, so nothing was written; choose another folder", Location(name))
    with output_folder(folder), output_folder(str(Path(folder, _SCHEMAS))):
        write_together(contents)
    click.echo(printable(f"Wrote {', '.join(f'{kind}.yaml' for kind in KINDS)} and {_SCHEMAS}/ in {folder}"))
    click.echo("Each file names the commands that use it. To begin:")
    if Path(folder).resolve() != Path.cwd():
        click.echo(printable(f"  cd {shlex.quote(folder)}"))
    click.echo("  yarnsim run workload.yaml\n  yarnsim serve workload.yaml")


def _starter_files() -> Iterator[tuple[str, bytes]]:
    for kind in KINDS:
        schema = f"{_SCHEMAS}/{kind}.json"
        text = files("yarnsim.cli").joinpath("starter", f"{kind}.yaml").read_bytes()
        yield f"{kind}.yaml", f"# yaml-language-server: $schema={schema}\n".encode() + text
        yield schema, schema_file(kind)
