"""Where nodes and data are, and what it costs to move data between them."""

from typing import Annotated, Final, Literal

from msgspec import Meta

from yarnsim.model.limits import MAX_BYTES, MAX_REPLICAS, MAX_TIME
from yarnsim.model.values import Bytes, Milliseconds, Name, Record, Speed

# A distance is a position in this list: the narrowest place that two nodes have in common.
DISTANCES: Final = ("node", "rack", "datacenter", "remote")
SAME_NODE: Final = 0
SAME_RACK: Final = 1
SAME_DATACENTER: Final = 2
REMOTE: Final = 3

ANY_LABEL: Final = "any"

BytesPerSecond = Annotated[int, Meta(ge=1, le=MAX_BYTES, extra={"unit": "bandwidth"})]
Replicas = Annotated[int, Meta(ge=1, le=MAX_REPLICAS)]


class NodeTraits(Record, frozen=True, kw_only=True):
    """What a node is like, apart from its size. A node and a group of nodes share these fields."""

    node_class: Name | None = None  # its kind of hardware, on which runtimes and watts can depend
    speed: Speed = 1.0  # durations are divided by it
    datacenter: Name | None = None
    machine: Name | None = None  # a cluster or site within the datacenter
    storage: Bytes | None = None  # for datasets; None: no limit


def check_capacity(resources: dict[str, int]) -> None:
    for amount in resources.values():
        if amount < 0:
            raise ValueError("a node cannot have a negative amount of a resource")


class Labels(Record, frozen=True, kw_only=True):
    datacenter: Name | None = None
    machine: Name | None = None

    def match(self, node: NodeTraits) -> bool:
        """As in BigJob it takes both labels, so one alone matches no node."""
        return (
            self.datacenter is not None
            and self.machine is not None
            and self.datacenter in (node.datacenter, ANY_LABEL)
            and self.machine in (node.machine, ANY_LABEL)
        )

    def slip(self) -> str | None:
        if (self.datacenter is None) == (self.machine is None):
            return None
        missing = "machine" if self.machine is None else "datacenter"
        return f"one label alone matches no node; add `{missing}: {ANY_LABEL}` if the other is all that matters"


class Affinity(Labels, frozen=True, kw_only=True):
    """Where tasks want to run. Without labels, that is beside their inputs."""

    mode: Literal["prefer", "require"] = "prefer"
    wait: Milliseconds = 0  # how long `prefer` holds out while the nodes that it wants are full

    def __post_init__(self) -> None:
        if self.mode == "require" and self.slip():
            raise ValueError(self.slip())
        if self.mode == "require" and self.wait:
            raise ValueError("`require` waits for ever, so `wait` needs `mode: prefer`")


class DataTraits(Record, frozen=True, kw_only=True):
    """The fields that a stored dataset and a stage's output share."""

    name: Name
    size: Bytes
    replicas: Replicas = 1
    affinity: Labels | None = None


class Network(Record, frozen=True, kw_only=True):
    """How fast one transfer goes. Transfers do not slow each other."""

    bandwidth: BytesPerSecond = 100 * 2**20
    datacenter_bandwidth: BytesPerSecond | None = None  # within one; by default `bandwidth`
    rack_bandwidth: BytesPerSecond | None = None  # within one; by default `datacenter_bandwidth`

    def transfer_time(self, size: int, distance: int = REMOTE) -> int:
        """In milliseconds, rounded up."""
        if distance == SAME_NODE:
            return 0
        speed = self.rack_bandwidth if distance == SAME_RACK else None
        speed = speed or (self.datacenter_bandwidth if distance <= SAME_DATACENTER else None) or self.bandwidth
        return min(-(-size * 1000 // speed), MAX_TIME)


def distance(one: NodeTraits, one_rack: str, other: NodeTraits, other_rack: str) -> int:
    """Between two different nodes."""
    if one.datacenter != other.datacenter:
        return REMOTE
    if one_rack == other_rack:
        return SAME_RACK
    return REMOTE if one.datacenter is None else SAME_DATACENTER
