"""How all nodes stand towards one container of one app, kept current node by node."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.model.explanations import NodeTally
from yarnsim.scheduler.choice import consider
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.gates import admits
from yarnsim.scheduler.requests import NOWHERE, Request
from yarnsim.scheduler.sizes import Size
from yarnsim.scheduler.state import Scheduler

# From the furthest from a grant to the nearest.
TOO_SMALL: Final = 0
FULL: Final = 1
RESERVED: Final = 2
OPEN: Final = 3


def would_take(scheduler: Scheduler, app: App, request: Request, node: Node) -> bool:
    return admits(scheduler, app, request, node) and consider(scheduler, app, request, node, False) != NOWHERE


@final
class NodeSurvey:
    def __init__(self, scheduler: Scheduler, app: App, size: Size) -> None:
        self.scheduler = scheduler
        self.app = app
        self.size = size
        self._nodes = list(scheduler.nodes.values())
        self._types: i64 = len(scheduler.resource_types)
        slots: i64 = self._nodes[-1].number + 1 if self._nodes else 0
        self._standings = vec[i64]([TOO_SMALL] * slots)  # by node number
        self._lacks = vec[i64]([0] * slots)  # a bit for each type
        self._counts = vec[i64]([0] * (OPEN + 1))
        self._lacking = vec[i64]([0] * ((OPEN + 1) * self._types))  # nodes, by standing and type
        self._taker: Node | None = None
        for node in self._nodes:
            self._enter(node)

    def refresh(self, node: Node) -> None:
        self._count(node, -1)
        self._enter(node)

    def best_standing(self) -> i64:
        standing: i64 = OPEN
        while standing > TOO_SMALL and self._counts[standing] == 0:
            standing -= 1
        return standing

    def scarcest(self, standing: i64) -> i64:
        """The type that the most nodes of this standing lack."""
        first = standing * self._types
        scarcest: i64 = 0
        for kind in range(self._types):
            if self._lacking[first + kind] > self._lacking[first + scarcest]:
                scarcest = kind
        return scarcest

    def has_taker(self, request: Request) -> bool:
        """Whether the request would accept any of the open nodes."""
        if self._taker is not None and self._takes(request, self._taker):
            return True
        for node in self._nodes:
            if self._takes(request, node):
                self._taker = node
                return True
        return False

    def nodes_of(self, standing: i64) -> list[Node]:
        return [node for node in self._nodes if self._standings[node.number] == standing]

    def tally(self) -> NodeTally:
        names = self.scheduler.resource_types
        holders = [node.reserved_for.name for node in self.nodes_of(RESERVED) if node.reserved_for is not None]
        return NodeTally(
            too_small=self._counts[TOO_SMALL],
            full=self._counts[FULL],
            reserved=self._counts[RESERVED],
            open=self._counts[OPEN],
            short_of={names[kind]: self._lacking[FULL * self._types + kind] for kind in range(self._types)},
            holders=list(dict.fromkeys(holders)),
        )

    def _takes(self, request: Request, node: Node) -> bool:
        return self._standings[node.number] == OPEN and would_take(self.scheduler, self.app, request, node)

    def _enter(self, node: Node) -> None:
        size = self.size.amounts
        beyond_capacity: i64 = 0
        beyond_free: i64 = 0
        for kind in range(self._types):
            if size[kind] > node.capacity[kind]:
                beyond_capacity |= 1 << kind
            if size[kind] > node.free[kind]:
                beyond_free |= 1 << kind
        standing: i64 = OPEN
        if beyond_capacity != 0:
            standing = TOO_SMALL
        elif beyond_free != 0:
            standing = FULL
        elif node.reserved_for is not None and node.reserved_for is not self.app:
            standing = RESERVED
        self._standings[node.number] = standing
        self._lacks[node.number] = beyond_capacity if beyond_capacity != 0 else beyond_free
        self._count(node, 1)

    def _count(self, node: Node, change: i64) -> None:
        standing, lacks = self._standings[node.number], self._lacks[node.number]
        self._counts[standing] += change
        for kind in range(self._types):
            self._lacking[standing * self._types + kind] += change * (lacks >> kind & 1)
