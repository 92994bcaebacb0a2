"""The `yarnsim` command. A subcommand's module is imported only when it is used."""

import os
import sys
from importlib import import_module
from typing import Any, Final

import click

from yarnsim.cli import logs
from yarnsim.cli.exits import EXIT_BAD_INPUT, EXIT_INTERRUPTED, EXIT_PIPE_CLOSED, OWNS_PROCESS
from yarnsim.model.errors import InputError
from yarnsim.model.plugins import use_plugin_file

# Each is the click command NAME in the module yarnsim.cli.NAME.
COMMANDS: Final = (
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

    def invoke(self, ctx: click.Context) -> Any:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(EXIT_BAD_INPUT)
        except KeyboardInterrupt:
            ctx.exit(EXIT_INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush would complain
            ctx.exit(EXIT_PIPE_CLOSED)


def _print_version(context: click.Context, _parameter: click.Parameter, asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        from yarnsim.simulation.build import is_compiled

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
    cli(obj=OWNS_PROCESS)
