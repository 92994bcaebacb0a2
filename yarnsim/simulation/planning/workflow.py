"""Runtimes that depend on the node, and the wait for data from earlier stages. Both hold with or without a plan."""

from typing import final

from mypy_extensions import i64

from yarnsim.model.jobs import Stage
from yarnsim.model.places import SAME_NODE
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.planning.edges import Edge, Output, arrival
from yarnsim.simulation.stages import StageRun, time_on
from yarnsim.simulation.tasks.guide import Guide
from yarnsim.simulation.tasks.master import TaskMaster
from yarnsim.simulation.tasks.task import Task


@final
class Needs:
    """What one stage asks of its nodes and of the stages before it."""

    def __init__(self, stage: Stage, positions: dict[str | None, int]) -> None:
        self.edges = [Edge(positions[name], size) for name, size in stage.receives.items() if size > 0]
        self.reads_datasets = len(stage.inputs) > 0
        self._durations: dict[str, int] | None = stage.duration_on or None
        self._hosts: set[str] | None = set(stage.runs_on) if stage.runs_on else None

    def allows(self, node: Node) -> bool:
        hosts = self._hosts
        return hosts is None or node.name in hosts or node.node_class in hosts

    def runtime(self, task: Task, node: Node) -> i64:
        durations = self._durations
        if durations is not None:
            listed = durations.get(node.name)
            if listed is None:
                listed = durations.get(node.node_class or "")
            if listed is not None:
                return listed
        return time_on(node, task.stage.duration_of(task.index))


@final
class Workflow(Guide):
    def __init__(self, master: TaskMaster) -> None:
        super().__init__(master)
        positions: dict[str | None, int] = {stage.spec.name: stage.position for stage in master.stages}
        self.needs = [Needs(stage.spec, positions) for stage in master.stages]
        self.outputs = [Output(stage.count) for stage in master.stages]
        self.planned_since: dict[Task, int] = {}  # when each was given the node that it is planned for

    def restricts(self, stage: StageRun) -> bool:
        return bool(stage.spec.runs_on)

    def permits(self, stage: StageRun, node: Node) -> bool:
        return self.needs[stage.position].allows(node)

    def run_time(self, task: Task, node: Node, time: i64) -> i64:
        needs, now = self.needs[task.stage.position], self.master.scheduler.now
        for edge in needs.edges:
            sizes = edge.bytes_by_distance(self.outputs[edge.source], node)
            self.master.ledger.bytes_moved += sum(sizes) - sizes[SAME_NODE]
        return max(self.data_arrival(task, node, task.granted) - now, 0) + needs.runtime(task, node)

    def data_arrival(self, task: Task, node: Node, granted: i64) -> i64:
        """Only a plan lets data set out before the task has its container."""
        since: i64 = self.planned_since.get(task, granted) if node is task.planned else granted
        return arrival(self.master.store.network, self.needs[task.stage.position].edges, self.outputs, node, since)

    def task_ended(self, task: Task) -> None:
        output = self.outputs[task.stage.position]
        output.end = self.master.scheduler.now
        if task.outcome == "succeeded" and task.node is not None:
            output.add(task.node, output.end)
