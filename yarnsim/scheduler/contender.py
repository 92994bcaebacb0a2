"""What queues and apps have in common: they compete with their siblings."""

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.scheduler.amounts import Amounts, filled


class Contender:
    def __init__(self, name: str, types: i64, min_share: Amounts, max_share: Amounts) -> None:
        self.name = name
        self.weight = 1.0
        self.min_share = min_share
        self.max_share = max_share
        self.usage = filled(types, 0)
        self.demand = filled(types, 0)  # as of the last update
        self.fair_share = filled(types, 0)  # likewise
        self.mask: i64 = 0  # at least the size bits that it could use

        # Its sort key, compared in this order. A policy writes all but the last.
        self.tier: i64 = 0
        self.lead = 0.0
        self.rest = vec[float]([0.0] * max(types - 1, 2))
        self.serial: i64 = 0  # apps: by start; queues: by name

        self.position: i64 = -1  # in its parent's lineup, where it stands only while it asks for something
        self.is_stale = True  # its key is out of date

    def forget_key(self) -> None:
        """Needed before another policy ranks it, as each writes only the parts that it uses."""
        self.is_stale = True
        self.lead = 0.0
        for index in range(len(self.rest)):
            self.rest[index] = 0.0

    def competes(self) -> bool:
        """Whether Hadoop would sort it among its siblings now."""
        return True


def precedes(one: Contender, other: Contender) -> bool:
    """Compares the cached keys. As in Hadoop, a NaN on either side is a tie."""
    if one.tier != other.tier:
        return one.tier < other.tier
    if one.lead < other.lead:
        return True
    if one.lead > other.lead:
        return False
    for index in range(len(one.rest)):
        mine, theirs = one.rest[index], other.rest[index]
        if mine < theirs:
            return True
        if mine > theirs:
            return False
    return one.serial < other.serial
