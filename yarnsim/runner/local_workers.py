"""Runs on this machine's cores, each in a process of its own."""

import os
import signal
from collections.abc import Generator, Mapping
from functools import partial
from itertools import islice
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import cast

from msgspec import msgpack

from yarnsim.analysis.outcome import measure
from yarnsim.model.errors import InputError
from yarnsim.model.scenario import Scenario
from yarnsim.runner.processes import start_child


class LocalWorkers:
    """A forked child already has its scenario, and ends without taking the simulation apart."""

    def __init__(self, count: int | None = None) -> None:
        self._count = count or os.process_cpu_count() or 1

    def measure(self, scenarios: Mapping[str, Scenario]) -> Generator[tuple[str, bytes]]:
        """Each key with its encoded outcome, as they finish."""
        waiting = iter(scenarios.items())
        running: dict[Connection, tuple[str, BaseProcess]] = {}
        try:
            while True:
                for key, scenario in islice(waiting, min(self._count, len(scenarios)) - len(running)):
                    reader, writer = Pipe(duplex=False)
                    with writer:
                        running[reader] = key, start_child(partial(_work, scenario, reader, writer), "yarnsim run")
                if not running:
                    return
                for reader in cast("list[Connection]", wait(running)):
                    key, child = running[reader]
                    answer = _receive(reader, child)
                    del running[reader]
                    yield key, answer
        finally:
            for reader, (_, child) in running.items():
                child.kill()
                child.join()
                reader.close()

    def close(self) -> None:
        """No process outlives its run."""


def _work(scenario: Scenario, reader: Connection, writer: Connection) -> None:
    reader.close()
    try:
        writer.send(msgpack.encode(measure(scenario)))
    except InputError as error:
        writer.send(error)


def _receive(reader: Connection, child: BaseProcess) -> bytes:
    try:
        answer: bytes | InputError = reader.recv()
    except EOFError, OSError:
        child.join()
        if child.exitcode == -signal.SIGKILL:
            raise InputError("a run was killed, perhaps for lack of memory: try fewer at once, with --jobs") from None
        raise RuntimeError(f"a run's process ended with the status {child.exitcode}") from None
    child.join()
    reader.close()
    if isinstance(answer, InputError):
        raise answer
    return answer
