"""HEFT (Topcuoglu, Hariri and Wu, 2002): in order of rank, each task goes to the node where it would end first."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.model.limits import MAX_TIME, UNLIMITED
from yarnsim.model.places import REMOTE
from yarnsim.model.planning import Planner
from yarnsim.scheduler.amounts import Amounts, fits
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.planning.edges import arrival
from yarnsim.simulation.planning.forecast import Forecast
from yarnsim.simulation.planning.ranks import Vertex, by_downward_rank, by_upward_rank
from yarnsim.simulation.planning.timeline import Timeline, slots
from yarnsim.simulation.planning.workflow import Workflow
from yarnsim.simulation.stages import StageRun
from yarnsim.simulation.tasks.task import ENDED, RUNNING, Task

_FOR_EVER: Final = UNLIMITED // 2  # only the gap after a node's last task is so long


@final
class Booking:
    def __init__(self, task: Task, node: Node, start: i64, end: i64) -> None:
        self.task = task
        self.node = node
        self.start = start
        self.end = end


@final
class Heft:
    """Plans the tasks that neither run nor have ended, around all that the nodes run now."""

    def __init__(self, workflow: Workflow, planner: Planner, begun: i64) -> None:
        self.bookings: list[Booking] = []  # parents before their children
        self.unplaced: list[StageRun] = []  # for which no node has room. What follows them is left out too.
        self.is_whole = False
        self.end: i64 = workflow.master.scheduler.now
        self.forecast = Forecast(workflow)
        self._master = workflow.master
        self._needs = workflow.needs
        self._outputs = [output.copy() for output in workflow.outputs]
        self._network = workflow.master.store.network
        self._inserts: bool = planner.insertion
        self._ranks_upward: bool = planner.rank == "upward"
        self._begun = begun

    def plan(self) -> None:
        vertices = self._graph()
        planned: set[Vertex] = set()
        for vertex in by_upward_rank(vertices) if self._ranks_upward else by_downward_rank(vertices):
            if vertex.stage.ended >= 0:
                self._outputs[vertex.stage.position].end = vertex.stage.ended
                planned.add(vertex)
            elif planned.issuperset(vertex.parents) and self._place_stage(vertex):
                planned.add(vertex)
                self.end = max(self.end, self._outputs[vertex.stage.position].end)
        self.is_whole = len(planned) == len(vertices)

    # Mean costs

    def _graph(self) -> list[Vertex]:
        vertices = [Vertex(stage) for stage in self._master.stages]
        writers: dict[str, Vertex] = {}
        for vertex in vertices:
            vertex.cost = self._mean_cost(vertex.stage)
            for successor in vertex.stage.successors:
                vertices[successor.position].parents[vertex] = 0.0
            for output in vertex.stage.spec.outputs:
                writers[output.name] = vertex
        for vertex in vertices:
            for edge in self._needs[vertex.stage.position].edges:
                vertex.parents[vertices[edge.source]] = float(edge.time_over(self._network, REMOTE))
            for name in vertex.stage.spec.inputs:
                if name in writers:
                    vertex.parents.setdefault(writers[name], 0.0)
        return vertices

    def _mean_cost(self, stage: StageRun) -> float:
        """That of its longest task, over all the places that the nodes have for it."""
        total, places = 0.0, 0.0
        tasks = self._waiting(stage)
        if tasks:
            size = self.forecast.size_of(stage)
            for timeline in self._hosts(stage, size):
                weight = float(slots(size, timeline.room))
                total += weight * float(self.forecast.duration(tasks[0], timeline.node))
                places += weight
        return float(stage.spec.delay) + total / max(places, 1.0)

    def _waiting(self, stage: StageRun) -> list[Task]:
        """Longest first."""
        tasks = [task for task in self._master.tasks_of(stage) if task.state != RUNNING and task.state != ENDED]
        return sorted(tasks, key=_declared_duration, reverse=True) if len(stage.durations) > 1 else tasks

    def _hosts(self, stage: StageRun, size: Amounts) -> list[Timeline]:
        hosting = self._master.hosting
        return [each for each in self.forecast.timelines if fits(size, each.room) and hosting.permits(stage, each.node)]

    # Placing

    def _place_stage(self, vertex: Vertex) -> bool:
        stage, outputs, now = vertex.stage, self._outputs, self._master.scheduler.now
        opens = self._begun
        for parent in vertex.parents:
            opens = max(opens, outputs[parent.stage.position].end)
        opens = max(opens + stage.spec.delay, now)
        output = outputs[stage.position]
        output.end = max(output.end, opens)
        for task in self._master.tasks_of(stage):
            if task.state == RUNNING and task.node is not None:
                output.add(task.node, task.granted + task.time)

        size, edges = self.forecast.size_of(stage), self._needs[stage.position].edges
        hosts = self._hosts(stage, size)
        ready = vec[i64]([max(opens, arrival(self._network, edges, outputs, each.node, now)) for each in hosts])
        for task in self._waiting(stage):
            booking = self._place(task, size, hosts, ready)
            if booking is None:
                self.unplaced.append(stage)
                return False
            self.bookings.append(booking)
            output.add(booking.node, booking.end)
        return True

    def _place(self, task: Task, size: Amounts, hosts: list[Timeline], ready: vec[i64]) -> Booking | None:
        """On a tie the node that joined first wins."""
        best: Timeline | None = None
        best_start: i64 = 0
        best_end: i64 = MAX_TIME + 1
        for index in range(len(hosts)):
            timeline = hosts[index]
            duration = self.forecast.duration(task, timeline.node)
            if ready[index] + duration < best_end and self.forecast.may_retry_on(task, timeline.node):
                length = duration if self._inserts else _FOR_EVER
                start = timeline.earliest(size, ready[index], length, best_end - duration)
                if start != UNLIMITED:
                    best, best_start, best_end = timeline, start, start + duration
        if best is None:
            return None
        best.book(size, best_start, best_end)
        return Booking(task, best.node, best_start, best_end)


def _declared_duration(task: Task) -> int:
    return task.stage.duration_of(task.index)
