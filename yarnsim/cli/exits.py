"""How a command ends."""

import logging
import os
import sys
from typing import Final, NoReturn

import click

EXIT_UNMET: Final = 1  # an expectation or a goal
EXIT_BAD_INPUT: Final = 2
# What a shell reports for a process that these signals end.
EXIT_INTERRUPTED: Final = 130
EXIT_PIPE_CLOSED: Final = 141

# The context's object when the command is the whole program, and not called from another.
OWNS_PROCESS: Final = object()


def exit_at_once(status: int) -> NoReturn:
    """Spares the time of taking a simulation apart, object by object. Only the output and the logs are flushed."""
    context = click.get_current_context()
    if context.obj is not OWNS_PROCESS:
        context.exit(status)
    sys.stdout.flush()
    sys.stderr.flush()
    logging.shutdown()
    os._exit(status)
