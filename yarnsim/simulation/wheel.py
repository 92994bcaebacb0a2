"""When containers are reported as finished: a timer wheel with a slot per round of heartbeats."""

from heapq import heappop, heappush
from typing import Final, final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.entities import Container, Node
from yarnsim.simulation.prefetch import CONTAINERS_IN_CACHE, prefetch_containers

_SLOTS: Final = 2048


@final
class Wheel:
    """Hands each container to its node at the start of the round whose heartbeat reports it.

    Containers that die early stay in their slots, and are passed over then.
    """

    def __init__(self, period: i64) -> None:
        self._period = period
        self._round: i64 = 0  # the last one that was opened
        self._slots: list[list[Container]] = [[] for _ in range(_SLOTS)]
        self._in_slots: i64 = 0
        self._fetched_sum: i64 = 0
        self.last_end: i64 = 0  # of all that were added
        self._far: list[tuple[int, int, Container]] = []  # a heap of those beyond the wheel's reach

    def add(self, container: Container, end: i64) -> None:
        container.end = end
        self.last_end = max(self.last_end, end)
        due = (container.end - container.node.phase + self._period - 1) // self._period
        if due <= self._round:
            _hand_to_node(container)
        elif due - self._round < _SLOTS:
            self._slots[due & (_SLOTS - 1)].append(container)
            self._in_slots += 1
        else:
            heappush(self._far, (due, container.serial, container))

    def open(self, last: i64) -> None:
        """Opens all rounds up to this one."""
        while self._round < last and self._in_slots > 0:
            self._round += 1
            slot = self._slots[self._round & (_SLOTS - 1)]
            if slot:
                if self._in_slots > CONTAINERS_IN_CACHE:
                    self._fetched_sum = prefetch_containers(slot)
                for container in reversed(slot):
                    _hand_to_node(container)
                self._in_slots -= len(slot)
                slot.clear()
        self._round = max(self._round, last)
        while self._far and self._far[0][0] <= last:
            _hand_to_node(heappop(self._far)[2])

    def next_round(self, limit: i64) -> i64:
        """The first unopened round in which a container is due, if that is before `limit`."""
        while self._far and not self._far[0][2].is_alive:
            heappop(self._far)
        first: i64 = min(limit, self._far[0][0] if self._far else UNLIMITED)
        if self._in_slots > 0:
            for due in range(self._round + 1, first):
                if self._slots[due & (_SLOTS - 1)]:
                    return due
        return first


def take_due(node: Node) -> Container | None:
    """The chain of containers that the node reports now, oldest first, without those that died meanwhile."""
    first = node.due
    node.due = None
    while first is not None and not first.is_alive:
        first = first.next
    last = first
    while last is not None and (following := last.next) is not None:
        if following.is_alive:
            last = following
        else:
            last.next = following.next
    return first


def _hand_to_node(container: Container) -> None:
    """Keeps the node's chain in the order of grants. Slots empty newest first, so it nearly always goes first."""
    if not container.is_alive:
        return
    node = container.node
    node.wake()
    before = node.due
    if before is None or container.serial < before.serial:
        container.next = before
        node.due = container
        return
    while before.next is not None and before.next.serial < container.serial:
        before = before.next
    container.next = before.next
    before.next = container
