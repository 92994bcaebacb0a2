"""Runs that fail, and what follows: COMPSs's retries and its four `on_failure` modes."""

from typing import final

from mypy_extensions import i64

from yarnsim.model.failures import Failure, Retries
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.tasks.guide import Guide
from yarnsim.simulation.tasks.task import Task


@final
class Failures(Guide):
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
        """A run that is preempted or lost draws the same again, so that every configuration meets the same faults."""
        if (failure.on_nodes and node.name not in failure.on_nodes) or (
            failure.tasks and task.index not in failure.tasks
        ):
            return False
        if failure.times is not None and task.failures >= failure.times:
            return False
        key = ("failure", self.master.app.name, task.stage.position, task.index, task.failures)
        return failure.probability >= 1.0 or self.master.store.chances(1, *key)[0] < failure.probability
