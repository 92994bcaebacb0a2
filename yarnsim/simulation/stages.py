"""A job's DAG of stages, and the master that runs it with a container per task, counting tasks and no more."""

from functools import partial
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.model.jobs import Stage, predecessors
from yarnsim.model.limits import MAX_TIME
from yarnsim.model.values import WATTS
from yarnsim.scheduler.amounts import from_names
from yarnsim.scheduler.entities import App, Container, Node
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.state import Scheduler
from yarnsim.simulation.job import NEVER
from yarnsim.simulation.master import Master, ResourceManager

# What `progress` lists for each stage, in this order.
STARTED: Final = 0
ENDED: Final = 1
DONE: Final = 2
CANCELLED: Final = 3
RUNNING: Final = 4
PROGRESS_FIELDS: Final = 5


def tasks_done(progress: vec[i64]) -> int:
    return sum([progress[index] for index in range(DONE, len(progress), PROGRESS_FIELDS)])


def time_on(node: Node, duration: i64) -> i64:
    return duration if node.speed == 1.0 else round(min(float(duration) / node.speed, float(MAX_TIME)))


def stage_label(stage: Stage, position: int) -> str:
    return stage.name or str(position + 1)


@final
class StageRun:
    def __init__(self, position: i64, stage: Stage, names: tuple[str, ...]) -> None:
        self.next_task: i64 = 0
        self.lost: i64 = 0  # the length of `_lost_tasks`
        self.count: i64 = stage.count
        self.unfinished = self.count
        duration = stage.duration
        self.longest: i64 = duration if isinstance(duration, int) else max(duration, default=0)
        self.durations = vec[i64]() if isinstance(duration, int) else vec[i64](duration)
        self.mean = float(duration) if isinstance(duration, int) else sum(duration) / max(len(duration), 1)
        self.started: i64 = NEVER
        self.ended: i64 = NEVER
        self.cancelled: i64 = 0
        self.position = position
        self.spec = stage
        self.amounts = from_names(names, stage.resources)
        if stage.watts is not None and WATTS in names:
            self.amounts[names.index(WATTS)] = min([stage.watts, *stage.watts_by_class.values()])
        self.priority: i64 = stage.priority
        self.successors: list[StageRun] = []
        self.unfinished_predecessors: i64 = 0
        self.has_released_successors = False
        self.lane: i64 = -1
        self._lost_tasks: list[int] = []

    def label(self) -> str:
        return stage_label(self.spec, self.position)

    def duration_of(self, task: i64) -> i64:
        listed = len(self.durations)
        return self.longest if listed == 0 else self.durations[min(task, listed - 1)]

    def waiting(self) -> i64:
        return self.count - self.next_task + self.lost

    def take_task(self, now: i64) -> i64:
        if self.lost > 0:
            self.lost -= 1
            return self._lost_tasks.pop()
        if self.next_task == 0:
            self.started = now
        self.next_task += 1
        return self.next_task - 1

    def put_back(self, task: i64) -> None:
        self._lost_tasks.append(task)
        self.lost += 1


