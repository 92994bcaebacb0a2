"""A long-running service: each stage is a component, whose instances are kept up until their lifetimes end."""

from functools import partial
from typing import final

from mypy_extensions import i64

from yarnsim.scheduler.entities import Node
from yarnsim.simulation.tasks.guide import Guide
from yarnsim.simulation.tasks.master import TaskMaster
from yarnsim.simulation.tasks.task import RUNNING, Task


@final
class Service(Guide):
    def __init__(self, master: TaskMaster) -> None:
        super().__init__(master)
        self._up = [0] * len(master.stages)

    def holds(self, task: Task) -> bool:
        now, end = self.master.scheduler.now, self._end_of(task)
        self.master.wake_at(max(end, now), partial(self._expire, task))
        return end <= now

    def run_time(self, task: Task, node: Node, time: i64) -> i64:
        master = self.master
        return max(self._end_of(task) - master.scheduler.now - master.manager.launch_delay(master.app), 0)

    def task_started(self, task: Task) -> None:
        """A component waits for those before it to be up, not to end."""
        stage = task.stage
        self._up[stage.position] += 1
        if self._up[stage.position] == stage.unfinished:
            self.master.soon(partial(self.master.release_successors, stage))

    def task_stopped(self, task: Task) -> None:
        self._up[task.stage.position] -= 1

    def _end_of(self, task: Task) -> i64:
        return self.master.job.submitted + task.stage.duration_of(task.index)

    def _expire(self, task: Task) -> None:
        if task.state != RUNNING:
            self.master.end(task, "cancelled")
