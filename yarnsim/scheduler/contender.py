"""What queues and apps have in common: they compete with their siblings."""

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.scheduler.amounts import Amounts, filled, kinds


class Contender:
    def __init__(self, name: str, min_share: Amounts, max_share: Amounts, key_length: i64) -> None:
        # Fields lie in memory in this order, so those that every search reads come first.
        self.mask: i64 = 0  # at least the size bits that it could use

        # Its sort key, compared in this order. A policy writes all but the serial.
        self.tier: i64 = 0
        self.lead = 0.0
        self.second = 0.0
        self.rest = vec[float]([0.0] * (key_length - 2))
        self.serial: i64 = 0  # apps: by start; queues: by name

        self.position: i64 = -1  # in its parent's lineup, where it stands only while it asks for something
        self.is_stale = True  # its key is out of date
        self.has_min = False
        self.next_stale: Contender | None = None

        self.weight = 1.0
        self.usage = filled(kinds(min_share), 0)
        self.demand = filled(kinds(min_share), 0)  # as of the last update
        self.fair_share = filled(kinds(min_share), 0)  # likewise
        self.min_share = min_share
        self.max_share = max_share
        self.name = name

    def forget_key(self) -> None:
        """Needed before another policy ranks it, as each writes only the parts that it uses."""
        self.is_stale = True
        self.lead = self.second = 0.0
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
    return not one.lead > other.lead and _wins_tie(one, other)


def _wins_tie(one: Contender, other: Contender) -> bool:
    if one.second < other.second:
        return True
    if one.second > other.second:
        return False
    for index in range(min(len(one.rest), len(other.rest))):
        mine, theirs = one.rest[index], other.rest[index]
        if mine < theirs:
            return True
        if mine > theirs:
            return False
    return one.serial < other.serial
