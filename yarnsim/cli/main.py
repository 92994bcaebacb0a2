"""The `yarnsim` command. A subcommand's module is imported only when it is used."""

from importlib import import_module
from typing import Any, Final
lazy from importlib.metadata import version

import click

from yarnsim.cli import logs
from yarnsim.cli.exits import OWNS_PROCESS, owning_the_process, without_tracebacks
from yarnsim.model.plugins import use_plugin_file
lazy from yarnsim.simulation.build import is_compiled

# Each is the click command NAME in the module yarnsim.cli.NAME.
COMMANDS: Final = (
    "init",
    "run",
    "replay",
    "why",
    "check",
    "compare",
    "sweep",
    "tune",
    "plan",
    "serve",
    "convert",
    "import",
    "schema",
)


def _use_plugins(_context: click.Context, _parameter: click.Parameter, paths: tuple[str, ...]) -> None:
    for path in paths:
        use_plugin_file(path)


_plugin_option: Final = click.option(
    "--plugin",
    multiple=True,
    metavar="FILE.py",
    expose_value=False,
    callback=_use_plugins,
    help="Load the policies and fitnesses that this Python file defines.",
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS and cmd_name not in self.commands:
            name = "import_" if cmd_name == "import" else cmd_name
            command = getattr(import_module(f"yarnsim.cli.{name}"), name)
            self.add_command(_plugin_option(logs.configuring(command)), cmd_name)
        return self.commands.get(cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with without_tracebacks():  # --help and --version act here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with without_tracebacks():
            return super().invoke(ctx)


def _print_version(context: click.Context, _parameter: click.Parameter, asked: bool) -> None:
    if asked:
        click.echo(f"yarnsim {version('yarnsim')} ({'compiled' if is_compiled() else 'interpreted'})")
        context.exit()


@click.group("yarnsim", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version", is_flag=True, is_eager=True, expose_value=False, callback=_print_version, help="Show the version."
)
@logs.options
def cli() -> None:
    """Hadoop YARN's fair scheduler, emulated."""


def main() -> None:
    with owning_the_process():
        cli(obj=OWNS_PROCESS)
