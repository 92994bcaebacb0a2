"""What a planner expects from now on: of the nodes, given their containers, and of a task on each node."""

from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import Amounts, add, clone
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.planning.timeline import Timeline
from yarnsim.simulation.planning.workflow import Workflow
from yarnsim.simulation.stages import StageRun
from yarnsim.simulation.tasks.reading import Reading
from yarnsim.simulation.tasks.task import Task


@final
class Forecast:
    def __init__(self, workflow: Workflow) -> None:
        self._master = workflow.master
        self._needs = workflow.needs
        self._sizes: dict[tuple[int, ...], Amounts] = {}
        scheduler = workflow.master.scheduler
        self.timelines = [_timeline(node, scheduler.now) for node in scheduler.nodes.values() if not node.is_draining]

    def size_of(self, stage: StageRun) -> Amounts:
        """Equal sizes are the same object, which lets a timeline remember where they fit."""
        size = self._master.size_of(stage)
        return self._sizes.setdefault(tuple([size[kind] for kind in range(len(size))]), size)

    def duration(self, task: Task, node: Node) -> i64:
        """With the time to fetch those of its datasets that exist already."""
        needs = self._needs[task.stage.position]
        time = needs.runtime(task, node)
        if task.block is not None or needs.reads_datasets:
            time += Reading(self._master.store, task, node).time
        return time

    def may_retry_on(self, task: Task, node: Node) -> bool:
        if task.failures == 0:
            return True
        if task.pin is not None and self._master.may_run_on(task, task.pin):
            return node is task.pin
        return self._master.may_run_on(task, node)


def lasting_room(node: Node) -> Amounts:
    """A container whose end is not known, such as a master's, is taken to stay."""
    room = clone(node.capacity)
    for container in node.running():
        if container.end == UNLIMITED:
            add(room, container.size.amounts, -1)
    return room


def _timeline(node: Node, now: i64) -> Timeline:
    timeline = Timeline(node, lasting_room(node))
    for container in node.running():
        if now < container.end < UNLIMITED:
            timeline.book(container.size.amounts, now, container.end)
    return timeline
