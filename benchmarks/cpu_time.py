"""CPU time, which others' work on the machine disturbs far less than it does the wall clock."""

import resource
import time
from collections.abc import Callable


def cpu_seconds() -> float:
    """Of this process and of its children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def least_time(action: Callable[[], object], enough_s: float = float("inf")) -> float:
    """Of three tries, or of as many as it takes to spend `enough_s`."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < enough_s:
        started = cpu_seconds()
        action()
        times.append(cpu_seconds() - started)
    return min(times)
