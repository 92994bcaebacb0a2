"""Data on the edges of a job's DAG. The plan and the run share this one account of when it arrives."""

from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import MAX_TIME
from yarnsim.model.places import DISTANCES, SAME_NODE, Network
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.places import distance


@final
class Output:
    """Where and when a stage's tasks ended, or are expected to. Each leaves an equal part of the stage's data."""

    def __init__(self, count: i64) -> None:
        self.count = count
        self.end: i64 = 0
        self.tasks_on: dict[Node, int] = {}
        self.sole_holder: Node | None = None  # if all of it lies on one node

    def add(self, node: Node, end: i64) -> None:
        tasks = self.tasks_on[node] = self.tasks_on.get(node, 0) + 1
        self.sole_holder = node if tasks == self.count else None
        self.end = max(self.end, end)

    def copy(self) -> Output:
        twin = Output(self.count)
        twin.end, twin.tasks_on, twin.sole_holder = self.end, self.tasks_on.copy(), self.sole_holder
        return twin


@final
class Edge:
    """What each task of a stage reads from the stage at the position `source`."""

    def __init__(self, source: i64, size: int) -> None:
        self.source = source
        self.size = size
        self._network: Network | None = None  # for which the time below was worked out
        self._distance: i64 = SAME_NODE
        self._time: i64 = 0

    def bytes_by_distance(self, output: Output, node: Node) -> list[int]:
        tasks = [0] * len(DISTANCES)
        for holder, count in output.tasks_on.items():
            tasks[distance(holder, node)] += count
        return [self.size * count // max(output.count, 1) for count in tasks]

    def transfer_time(self, network: Network, output: Output, node: Node) -> i64:
        holder = output.sole_holder
        if holder is not None:
            return 0 if holder is node else self.time_over(network, distance(holder, node))
        sizes = self.bytes_by_distance(output, node)
        return min(sum([network.transfer_time(size, far) for far, size in enumerate(sizes) if size]), MAX_TIME)

    def time_over(self, network: Network, far: i64) -> i64:
        """A planner asks this for every node, and most are equally far."""
        if network is not self._network or far != self._distance:
            self._network, self._distance, self._time = network, far, network.transfer_time(self.size, far)
        return self._time


def arrival(network: Network, edges: list[Edge], outputs: list[Output], node: Node, known_since: i64) -> i64:
    """When the last edge's data is on the node. Each sets out once it exists and its destination is known."""
    last: i64 = 0
    for edge in edges:
        output = outputs[edge.source]
        last = max(last, max(output.end, known_since) + edge.transfer_time(network, output, node))
    return last
