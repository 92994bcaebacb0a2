"""The scheduling policies. Each turns a contender's own state into a sort key, and says how to compare amounts."""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.scheduler.amounts import FIRST_OTHER, MEMORY, VCORES, Amounts, kinds
from yarnsim.scheduler.arithmetic import divide, f32
from yarnsim.scheduler.contender import Contender

NEEDY: Final = 0  # the tier of those below their minimum share
_ORDINARY: Final = 1
_WEIGHTLESS: Final = 2
_WITHOUT_DEMAND: Final = 3
_EXACT_IN_F32: Final = 16777216.0


class Policy:
    """The base measures by memory alone, as `fair` and `fifo` do."""

    def __init__(self, name: str, capacity: vec[float]) -> None:
        self.name = name
        self.capacity = capacity  # the cluster's; its owner calls `resized` after a change
        self.uses_all_types = False
        self.reads_demand = False
        self.has_shares = True
        self.is_volatile = False  # its keys depend on more than each item's own state, and cannot be cached
        self.is_pure = True

    def resized(self) -> None:
        """The cluster's capacity has changed."""

    def rank(self, item: Contender) -> None:
        """Writes the item's sort key."""
        raise NotImplementedError

    def weighted_share(self, item: Contender) -> float:
        """How much a ranked item that is not needy holds for its weight."""
        return item.lead if item.weight > 0.0 else math.inf

    def level(self, amounts: Amounts) -> float:
        """A usage is below a share if its level is lower."""
        return float(amounts.memory)

    def exceeds(self, one: Amounts, other: Amounts) -> bool:
        return one.memory > other.memory

    def allows_child(self, child: Policy) -> bool:
        return not child.uses_all_types

    def may_be_unordered(self, item: Contender) -> bool:
        """Whether the item's settings can put a NaN in its key."""
        return False

    def has_gaps(self) -> bool:
        """Whether the cluster lacks a type, other than at the end of the list, where its NaN harms no order."""
        for kind in range(len(self.capacity) - 1):
            if self.capacity[kind] == 0.0 and self.capacity[kind + 1] > 0.0:
                return True
        return False


@final
class Fifo(Policy):
    def __init__(self, capacity: vec[float]) -> None:
        super().__init__("fifo", capacity)
        self.has_shares = False

    def rank(self, item: Contender) -> None:
        item.tier = _ORDINARY

    def allows_child(self, child: Policy) -> bool:
        return False


@final
class Fair(Policy):
    def __init__(self, capacity: vec[float]) -> None:
        super().__init__("fair", capacity)
        self.reads_demand = True

    def rank(self, item: Contender) -> None:
        used, demand, weight = float(item.usage.memory), item.demand.memory, item.weight
        entitled = float(min(item.min_share.memory, demand))
        # Weights of zero or less come after all others, the larger first, and are then compared by plain usage.
        share = used / weight if weight > 0.0 else used
        if used < entitled:
            item.tier = NEEDY
            item.lead = used / entitled
            item.second = 0.0 if weight > 0.0 else 1.0 - weight
        else:
            item.tier = (_ORDINARY if weight > 0.0 else _WEIGHTLESS) + (0 if demand > 0 else _WITHOUT_DEMAND)
            item.lead = share if weight > 0.0 else -weight
            item.second = share
        if len(item.rest) > 0:  # an app's key may end here, as it is never needy
            item.rest[0] = share


