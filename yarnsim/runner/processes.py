"""Child processes that stay within limits and never outlive their parent."""

import gc
import multiprocessing
import os
import resource
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Final

from yarnsim.model.limits import MAX_PROCESS_BYTES

_WATCH_SECONDS: Final = 0.5
_NICENESS: Final = 5  # pages go before runs


def start_child(work: Callable[[], object], name: str) -> BaseProcess:
    """Forks, so that the child starts in milliseconds. The parent must have no threads and no open connections."""
    parent = os.getpid()

    def stop_if_orphaned(*_: object) -> None:
        if os.getppid() != parent:
            os.kill(os.getpid(), signal.SIGTERM)

    def main() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent ends its children in good order
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, stop_if_orphaned)
        signal.setitimer(signal.ITIMER_REAL, _WATCH_SECONDS, _WATCH_SECONDS)
        gc.freeze()  # the parent's objects are not garbage, and looking at them would copy their pages
        work()

    process = multiprocessing.get_context("fork").Process(target=main, name=name)
    process.start()
    return process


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
    return f"its process was killed by {signal.Signals(-code).name}" if code < 0 else f"its process ended with {code}"
