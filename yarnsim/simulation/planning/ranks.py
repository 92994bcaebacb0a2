"""The order in which HEFT places a job's stages."""

from heapq import heappop, heappush
from typing import final

from mypy_extensions import i64

from yarnsim.simulation.stages import StageRun


@final
class Vertex:
    """A stage, with its mean costs in milliseconds."""

    def __init__(self, stage: StageRun) -> None:
        self.stage = stage
        self.cost = 0.0
        self.parents: dict[Vertex, float] = {}  # with the cost of each edge
        self.rank = 0.0


def topological(vertices: list[Vertex]) -> list[Vertex]:
    """As listed, but for parents coming first. It leaves out any that lie on a cycle, or after one."""
    children: list[list[int]] = [[] for _ in vertices]
    for position, vertex in enumerate(vertices):
        for parent in vertex.parents:
            children[parent.stage.position].append(position)
    awaited = [len(vertex.parents) for vertex in vertices]
    free = [position for position, count in enumerate(awaited) if count == 0]  # a heap
    ordered = []
    while free:
        position = heappop(free)
        ordered.append(vertices[position])
        for child in children[position]:
            awaited[child] -= 1
            if awaited[child] == 0:
                heappush(free, child)
    return ordered


def by_upward_rank(vertices: list[Vertex]) -> list[Vertex]:
    """The longest way from a stage's start to the job's end, longest first."""
    ordered = topological(vertices)
    for vertex in reversed(ordered):
        vertex.rank += vertex.cost
        for parent, edge in vertex.parents.items():
            parent.rank = max(parent.rank, edge + vertex.rank)
    return sorted(ordered, key=_rounded_rank, reverse=True)


def by_downward_rank(vertices: list[Vertex]) -> list[Vertex]:
    """The longest way from the job's start to a stage's, shortest first."""
    ordered = topological(vertices)
    for vertex in ordered:
        for parent, edge in vertex.parents.items():
            vertex.rank = max(vertex.rank, parent.rank + parent.cost + edge)
    return sorted(ordered, key=_rounded_rank)


def _rounded_rank(vertex: Vertex) -> i64:
    """To microseconds, so that ranks which differ only by rounding errors tie, and keep the topological order."""
    return round(min(vertex.rank, 1e15) * 1000.0)