class Drf(Policy):
    """Dominant resource fairness over memory and vcores, in double precision."""

    def __init__(self, capacity: vec[float]) -> None:
        super().__init__("drf", capacity)
        self.uses_all_types = True
        self._memory = 0.0
        self._vcores = 0.0

    def resized(self) -> None:
        self._memory, self._vcores = self.capacity[MEMORY], self.capacity[VCORES]

    def rank(self, item: Contender) -> None:
        usage = item.usage
        memory = divide(float(usage.memory), self._memory)
        vcores = divide(float(usage.vcores), self._vcores)
        dominant = i64(VCORES) if vcores > memory else i64(MEMORY)
        if item.has_min and usage[dominant] < item.min_share[dominant]:
            item.tier = NEEDY
            item.lead = divide(float(usage[dominant]), float(item.min_share[dominant]))
            item.second = divide(float(usage[1 - dominant]), float(item.min_share[1 - dominant]))
        else:
            item.tier = _ORDINARY
            item.lead = divide(vcores if dominant == VCORES else memory, item.weight)
            item.second = divide(memory if dominant == VCORES else vcores, item.weight)

    def level(self, amounts: Amounts) -> float:
        highest = max(_part_of(amounts.memory, self._memory), _part_of(amounts.vcores, self._vcores))
        for other in range(len(amounts.others)):
            highest = max(highest, _part_of(amounts.others[other], self.capacity[FIRST_OTHER + other]))
        return max(highest, 0.0)

    def exceeds(self, one: Amounts, other: Amounts) -> bool:
        return self._shares(one) > self._shares(other)

    def allows_child(self, child: Policy) -> bool:
        return True

    def may_be_unordered(self, item: Contender) -> bool:
        least = item.min_share
        return item.weight == 0.0 or (item.has_min and any(least[kind] == 0 for kind in range(kinds(least))))

    def _shares(self, amounts: Amounts) -> list[float]:
        return sorted([_part_of(amounts[kind], self.capacity[kind]) for kind in range(kinds(amounts))], reverse=True)


@final
class WideDrf(Drf):
    """With three or more types Hadoop switches to another comparator, which rounds every step to single precision."""

    def __init__(self, capacity: vec[float]) -> None:
        super().__init__(capacity)
        self._share = vec[float]([0.0] * len(capacity))
        self._order = vec[i64]([0] * len(capacity))
        self._rounded_capacity = vec[float]([0.0] * len(capacity))

    def resized(self) -> None:
        super().resized()
        for kind in range(len(self.capacity)):
            self._rounded_capacity[kind] = f32(self.capacity[kind])

    def rank(self, item: Contender) -> None:
        usage, share, order = item.usage, self._share, self._order
        for kind in range(len(share)):
            used = float(usage[kind])
            share[kind] = f32(divide(used if used < _EXACT_IN_F32 else f32(used), self._rounded_capacity[kind]))
            order[kind] = kind
        _sort_largest_first(order, share)
        needy = item.has_min and self._is_needy(item)
        item.tier = NEEDY if needy else _ORDINARY
        for place in range(len(order)):
            kind = order[place]
            if needy:
                ratio = f32(divide(f32(float(usage[kind])), f32(float(item.min_share[kind]))))
            else:
                ratio = share[kind] if item.weight == 1.0 else f32(divide(share[kind], item.weight))
            if place == 0:
                item.lead = ratio
            elif place == 1:
                item.second = ratio
            else:
                item.rest[place - 2] = ratio

    def _is_needy(self, item: Contender) -> bool:
        dominant: i64 = 0
        for kind in range(len(self._share)):
            if self._share[kind] > self._share[dominant]:
                dominant = kind
        return item.usage[dominant] < item.min_share[dominant]


class Reordering(Drf):
    """As `drf` in all but the order of those that are not needy."""

    def __init__(self, name: str, drf: Drf) -> None:
        super().__init__(drf.capacity)
        self.name = name
        self._drf = drf

    def rank(self, item: Contender) -> None:
        self._drf.rank(item)
        if item.tier != NEEDY:
            self.reorder(item)

    def reorder(self, item: Contender) -> None:
        """Overwrites the key that `drf` has written."""
        raise NotImplementedError


def _part_of(amount: i64, total: float) -> float:
    """A type that the cluster lacks does not count."""
    return float(amount) / total if total > 0.0 else 0.0


def _sort_largest_first(order: vec[i64], share: vec[float]) -> None:
    """Java's stable sort for short arrays: a first run, then binary insertion. Its steps decide where a NaN ends up."""
    rising = share[order[1]] > share[order[0]]
    run: i64 = 2
    while run < len(order) and (share[order[run]] > share[order[run - 1]]) == rising:
        run += 1
    if rising:
        for place in range(run):
            order[place] = run - 1 - place
    for kind in range(run, len(order)):
        low: i64 = 0
        high = kind
        while low < high:
            middle = (low + high) >> 1
            if share[kind] > share[order[middle]]:
                high = middle
            else:
                low = middle + 1
        for place in range(kind, low, -1):
            order[place] = order[place - 1]
        order[low] = kind


def policies_by_name(capacity: vec[float]) -> dict[str, Policy]:
    drf = Drf(capacity) if len(capacity) == 2 else WideDrf(capacity)
    return {"fair": Fair(capacity), "fifo": Fifo(capacity), "drf": drf, "mrf": drf}
