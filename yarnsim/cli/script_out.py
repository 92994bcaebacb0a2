"""yarnsim run --script-out"""

import shlex

import click

from yarnsim.cli.tables import printable
from yarnsim.formats.oracle_case import check_sayable, write_case
from yarnsim.formats.writing import check_folder_is_free, write_folder
from yarnsim.model.errors import InputError, Location
from yarnsim.model.scenario import Scenario
from yarnsim.simulation.player import Player


def check(folder: str, workload: str, scenario: Scenario) -> None:
    """Before the run, which may be long."""
    check_folder_is_free(folder)
    try:
        check_sayable(scenario)
    except InputError as error:
        raise InputError(f"--script-out: {error.cause}", Location(workload)) from None


def write(folder: str, player: Player) -> None:
    write_folder(folder, write_case(player.scenario, player.open_ends))
    name = shlex.quote(folder)
    click.echo(
        printable(f"Wrote {folder}. Hadoop confirms it with: oracle/run {name} && oracle/compare.py {name}"), err=True
    )
