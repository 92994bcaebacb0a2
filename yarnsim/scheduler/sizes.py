"""Container sizes, and the bit masks by which a whole subtree or node says that nothing in it fits.

Every size has a "grant" bit and a "visit" bit. An app sets the first for a size that it would take if it fitted,
and the second if a heartbeat could matter to it even on a full node: it may reserve, or it counts missed
heartbeats. A node offers the grant bits that fit its free space and the visit bits that fit its capacity.

When bits run out, similar sizes share one, which then stands for the least of each type among them. So a mask may
promise too much, which costs a fruitless search, but never too little.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.scheduler.amounts import FIRST_OTHER, MEMORY, VCORES, Amounts, by_name, clone, fits, kinds

GRANT_BIT_COUNT: Final = 45
_BIT_COUNT: Final = 61
GRANT_BITS: Final = (1 << GRANT_BIT_COUNT) - 1
ALL_BITS: Final = (1 << _BIT_COUNT) - 1
VISIT_BITS: Final = ALL_BITS - GRANT_BITS
ATTENTION: Final = 1 << _BIT_COUNT  # on a node: its next heartbeat matters whatever the queues want

_LONGEST_TABLE: Final = 4096


@final
class Size:
    """One shape of container. Equal sizes are the same object."""

    def __init__(self, amounts: Amounts, named: dict[str, int], grant_bit: i64, visit_bit: i64) -> None:
        self.amounts = amounts
        self.named = named
        self.grant_bit = grant_bit
        self.visit_bit = visit_bit
        # Whether it reaches the reservation threshold, as `fair` and as `drf` compare.
        self.is_large_by_memory = False
        self.is_large_by_shares = False
        self.fitness = 0.0  # on the node being packed


@final
class _Scale:
    """For one resource type, the bits that an amount is enough for, as a table."""

    def __init__(self, floors: dict[int, int]) -> None:
        # Hadoop can round an ask to -1 vcores, which then leaves its node that much short.
        self.bits_below_zero: i64 = sum(1 << bit for bit, floor in floors.items() if floor < 0)
        floors = {bit: max(floor, 0) for bit, floor in floors.items()}
        self.shift: i64 = 0
        highest = max(floors.values(), default=0)
        while highest >> self.shift >= _LONGEST_TABLE or (
            highest > 0 and all(floor % (2 << self.shift) == 0 for floor in floors.values())
        ):
            self.shift += 1
        self.last: i64 = highest >> self.shift
        self.masks = vec[i64]([0] * (self.last + 1))
        self.masks[0] = ALL_BITS - sum(1 << bit for bit in floors)
        for bit, floor in floors.items():
            self.masks[floor >> self.shift] |= 1 << bit
        for index in range(self.last):
            self.masks[index + 1] |= self.masks[index]

    def bits(self, amount: i64) -> i64:
        if amount < 0:
            return self.bits_below_zero
        return self.masks[min(amount >> self.shift, self.last)]


@final
class SizeIndex:
    def __init__(self, names: tuple[str, ...], prunes: bool) -> None:
        self.prunes = prunes
        self.all: list[Size] = []
        self.revision: i64 = 0  # rises when masks worked out earlier may have become too narrow
        self._names = names
        self._by_amounts: dict[tuple[int, ...], Size] = {}
        self._floors: dict[int, Amounts] = {}
        self._memory_scale = self._vcores_scale = _Scale({})
        self._other_scales = vec[_Scale]()

    def intern(self, amounts: Amounts) -> Size:
        key = tuple([amounts[kind] for kind in range(kinds(amounts))])
        size = self._by_amounts.get(key)
        if size is None:
            revision = self.revision
            grant_bit = self._bit_for(amounts, 0, GRANT_BIT_COUNT)
            visit_bit = self._bit_for(amounts, GRANT_BIT_COUNT, _BIT_COUNT)
            size = self._by_amounts[key] = Size(amounts, by_name(self._names, amounts), grant_bit, visit_bit)
            self.all.append(size)
            if self.prunes and self.revision != revision:
                self._rebuild_scales()
        return size

    def fitting(self, space: Amounts) -> i64:
        """The bits of all sizes that fit in `space`."""
        mask = self._memory_scale.bits(space.memory) & self._vcores_scale.bits(space.vcores)
        for other in range(len(self._other_scales)):
            mask &= self._other_scales[other].bits(space.others[other])
        return mask

    def _bit_for(self, amounts: Amounts, first: int, end: int) -> i64:
        bit = min(range(first, end), key=lambda each: self._distance(each, amounts))
        floor = self._floors.get(bit)
        if floor is None:
            self._floors[bit] = clone(amounts)
            self.revision += 1
        elif not fits(floor, amounts):
            for kind in range(len(floor)):
                floor[kind] = min(floor[kind], amounts[kind])
            self.revision += 1
        return 1 << bit

    def _distance(self, bit: int, amounts: Amounts) -> float:
        floor = self._floors.get(bit)
        if floor is None:
            return -1.0
        distance = 0.0
        for kind in range(len(floor)):
            distance += abs(float(floor[kind] - amounts[kind])) / float(max(floor[kind], amounts[kind], 1))
        return distance

    def _rebuild_scales(self) -> None:
        scales = [_Scale({bit: floor[kind] for bit, floor in self._floors.items()}) for kind in range(len(self._names))]
        self._memory_scale, self._vcores_scale = scales[MEMORY], scales[VCORES]
        self._other_scales = vec[_Scale](scales[FIRST_OTHER:])
