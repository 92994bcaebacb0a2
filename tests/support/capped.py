"""The command line in a forked child, under a cap on memory and CPU time."""

import logging
import os
import pkgutil
import resource
import sys
import tempfile
import traceback
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

from msgspec import Struct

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


def run_capped(case, seconds=5, memory=2**31):
    _import_once()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, content in case.files.items():
            (folder / file).write_bytes(content)
        if (child := os.fork()) == 0:
            try:
                os.chdir(folder)
                resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
                memory += int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()  # the parent's
                resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
                _become_the_command(case.arguments)
            finally:
                os._exit(70)
        _, status, usage = os.wait4(child, 0)
        output, errors = ((folder / each).read_text(errors="replace") for each in (".output", ".errors"))
    return Outcome(os.waitstatus_to_exitcode(status), output, errors, usage.ru_utime + usage.ru_stime)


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
