"""Child processes that stay within limits and never outlive their parent."""

import ctypes
import gc
import multiprocessing
import os
import resource
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Final

from yarnsim.model.limits import MAX_PROCESS_BYTES

STOP_SIGNALS: Final = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_PR_SET_PDEATHSIG: Final = 1  # see prctl(2)
_NICENESS: Final = 5  # pages go before runs


def start_child(work: Callable[[], object], name: str) -> BaseProcess:
    """Forks, so that the child starts in milliseconds. The parent must have no threads and no open connections."""
    parent = os.getpid()

    def main() -> None:
        die_with(parent)
        for number in STOP_SIGNALS:  # a terminal signals the whole family, and the parent ends it in good order
            signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        gc.freeze()  # the parent's objects are not garbage, and looking at them would copy their pages
        work()

    process = multiprocessing.get_context("fork").Process(target=main, name=name, daemon=True)
    held_before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)  # until the child has its own handlers
    try:
        process.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, held_before)
    return process


def die_with(parent: int) -> None:
    """The kernel sees to it, since compiled code would not notice. Elsewhere an orphan finishes its work."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if os.getppid() != parent:
        signal.raise_signal(signal.SIGKILL)


def confine(cpu_seconds: int) -> None:
    """Past its time this process gets SIGXCPU, and past its memory a MemoryError."""
    os.nice(_NICENESS)
    for kind, limit in (
        (resource.RLIMIT_CPU, cpu_seconds),
        (resource.RLIMIT_AS, MAX_PROCESS_BYTES),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # the system's own limit is already lower
            resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))


def describe_failure(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return f"it needed more than {MAX_PROCESS_BYTES // 2**30} GiB of memory, the limit on this server"
    return f"yarnsim crashed with {type(error).__name__}: {error}"


def describe_exit(code: int, cpu_seconds: int) -> str:
    if code == -signal.SIGXCPU:
        return f"it took more than {cpu_seconds} s of CPU time, the limit on this server"
    if code == os.EX_IOERR:
        return "the database was away or full"
    return f"its process was killed by {signal.Signals(-code).name}" if code < 0 else f"its process ended with {code}"
