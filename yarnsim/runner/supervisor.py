"""Gives each waiting run and task a process, and records how that process ends."""

import logging
import os
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Final, NamedTuple

from sqlalchemy.exc import DBAPIError

from yarnsim.model.errors import InputError
from yarnsim.model.limits import (
    MAX_CONCURRENT_RUNS,
    MAX_CONCURRENT_STUDIES,
    MAX_CONCURRENT_TASKS,
    MAX_RUN_SECONDS,
    MAX_TASK_SECONDS,
)
from yarnsim.runner.performance import Performance
from yarnsim.runner.processes import confine, describe_exit, describe_failure, start_child
from yarnsim.runner.tasks import perform, refuse
from yarnsim.store.claims import Claim, ClaimLost
from yarnsim.store.database import NotFound, cause_of
from yarnsim.store.store import Store
from yarnsim.store.tasks import QUESTIONS, STUDIES, Kind

POLL_SECONDS: Final = 0.025
_RENEW_SECONDS: Final = 1.0

log: Final = logging.getLogger(__name__)


class _Lane(NamedTuple):
    """Tasks that share limits, so that long studies cannot keep quick questions waiting."""

    kinds: tuple[Kind, ...]
    most: int
    cpu_seconds: int
    processes: dict[str, BaseProcess]


class Supervisor:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._runs: dict[Claim, BaseProcess] = {}
        self._lanes = (
            _Lane(QUESTIONS, MAX_CONCURRENT_TASKS, MAX_TASK_SECONDS, {}),
            _Lane(STUDIES, MAX_CONCURRENT_STUDIES, MAX_RUN_SECONDS, {}),
        )
        self._renewal_due = 0.0
        self._trouble = ""

    def tick(self) -> None:
        """To be called every POLL_SECONDS. While the database is away it keeps trying."""
        try:
            self._collect_ended()
            if time.monotonic() >= self._renewal_due:
                self._renew()
            if self._store.has_waiting_work():
                self._start_waiting()
        except DBAPIError as error:
            if cause_of(error) != self._trouble:
                log.error("the database does not answer: %s", cause_of(error))
            self._trouble = cause_of(error)
        else:
            self._trouble = ""

    def stop(self) -> None:
        """Ends every process. The runs carry on when a supervisor starts again."""
        for process in (*self._runs.values(), *self._tasks().values()):
            process.kill()
            process.join()
        try:
            for claim in self._runs:
                self._store.claims.release(claim)
            for key in self._tasks():
                self._store.tasks.release(key)
        except DBAPIError as error:
            log.error("the runs resume once their leases run out, as the database does not answer: %s", cause_of(error))

    def _tasks(self) -> dict[str, BaseProcess]:
        return {key: process for lane in self._lanes for key, process in lane.processes.items()}

    def _collect_ended(self) -> None:
        """Only a process that died without a word still holds its claim, so the others are not affected."""
        for claim, process in list(self._runs.items()):
            if (code := process.exitcode) is not None:
                record = self._store.claims.fail if code == -signal.SIGXCPU else self._store.claims.note_crash
                record(claim, describe_exit(code, MAX_RUN_SECONDS))
                self._runs.pop(claim).close()
        for lane in self._lanes:
            for key, process in list(lane.processes.items()):
                if (code := process.exitcode) is not None:
                    cause = describe_exit(code, lane.cpu_seconds)
                    if code == -signal.SIGXCPU:
                        refuse(self._store, key, InputError(cause))
                    else:
                        self._store.tasks.finish(key, "failed", cause)
                    lane.processes.pop(key).close()

    def _renew(self) -> None:
        for claim in self._runs.keys() - self._store.claims.renew(list(self._runs)):
            self._runs[claim].kill()
        tasks = self._tasks()
        for key in tasks.keys() - self._store.tasks.renew(list(tasks)):
            tasks[key].kill()
        self._store.claims.recover_abandoned()
        self._store.tasks.tidy()
        self._renewal_due = time.monotonic() + _RENEW_SECONDS

    def _start_waiting(self) -> None:
        for kinds, most, cpu_seconds, processes in self._lanes:
            while len(processes) < most and (key := self._store.tasks.take_next(kinds, list(processes))):
                processes[key] = self._fork(partial(perform, self._store, key, cpu_seconds), f"task {key}")
        while len(self._runs) < MAX_CONCURRENT_RUNS and (claim := self._store.claims.take_next()):
            self._runs[claim] = self._fork(partial(_perform_run, self._store, claim), f"run {claim.run_id}")

    def _fork(self, work: Callable[[], None], name: str) -> BaseProcess:
        self._store.disconnect()
        return start_child(partial(_until_the_database_fails, work, name), name)


def _until_the_database_fails(work: Callable[[], None], name: str) -> None:
    """The supervisor records that, once it can."""
    try:
        work()
    except DBAPIError as error:
        log.error("%s cannot use the database: %s", name, cause_of(error))
        sys.exit(os.EX_IOERR)


def _perform_run(store: Store, claim: Claim) -> None:
    confine(MAX_RUN_SECONDS)
    try:
        Performance(store, claim).play()
    except ClaimLost, NotFound:
        log.debug("run %d is no longer this process's to play", claim.run_id)
    except DBAPIError:
        raise
    except InputError as error:
        store.claims.fail(claim, str(error))
    except Exception as error:
        log.exception("run %d crashed", claim.run_id)
        store.claims.fail(claim, describe_failure(error))
