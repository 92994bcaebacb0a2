"""Runs that fail, and what follows: COMPSs's retries and its four `on_failure` modes."""

from typing import final

from mypy_extensions import i64

from yarnsim.model.failures import Failure, Retries
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.stages import StageRun
from yarnsim.simulation.tasks.guide import Guide
from yarnsim.simulation.tasks.master import TaskMaster
from yarnsim.simulation.tasks.task import Task


@final
class _Conditions:
    """A stage's `fail`, in a form that is quick to look things up in."""

    def __init__(self, failure: Failure) -> None:
        self.nodes = set(failure.on_nodes)
        self.tasks = set(failure.tasks)
        self.first_chances: list[float] = []  # by task, drawn all at once


@final
class Failures(Guide):
    def __init__(self, master: TaskMaster) -> None:
        super().__init__(master)
        self._conditions: dict[StageRun, _Conditions] = {}

    def run_time(self, task: Task, node: Node, time: i64) -> i64:
        failure = task.stage.spec.fail
        if failure is None or not self._fails(failure, task, node):
            return time
        task.will_fail = True
        return round(float(time) * failure.after)

    def task_failed(self, task: Task) -> None:
        master, node, mode = self.master, task.node, task.stage.spec.on_failure
        assert node is not None
        task.failures += 1
        master.ledger.failed_runs += 1
        master.note("run_failed", task.describe() | {"node": node.name, "failures": task.failures})
        retries = master.job.step.retries or Retries()
        if mode == "retry" and task.failures < retries.per_node * retries.placements:
            if task.failures % retries.per_node == 0:
                task.pin, task.failed_on = None, tuple(sorted({*task.failed_on, node.name}))
            else:
                task.pin = node
            master.offer(task)
        elif mode == "ignore":
            master.end(task, "ignored")
        elif mode == "cancel_successors":
            master.cancel_successors(task.stage)
            master.end(task, "failed")
        else:
            times = "" if task.failures == 1 else f" {task.failures} times"
            master.abort(task, f"a task of stage {task.stage.label()} failed{times}")

    def _fails(self, failure: Failure, task: Task, node: Node) -> bool:
        conditions = self._conditions.get(task.stage)
        if conditions is None:
            conditions = self._conditions[task.stage] = _Conditions(failure)
        if (conditions.nodes and node.name not in conditions.nodes) or (
            conditions.tasks and task.index not in conditions.tasks
        ):
            return False
        if failure.times is not None and task.failures >= failure.times:
            return False
        return failure.probability >= 1.0 or self._chance(conditions, task) < failure.probability

    def _chance(self, conditions: _Conditions, task: Task) -> float:
        """A run that is preempted or lost draws the same again, so that every configuration meets the same faults."""
        store, app, stage = self.master.store, self.master.app.name, task.stage
        if task.failures > 0:
            return store.chances(1, "failure", app, stage.position, task.index, task.failures)[0]
        if not conditions.first_chances:
            conditions.first_chances = store.chances(stage.count, "failure", app, stage.position)
        return conditions.first_chances[task.index]
