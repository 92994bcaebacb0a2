"""What a plan leaves free on one node, over time. A node runs as many tasks at once as fit on it."""

from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import Amounts, add, clone, fits, kinds
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.planning.gaps import Gaps


@final
class Period:
    """It lasts until the next one starts."""

    def __init__(self, start: i64, free: Amounts) -> None:
        self.start = start
        self.free = free


@final
class Timeline:
    def __init__(self, node: Node, room: Amounts) -> None:
        self.node = node
        self.room = room  # what is free when none of the plan's tasks runs
        self._periods = [Period(0, clone(room))]
        # For each size, where it may still fit. A search cuts out what it finds to be taken, so that a booking need
        # not visit every size, and no later search walks over the same tasks again.
        self._gaps: dict[Amounts, Gaps] = {}

    def earliest(self, size: Amounts, ready: i64, length: i64, before: i64) -> i64:
        """When the size is first free for so long, or UNLIMITED if not `before` that time. It must fit in the room."""
        gaps = self._gaps.get(size)
        if gaps is None:
            gaps = self._gaps[size] = Gaps()
        periods, length = self._periods, max(length, 1)
        while True:
            gap = gaps.first(ready, length)
            start = max(gap.start, ready)
            if start >= before:
                return UNLIMITED
            index = self._index_at(start)
            while fits(size, periods[index].free):
                index += 1
                if index == len(periods) or periods[index].start >= start + length:
                    return start
            taken_from = periods[index].start
            while not fits(size, periods[index].free):
                index += 1
            gaps.cut(gap, taken_from, periods[index].start)

    def book(self, amounts: Amounts, start: i64, end: i64) -> None:
        first = self._split_at(start)
        for index in range(first, self._split_at(end)):
            add(self._periods[index].free, amounts, -1)

    def _split_at(self, time: i64) -> i64:
        index = self._index_at(time)
        period = self._periods[index]
        if period.start == time:
            return index
        self._periods.insert(index + 1, Period(time, clone(period.free)))
        return index + 1

    def _index_at(self, time: i64) -> i64:
        low: i64 = 0
        high: i64 = len(self._periods)
        while high - low > 1:
            middle = (low + high) >> 1
            if self._periods[middle].start <= time:
                low = middle
            else:
                high = middle
        return low


def slots(size: Amounts, room: Amounts) -> i64:
    """How many containers of a size fit. One that needs nothing counts as one."""
    count: i64 = UNLIMITED
    for kind in range(kinds(size)):
        if size[kind] > 0:
            count = min(count, max(room[kind], 0) // size[kind])
    return 1 if count == UNLIMITED else count
