"""The master that runs a DAG of stages, a container per task."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.model.jobs import Stage, predecessors
from yarnsim.scheduler.amounts import from_names
from yarnsim.scheduler.entities import App, Container
from yarnsim.simulation.master import Master, ResourceManager


@final
class StageRun:
    def __init__(self, position: i64, stage: Stage, names: tuple[str, ...]) -> None:
        self.position = position
        self.amounts = from_names(names, stage.resources)
        self.priority: i64 = stage.priority
        self.count: i64 = stage.count
        duration = stage.duration
        self.durations = vec[i64]([duration] if isinstance(duration, int) else duration)
        self.successors: list[StageRun] = []
        self.unfinished_predecessors: i64 = 0
        self.lane: i64 = -1
        self.next_task: i64 = 0
        self.lost_tasks: list[int] = []
        self.unfinished = self.count

    def waiting(self) -> i64:
        return self.count - self.next_task + len(self.lost_tasks)

    def duration_of(self, task: i64) -> i64:
        return self.durations[min(task, len(self.durations) - 1)]

    def total_duration(self) -> float:
        total = 0.0
        for duration in self.durations:
            total += float(duration)
        return total * float(self.count) / float(len(self.durations))


@final
class StagedMaster(Master):
    def __init__(self, manager: ResourceManager, app: App, stages: tuple[Stage, ...], names: tuple[str, ...]) -> None:
        super().__init__(manager, app)
        self.stages = [StageRun(position, stage, names) for position, stage in enumerate(stages)]
        self._unfinished: i64 = len(stages)
        self._latest: i64 = 0
        self._lanes: i64 = 0
        self._free_lanes: list[int] = []
        for run, earlier in zip(self.stages, predecessors(stages), strict=True):
            run.unfinished_predecessors = len(earlier)
            for position in earlier:
                self.stages[position].successors.append(run)
        app.work = vec[float]([0.0] * len(names))
        for run in self.stages:
            for kind in range(len(run.amounts)):
                app.work[kind] += float(run.amounts[kind]) * run.total_duration()

    def begin(self) -> None:
        for run in self.stages:
            if run.unfinished_predecessors == 0:
                self._open(run)
        if self._unfinished == 0:
            self.manager.finish(self.app)

    def task_granted(self, container: Container) -> i64:
        run = self._stage_of(container)
        if run.lost_tasks:
            container.task = run.lost_tasks.pop()
        else:
            container.task = run.next_task
            run.next_task += 1
        return run.duration_of(container.task)

    def task_finished(self, container: Container) -> None:
        run = self._stage_of(container)
        run.unfinished -= 1
        if run.unfinished == 0:
            self._close(run)

    def task_lost(self, container: Container) -> None:
        run = self._stage_of(container)
        run.lost_tasks.append(container.task)
        self._ask(run)

    def _stage_of(self, container: Container) -> StageRun:
        """What a script asks for on the app's behalf counts towards the stage that opened last."""
        position = container.request.tag
        if position < 0 or self.stages[position].unfinished <= 0:
            position = self._latest
        return self.stages[position]

    def _open(self, run: StageRun) -> None:
        # Stages that run side by side need keys of their own. A chain always reuses the first, as the oracle does.
        if self._free_lanes:
            run.lane = self._free_lanes.pop()
        else:
            run.lane = self._lanes
            self._lanes += 1
        self._latest = run.position
        self._ask(run)

    def _close(self, run: StageRun) -> None:
        self._free_lanes.append(run.lane)
        self._unfinished -= 1
        for successor in run.successors:
            successor.unfinished_predecessors -= 1
            if successor.unfinished_predecessors == 0:
                self._open(successor)
        if self._unfinished == 0:
            self.manager.finish(self.app)

    def _ask(self, run: StageRun) -> None:
        request = self.manager.ask(self.app, run.priority, run.lane, run.amounts, run.waiting(), {}, True)
        if request is not None:
            request.tag = run.position
