"""Finding the first idle stretch that is long enough, in logarithmic time.

Scanning a node's tasks for it is what makes HEFT quadratic. Here the stretches form a treap in order of time, in which
each knows the longest below it, so a search passes over all that are too short at once.
"""

from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED


@final
class Gap:
    def __init__(self, start: i64, end: i64, weight: i64) -> None:
        self.start = start
        self.end = end
        self.weight = weight  # random, and heavier than all below it, which keeps the tree shallow
        self.longest = end - start
        self.earlier: Gap | None = None
        self.later: Gap | None = None

    def measured(self) -> Gap:
        self.longest = self.end - self.start
        if self.earlier is not None:
            self.longest = max(self.longest, self.earlier.longest)
        if self.later is not None:
            self.longest = max(self.longest, self.later.longest)
        return self


@final
class Gaps:
    """At first all of time. The last gap never ends."""

    def __init__(self) -> None:
        self._random: i64 = 1
        self._root = Gap(0, UNLIMITED, 0)

    def first(self, ready: i64, length: i64) -> Gap:
        """The first that has `length` left from the time `ready` on."""
        gap = _first(self._root, ready, length)
        assert gap is not None
        return gap

    def cut(self, gap: Gap, start: i64, end: i64) -> None:
        """Takes a stretch out of one gap."""
        self._random = self._random * 48_271 % 2_147_483_647
        rest = Gap(min(end, gap.end), gap.end, self._random)
        gap.end = max(start, gap.start)
        self._root = _with(self._root, rest)  # the way to it leads through `gap`, which is thus measured again


def _first(gap: Gap | None, ready: i64, length: i64) -> Gap | None:
    if gap is None or gap.longest < length:
        return None
    if gap.start > ready:
        found = _first(gap.earlier, ready, length)
        if found is not None:
            return found
    if gap.end - max(gap.start, ready) >= length:
        return gap
    return _first(gap.later, ready, length)


def _with(top: Gap | None, new: Gap) -> Gap:
    if top is None:
        return new
    if new.start < top.start:
        below = top.earlier = _with(top.earlier, new)
        if below.weight > top.weight:
            top.earlier = below.later
            below.later = top.measured()
            return below.measured()
    else:
        below = top.later = _with(top.later, new)
        if below.weight > top.weight:
            top.later = below.earlier
            below.earlier = top.measured()
            return below.measured()
    return top.measured()