class DagMaster(Master):
    """Opens each stage once those before it have closed. A subclass runs the tasks."""

    def __init__(self, manager: ResourceManager, app: App, scheduler: Scheduler, stages: tuple[Stage, ...]) -> None:
        super().__init__(manager, app)
        self.tracks_work = False
        self.scheduler = scheduler
        names = scheduler.resource_types
        self.stages = [StageRun(position, stage, names) for position, stage in enumerate(stages)]
        self._unclosed: i64 = len(stages)
        for run, earlier in zip(self.stages, predecessors(stages), strict=True):
            run.unfinished_predecessors = len(earlier)
            for position in earlier:
                self.stages[position].successors.append(run)
        app.work = self._unfinished_work()

    def open(self, run: StageRun) -> None:
        """The stage's tasks can run."""
        raise NotImplementedError

    def wake_for(self, run: StageRun) -> None:
        """The stage's delay is over."""
        if run.count == 0:
            self.close(run)
        else:
            self.open(run)

    def begin(self) -> None:
        for run in self.stages:
            if run.unfinished_predecessors == 0:
                self._open_in_time(run)
        if self._unclosed == 0:
            self.manager.finish(self.app)

    def count_off(self, run: StageRun) -> None:
        """One of its tasks has ended for good."""
        run.unfinished -= 1
        if self.tracks_work:
            work = self.app.remaining_work
            for kind in range(len(work)):
                work[kind] = max(work[kind] - float(run.amounts[kind]) * run.mean, 0.0)

    def close(self, run: StageRun) -> None:
        if run.ended != NEVER:
            return
        run.ended = self.scheduler.now
        self._unclosed -= 1
        self.release_successors(run)
        if self._unclosed == 0:
            self.manager.finish(self.app)

    def release_successors(self, run: StageRun) -> None:
        if run.has_released_successors:
            return
        run.has_released_successors = True
        for successor in run.successors:
            successor.unfinished_predecessors -= 1
            if successor.unfinished_predecessors == 0:
                self._open_in_time(successor)

    def running_in(self, run: StageRun) -> i64:
        return max(run.unfinished - run.waiting(), 0)

    def track_work(self) -> None:
        if not self.tracks_work:
            self.tracks_work = True
            self.app.remaining_work = self._unfinished_work()

    def progress(self) -> vec[i64]:
        numbers = vec[i64]([0] * (PROGRESS_FIELDS * len(self.stages)))
        for run in self.stages:
            first = PROGRESS_FIELDS * run.position
            numbers[first + STARTED] = run.started
            numbers[first + ENDED] = run.ended
            numbers[first + DONE] = run.count - max(run.unfinished, 0) - run.cancelled
            numbers[first + CANCELLED] = run.cancelled
            numbers[first + RUNNING] = self.running_in(run)
        return numbers

    def _open_in_time(self, run: StageRun) -> None:
        delay: i64 = run.spec.delay
        if delay > 0:
            self.manager.wake_at(self.app, self.scheduler.now + delay, partial(self.wake_for, run))
        else:
            self.open(run)

    def _unfinished_work(self) -> vec[float]:
        work = vec[float]([0.0] * len(self.scheduler.resource_types))
        for run in self.stages:
            for kind in range(len(work)):
                work[kind] += float(run.amounts[kind]) * (run.mean * float(max(run.unfinished, 0)))
        return work


@final
class StagedMaster(DagMaster):
    def __init__(self, manager: ResourceManager, app: App, scheduler: Scheduler, stages: tuple[Stage, ...]) -> None:
        super().__init__(manager, app, scheduler, stages)
        self._latest: i64 = 0
        self._lanes: i64 = 0
        self._free_lanes: list[int] = []

    def open(self, run: StageRun) -> None:
        # Stages that run side by side need keys of their own. A chain always reuses the first, as the oracle does.
        if self._free_lanes:
            run.lane = self._free_lanes.pop()
        else:
            run.lane = self._lanes
            self._lanes += 1
        self._latest = run.position
        self._ask(run)

    def task_granted(self, container: Container) -> i64:
        run = self._stage_of(container.request)
        container.task = run.take_task(container.since)
        return time_on(container.node, run.duration_of(container.task))

    def task_finished(self, request: Request, task: i64) -> None:
        run = self._stage_of(request)
        self.count_off(run)
        if run.unfinished == 0:
            self._free_lanes.append(run.lane)
            self.close(run)

    def task_lost(self, request: Request, task: i64) -> None:
        run = self._stage_of(request)
        run.put_back(task)
        self._ask(run)

    def _stage_of(self, request: Request) -> StageRun:
        """What a script asks for on the app's behalf counts towards the stage that opened last."""
        run = request.owner
        return run if isinstance(run, StageRun) and run.unfinished > 0 else self.stages[self._latest]

    def _ask(self, run: StageRun) -> None:
        request = self.manager.ask(self.app, run.priority, run.lane, run.amounts, run.waiting(), {}, True)
        if request is not None:
            request.owner = run
            request.expected_duration = run.longest
