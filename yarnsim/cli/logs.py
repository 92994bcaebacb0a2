"""--log-level and --log-config, which may stand before or after the subcommand."""

import logging
from collections.abc import Callable
from typing import Any, Final
lazy from logging.config import dictConfig

import click

from yarnsim.model.errors import InputError, Location
lazy from yarnsim.formats.source import LocalFiles
lazy from yarnsim.formats.yaml_nodes import load_plain

_LEVELS: Final = ("debug", "info", "warning", "error", "critical")


def options[Command: Callable[..., Any]](command: Command) -> Command:
    level = click.option(
        "--log-level",
        type=click.Choice(_LEVELS, case_sensitive=False),
        metavar="LEVEL",
        expose_value=False,
        callback=_remember,
        help="What to log to stderr: debug, info, warning (the default), error or critical.",
    )
    file = click.option(
        "--log-config",
        metavar="FILE.yaml",
        expose_value=False,
        callback=_remember,
        help="Set up logging from a file in the form of logging.config.dictConfig.",
    )
    return level(file(command))


def configuring(command: click.Command) -> click.Command:
    """Gives a subcommand the options, and has it set up logging before it starts."""
    action = command.callback
    assert action is not None

    def configure_then_act(**arguments: Any) -> Any:
        _configure(**click.get_current_context().meta.get(__name__, {}))
        return action(**arguments)

    command.callback = configure_then_act
    return options(command)


def _remember(context: click.Context, parameter: click.Parameter, value: str | None) -> None:
    if value is not None:
        context.meta.setdefault(__name__, {})[parameter.name] = value


def _configure(log_level: str | None = None, log_config: str | None = None) -> None:
    logging.basicConfig(format="%(levelname)s: %(message)s")
    if log_config is not None:
        _configure_from(log_config)
    if log_level is not None:
        logging.getLogger().setLevel(log_level.upper())


def _configure_from(name: str) -> None:
    settings = load_plain(LocalFiles().read(name), name)
    try:
        # By default, dictConfig silences the loggers of modules that are already imported.
        dictConfig({"disable_existing_loggers": False} | settings)
    except (ValueError, TypeError, AttributeError, ImportError) as error:
        cause = f"{error}: {error.__cause__}" if error.__cause__ else f"{error}"
        raise InputError(f"not a logging configuration: {cause}", Location(name)) from None
