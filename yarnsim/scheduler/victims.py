"""The search for containers whose death makes room for one container of a starved app."""

from typing import Final, final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import Amounts, add, clone, copy, deduct, filled, fits, kinds
from yarnsim.scheduler.entities import END, Container, Node
from yarnsim.scheduler.requests import NodeFilter
from yarnsim.scheduler.sizes import Size
from yarnsim.scheduler.state import Scheduler

_FAILED: Final = UNLIMITED


def is_protected(container: Container) -> bool:
    app = container.app
    return not app.leaf.is_preemptable or (container.is_master and not app.master_is_preemptable)


@final
class _Reach:
    """The most room that a node could make."""

    def __init__(self, room: Amounts) -> None:
        self.by_tasks = clone(room)
        self.by_all = clone(room)


@final
class VictimSearch:
    """Serves one update. Marking a victim never makes another container easier to take, so whatever a node was
    found to offer at most stays a bound until the update is over."""

    def __init__(self, scheduler: Scheduler) -> None:
        types = kinds(scheduler.capacity)
        scheduler.victim_searches += 1
        self._number = scheduler.victim_searches
        self._register = scheduler.register
        self._nodes = list(scheduler.nodes.values())
        self._reach: dict[Node, _Reach] = {}
        self._hopeless: dict[Size, int] = {}  # how many nodes, from the first on, cannot make room for the size
        self._room = filled(types, 0)
        self._left = filled(types, 0)
        self._only: NodeFilter | None = None
        self._taken: list[Container] = []
        self._best: list[Container] = []
        self._best_masters: i64 = _FAILED

    def best(self, size: Size, preferred: list[Node] | None, only: NodeFilter | None) -> list[Container]:
        """The victims on the first node that needs no master to die, or else on the first that needs fewest."""
        self._only = only
        self._best = []
        self._best_masters = _FAILED
        if preferred is None:
            first = self._hopeless.get(size, 0)
            while first < len(self._nodes) and not self._may_make_room(self._nodes[first], size):
                first += 1
            self._hopeless[size] = first
            self._scan(self._nodes, first, size)
        else:
            self._scan(preferred, 0, size)
            if 0 < self._best_masters < _FAILED:  # rather give up locality than a master
                self._scan([node for node in self._nodes if node not in preferred], 0, size)
        return self._best

    def note_marked(self, node: Node) -> None:
        self._reach.pop(node, None)

    def _scan(self, nodes: list[Node], first: int, size: Size) -> None:
        for index in range(first, len(nodes)):
            if (self._only is None or self._only.accepts(nodes[index])) and self._may_make_room(nodes[index], size):
                masters = self._try_node(nodes[index], size)
                if masters < self._best_masters:
                    self._best, self._best_masters = list(self._taken), masters
                    if masters == 0:
                        return

    def _may_make_room(self, node: Node, size: Size) -> bool:
        """And at less cost than the best so far: only a node that spares every master beats one that takes one."""
        reach = self._reach.get(node)
        if reach is None:
            reach = self._reach[node] = self._reach_of(node)
        return fits(size.amounts, reach.by_tasks if self._best_masters == 1 else reach.by_all)

    def _reach_of(self, node: Node) -> _Reach:
        self._begin(node)
        reach = _Reach(self._room)
        link = node.newest
        while link != END:
            container = self._register.at(link)
            if not container.is_warned and self.may_take(container):
                add(reach.by_all, container.size.amounts, 1)
                add(reach.by_tasks, container.size.amounts, 0 if container.is_master else 1)
            link = self._register.older(link)
        return reach

    def _try_node(self, node: Node, size: Size) -> i64:
        """Takes tasks newest first, then masters oldest first, and returns how many masters that cost."""
        self._begin(node)
        masters: list[Container] = []
        link = node.newest
        while link != END:
            container = self._register.at(link)
            if container.is_master:
                masters.append(container)
            elif self._makes_room(container, size):
                return 0
            link = self._register.older(link)
        tasks = len(self._taken)
        for container in reversed(masters):
            if self._makes_room(container, size):
                return len(self._taken) - tasks
        return _FAILED

    def _makes_room(self, container: Container, size: Size) -> bool:
        """Hadoop tests for room after each candidate, taken or not: a node can succeed with no victim at all."""
        if container.is_warned:
            return False
        if self.may_take(container):
            self._taken.append(container)
            add(self._room, container.size.amounts, 1)
        return fits(size.amounts, self._room)

    def _begin(self, node: Node) -> None:
        self._taken.clear()
        copy(self._room, node.free)
        if node.reserved_for is not None and node.reserved_size is not None:
            deduct(self._room, node.reserved_size.amounts, 1)
        for claim in node.claims:
            deduct(self._room, claim.amounts, 1)

    def may_take(self, container: Container) -> bool:
        """A victim's app must stay at or above its whole fair share."""
        app, left = container.app, self._left
        if app.spared_in == self._number or is_protected(container):
            return False
        policy = app.leaf.lineup.policy
        copy(left, app.usage)
        add(left, app.warned, -1)
        if policy.level(left) < app.fair_level:
            app.spared_in = self._number
            return False
        add(left, container.size.amounts, -1)
        for other in self._taken:
            if other.app is app:
                add(left, other.size.amounts, -1)
        return policy.level(left) >= app.fair_level
