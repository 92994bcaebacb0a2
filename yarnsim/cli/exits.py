"""How a command ends."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final, NoReturn

import click
from click.exceptions import Exit

from yarnsim.model.errors import InputError

EXIT_UNMET: Final = 1  # an expectation or a goal
EXIT_BAD_INPUT: Final = 2  # also what the system refuses, such as more of a full disk
# A shell reports a process that a signal ends by this plus the signal's number.
_EXIT_SIGNALLED: Final = 128

# The context's object when the command is the whole program, and not called from another.
OWNS_PROCESS: Final = sentinel("OWNS_PROCESS")


@contextmanager
def owning_the_process() -> Iterator[None]:
    """`kill` and a closed terminal then unwind a command as Ctrl-C does, so that it removes its unfinished files."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _unwind)
    # A stream that was closed from the start, as by `2>&-`, is None.
    sys.stdout, sys.stderr = (stream or open(os.devnull, "w") for stream in (sys.stdout, sys.stderr))  # noqa: PTH123, SIM115
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # while Python shuts down, it would print a traceback
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # or the interpreter would try once more, and complain
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def interruptible() -> Iterator[None]:
    """Compiled code never looks for signals, so let them end the process. For work that leaves nothing to clean up."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    ours = {number: handler for number, handler in handlers.items() if handler in (signal.default_int_handler, _unwind)}
    for number in ours:
        signal.signal(number, signal.SIG_DFL)
    try:
        yield
    finally:
        for number, handler in ours.items():
            signal.signal(number, handler)


@contextmanager
def without_tracebacks() -> Iterator[None]:
    """Turns what is no fault of the program into an exit status, with a line of explanation if that helps."""
    try:
        yield
    except KeyboardInterrupt:
        raise Exit(_EXIT_SIGNALLED + signal.SIGINT) from None
    except BrokenPipeError:
        raise Exit(_EXIT_SIGNALLED + signal.SIGPIPE) from None
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    except MemoryError:
        _fail("there is not enough memory for this")


def exit_at_once(status: int) -> NoReturn:
    """Spares the time of taking a simulation apart, object by object. Only the output and the logs are flushed."""
    context = click.get_current_context()
    if context.obj is not OWNS_PROCESS:
        context.exit(status)
    sys.stdout.flush()
    logging.shutdown()
    os._exit(status)


def _fail(cause: str) -> NoReturn:
    with suppress(OSError):
        click.echo(f"Error: {cause}", err=True)
    raise Exit(EXIT_BAD_INPUT)


def _unwind(number: int, _frame: object) -> NoReturn:
    sys.exit(_EXIT_SIGNALLED + number)
