"""The command line in a forked child, under a cap on memory and CPU time."""

import logging
import os
import pkgutil
import resource
import signal
import sys
import tempfile
import time
import traceback
from contextlib import chdir, contextmanager, suppress
from functools import cache
from importlib import import_module
from multiprocessing import Pipe
from pathlib import Path

from msgspec import Struct

from support.commands import call
from yarnsim import formats
from yarnsim.cli.main import main


class Case(Struct, frozen=True):
    label: str
    files: dict[str, bytes]
    arguments: tuple[str, ...]
    must_refuse: bool = False


class Outcome(Struct, frozen=True):
    status: int  # below 0: the signal that ended it
    output: str
    errors: str
    seconds: float


def run_capped(case, seconds):
    _import_once()
    with _folder_of(case) as folder:
        if (child := os.fork()) == 0:
            try:
                os.chdir(folder)
                resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
                _cap_memory()
                _become_the_command(case.arguments)
            finally:
                os._exit(70)
        _, status, usage = os.wait4(child, 0)
        output, errors = ((folder / each).read_text(errors="replace") for each in (".output", ".errors"))
    return Outcome(os.waitstatus_to_exitcode(status), output, errors, usage.ru_utime + usage.ru_stime)


def run_each(cases, seconds=5):
    """For thousands of cases: one child runs them in turn, and another goes on after a case that ends it."""
    _import_once()
    outcomes = []
    while len(outcomes) < len(cases):
        reader, writer = Pipe(duplex=False)
        if (child := os.fork()) == 0:
            try:
                _cap_memory()
                for case in cases[len(outcomes) :]:
                    signal.setitimer(signal.ITIMER_PROF, seconds)
                    writer.send(_run_here(case))
            finally:
                os._exit(70)
        writer.close()
        with reader, suppress(EOFError):
            while True:
                outcomes.append(reader.recv())
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if len(outcomes) < len(cases):
            outcomes.append(Outcome(status, "", "it ran out of time, or crashed the process", seconds))
    return outcomes


def _run_here(case):
    with _folder_of(case) as folder, chdir(folder):
        started = time.process_time()
        try:
            result = call(*case.arguments)
        except Exception:
            return Outcome(70, "", traceback.format_exc(), time.process_time() - started)
        return Outcome(result.exit_code, result.stdout, result.stderr, time.process_time() - started)


@contextmanager
def _folder_of(case):
    with tempfile.TemporaryDirectory() as name:
        for file, content in case.files.items():
            Path(name, file).write_bytes(content)
        yield Path(name)


def _cap_memory():
    """To 2 GiB more than the process that was forked has."""
    most = 2**31 + int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (most, most))


@cache
def _import_once():
    """Or every child would."""
    from yarnsim.formats.yaml_inputs import WorkloadFile
    from yarnsim.formats.yaml_reader import read_yaml

    readers = (module.name for module in pkgutil.walk_packages(formats.__path__, "yarnsim.formats."))
    for name in (*readers, "yarnsim.cli.run", "yarnsim.cli.text.summary", "difflib", "statistics"):
        import_module(name)
    read_yaml(b"{}", "", WorkloadFile)


def _become_the_command(arguments):
    logging.root.handlers.clear()  # pytest's
    sys.stdout = Path(".output").open("w")  # noqa: SIM115
    sys.stderr = Path(".errors").open("w", errors="backslashreplace")  # noqa: SIM115
    sys.argv = ["yarnsim", *arguments]
    try:
        main()
    except SystemExit as ending:
        _flush()
        os._exit(ending.code or 0)
    except BaseException:
        traceback.print_exc()
        _flush()


def _flush():
    for stream in (sys.stdout, sys.stderr):
        with suppress(ValueError):
            stream.flush()
