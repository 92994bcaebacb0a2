"""Spark's master: its containers are executors, each of which runs several tasks at a time."""

import math
from functools import partial
from typing import Final, final

from mypy_extensions import i64

from yarnsim.model.frameworks import Spark
from yarnsim.model.jobs import Stage
from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import Amounts, add, clone, fits, from_names
from yarnsim.scheduler.entities import App, Container
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.state import Scheduler
from yarnsim.simulation.job import NEVER
from yarnsim.simulation.master import ResourceManager
from yarnsim.simulation.stages import DagMaster, StageRun, time_on

_PRIORITY: Final = 1
_LANE: Final = 1  # a script's own asks have 0


@final
class _Executor:
    def __init__(self, container: Container, size: Amounts) -> None:
        self.container = container
        self.serial = container.serial
        self.free = clone(size)
        self.tasks: dict[tuple[int, int], None] = {}  # by the stage's position and the task's number
        self.is_up = False
        self.idle_since: i64 = NEVER


@final
class SparkMaster(DagMaster):
    """With dynamic allocation it follows Spark's ExecutorAllocationManager."""

    def __init__(
        self, manager: ResourceManager, app: App, scheduler: Scheduler, stages: tuple[Stage, ...], spark: Spark
    ) -> None:
        super().__init__(manager, app, scheduler, stages)
        self._spark = spark
        self._is_dynamic: bool = spark.dynamic
        self._least: i64 = spark.min_executors
        self._size = from_names(scheduler.resource_types, spark.executor)
        self._request: Request | None = None
        self._executors: dict[int, _Executor] = {}
        self._expired: dict[_Executor, None] = {}  # idle for long enough, but still within the target
        self._open: list[StageRun] = []
        self._target: i64 = spark.initial_executors()
        self._keeps_initial = True  # until a stage opens or an executor expires
        self._step: i64 = 1  # how many the next round adds
        self._next_round: i64 = NEVER

    def begin(self) -> None:
        super().begin()
        self._adjust()

    def open(self, run: StageRun) -> None:
        self._keeps_initial = False
        self._open.append(run)
        self._open.sort(key=_priority)
        self._dispatch(list(self._executors.values()))
        self._adjust()

    def task_granted(self, container: Container) -> i64:
        if container.request is self._request:
            container.task = container.serial
            executor = self._executors[container.serial] = _Executor(container, self._size)
            self._wake_in(self.manager.launch_delay(self.app), partial(self._executor_is_up, executor))
        return UNLIMITED

    def task_finished(self, request: Request, task: i64) -> None:
        """Only a script ends an executor, and that is a loss too."""
        self.task_lost(request, task)

    def task_lost(self, request: Request, task: i64) -> None:
        if request is not self._request or task not in self._executors:
            return
        executor = self._executors.pop(task)
        self._expired.pop(executor, None)
        for position, number in executor.tasks:
            self.stages[position].put_back(number)
        self._dispatch(list(self._executors.values()))
        self._adjust()

    # Tasks

    def _executor_is_up(self, executor: _Executor) -> None:
        executor.is_up = True
        self._dispatch([executor])
        self._note_if_idle(executor)
        self._adjust()

    def _dispatch(self, executors: list[_Executor]) -> None:
        """Deals the waiting tasks out, one to each executor in turn."""
        while executors:
            executors = [executor for executor in executors if self._launch_on(executor)]

    def _launch_on(self, executor: _Executor) -> bool:
        if not (executor.is_up and executor.container.is_alive):
            return False
        for run in self._open:
            if run.waiting() > 0 and fits(run.amounts, executor.free):
                task = run.take_task(self.scheduler.now)
                add(executor.free, run.amounts, -1)
                executor.tasks[run.position, task] = None
                executor.idle_since = NEVER
                self._expired.pop(executor, None)
                time = time_on(executor.container.node, run.duration_of(task))
                self._wake_in(time, partial(self._task_is_done, executor, run, task))
                return True
        return False

    def _task_is_done(self, executor: _Executor, run: StageRun, task: int) -> None:
        if not executor.container.is_alive:
            return
        del executor.tasks[run.position, task]
        add(executor.free, run.amounts, 1)
        self.count_off(run)
        if run.unfinished == 0:
            self._open.remove(run)
            self.close(run)
        self._dispatch([executor])
        self._note_if_idle(executor)
        self._adjust()

    # Executors

    def _adjust(self) -> None:
        if self.app.is_stopped:
            return
        if self._is_dynamic and not self._keeps_initial:
            self._follow_need()
        missing = max(self._target - len(self._executors), 0)
        request = self._request
        if request is not None and missing == 0 and request.count > 0:
            self.manager.withdraw(self.app, request)
        elif missing != (0 if request is None else request.count):
            self._request = self.manager.ask(self.app, _PRIORITY, _LANE, self._size, missing, {}, True)

    def _follow_need(self) -> None:
        needed = self._needed()
        if needed <= self._target:
            self._target, self._step = needed, 1
        if self._target == needed or not self._has_backlog():
            self._next_round, self._step = NEVER, 1
        elif self._next_round == NEVER:
            self._next_round = self.scheduler.now + self._spark.backlog_timeout
            self.manager.wake_at(self.app, self._next_round, self._add_executors)
        while self._expired and len(self._executors) > self._target:
            executor, _ = self._expired.popitem()
            del self._executors[executor.serial]
            self.manager.release(executor.container)

    def _add_executors(self) -> None:
        """Each round adds twice as many as the one before."""
        if self._next_round == self.scheduler.now:
            self._target = min(max(self._target, len(self._executors)) + self._step, self._needed())
            self._next_round, self._step = NEVER, 2 * self._step
            self._adjust()

    def _needed(self) -> i64:
        """Enough executors to run every task of the open stages at once, within the least and the most."""
        executors = 0.0
        for run in self._open:
            slots: i64 = UNLIMITED
            for kind in range(len(self._size)):
                if run.amounts[kind] > 0:
                    slots = min(slots, self._size[kind] // run.amounts[kind])
            executors += float(run.unfinished) / float(slots)
        most: i64 = self._spark.max_executors
        return min(max(math.ceil(executors * (1.0 - 1e-12)), self._least), most)

    def _has_backlog(self) -> bool:
        for run in self._open:
            if run.waiting() > 0:
                return True
        return False

    def _note_if_idle(self, executor: _Executor) -> None:
        if self._is_dynamic and not executor.tasks and executor.idle_since == NEVER:
            executor.idle_since = self.scheduler.now
            self._wake_in(self._spark.idle_timeout, partial(self._expire, executor, executor.idle_since))

    def _expire(self, executor: _Executor, idle_since: int) -> None:
        if executor.idle_since == idle_since and executor.serial in self._executors:
            self._expired[executor] = None
            self._keeps_initial = False
            self._adjust()

    def _wake_in(self, delay: i64, action: partial[None]) -> None:
        self.manager.wake_at(self.app, self.scheduler.now + delay, action)


def _priority(run: StageRun) -> int:
    return run.priority
