"""An app's ask table."""

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from yarnsim.model.limits import MAX_TIME, UNLIMITED
from yarnsim.scheduler.sizes import Size

if TYPE_CHECKING:
    from yarnsim.scheduler.entities import Node

# How near a container is to its data, and how far a request is willing to go.
NODE_LOCAL: Final = 0
RACK_LOCAL: Final = 1
ANYWHERE: Final = 2
NOWHERE: Final = -1


class NodeFilter:
    """Narrows the nodes that a request takes, as a blacklist does.

    Heartbeats are skipped while nothing changes, so it may come to accept a node only in a wake-up, or together with
    something that raises `scheduler.changes`.
    """

    def accepts(self, node: Node) -> bool:
        return True


@final
class Row:
    """What a request asks of one node or rack."""

    def __init__(self, size: Size, count: i64) -> None:
        self.size = size
        self.count = count


@final
class Request:
    """All that an app asks for under one key. It outlives its asks, as its locality level and counter do."""

    def __init__(self, priority: i64, lane: i64, size: Size) -> None:
        self.priority = priority
        self.lane = lane  # tells apart requests of one priority, like Hadoop's allocation request id
        self.size = size
        self.asked = size.amounts  # before rounding
        self.count: i64 = 0
        self.relax = True
        self.rows: dict[str, Row] = {}  # by node or rack name
        self.has_rows = False
        self.other_sizes: i64 = 0  # the grant bits of rows that an earlier ask left with another size
        self.level: i64 = NOWHERE  # until its first opportunity
        self.misses: i64 = 0
        self.owner: object = None  # for the app's master to recognise it by
        self.filter: NodeFilter | None = None
        self.expected_duration: i64 = UNLIMITED  # of one container
        self.watts: float | None = None
        self.size_by_class: dict[str | None, Size] | None = None  # under None for any other class; none below `size`

    def size_on(self, node: Node) -> Size:
        sizes = self.size_by_class
        return self.size if sizes is None else sizes.get(node.node_class) or sizes[None]

    def expected_end(self, start: i64, speed: float) -> i64:
        if self.expected_duration >= UNLIMITED:
            return UNLIMITED
        return start + round(min(float(self.expected_duration) / speed, float(MAX_TIME)))

    def restate(self, size: Size, count: i64, places: dict[str, int], relax: bool) -> None:
        self.size = size
        self.count = count
        self.relax = relax
        if count <= 0:
            self.rows.clear()
        else:
            for place, wanted in places.items():
                if place != "*":
                    self.rows[place] = Row(size, wanted)
        self.has_rows = len(self.rows) > 0
        self.other_sizes = 0
        for row in self.rows.values():
            if row.size is not size:
                self.other_sizes |= row.size.grant_bit

    def wants(self, place: str) -> bool:
        row = self.rows.get(place)
        return row is not None and row.count > 0

    def set_row(self, place: str, count: i64) -> None:
        if count > 0:
            self.rows[place] = Row(self.size, count)
        else:
            self.rows.pop(place, None)
        self.has_rows = len(self.rows) > 0

    def take_from(self, place: str) -> None:
        row = self.rows[place]
        row.count -= 1
        if row.count == 0:
            del self.rows[place]
            self.has_rows = len(self.rows) > 0

    def comes_after(self, other: Request) -> bool:
        return self.priority > other.priority or (self.priority == other.priority and self.lane > other.lane)
