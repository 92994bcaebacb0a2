"""The facts that explanations are made of. Times are milliseconds; resources list every type, memory in MB."""

from typing import Literal

from msgspec import Struct

from yarnsim.model.states import Blocked

# When several hold, the first counts.
Cause = Literal[
    "dependencies",
    "user_apps",
    "queue_apps",
    "am_share",
    "queue_max",
    "no_host",
    "node_size",
    "no_room",
    "reserved",
    "locality",
    "turn",
]


class Wait(Struct, frozen=True):
    """A stretch of time in which one cause held an app back."""

    start: int
    end: int
    cause: Cause
    subject: str  # the queue or user whose limit it is, the resource that nodes lack, a dataset or a stage


class Kill(Struct, frozen=True, kw_only=True):
    """A preempted container, and the request that it died for."""

    t: int
    container: str
    app: str
    node: str
    is_master: bool
    for_app: str
    for_size: dict[str, int]
    for_place: str | None
    text: str = ""


class Terms(Struct, frozen=True, kw_only=True):
    """The settings in force on a queue that a QueueState leaves out. None: no limit, or never."""

    max_am_share: float | None
    min_share_timeout: int | None
    fair_share_timeout: int | None
    fair_share_threshold: float


class NodeTally(Struct, frozen=True, kw_only=True):
    """How the nodes stand towards one container. Each counts once."""

    too_small: int
    full: int
    reserved: int
    open: int
    short_of: dict[str, int]  # by type, how many of the full ones lack it
    holders: list[str]  # the apps that have reserved the reserved ones


class Situation(Struct, frozen=True, kw_only=True):
    """An app's first request at one instant."""

    cause: Cause
    blocked: Blocked | None
    is_master: bool
    size: dict[str, int]
    asked: dict[str, int]  # before rounding
    count: int
    places: list[str]  # the nodes and racks that it names
    is_strict: bool
    misses: int
    is_noticed: bool  # an update has seen the request
    is_below_share: bool
    apps_ahead: int  # in its leaf's order
    own_reservations: int
    nodes: NodeTally
    am_base: dict[str, int]  # what its leaf's AM share is a part of


class Spared(Struct, frozen=True, kw_only=True):
    """Containers of one app that preemption may not take, for one reason."""

    app: str
    queue: str
    reason: Literal["queue", "master", "share"]
    containers: int
    used: dict[str, int]
    fair_share: dict[str, int]


class PreemptionFacts(Struct, frozen=True, kw_only=True):
    utilization: float
    is_busy: bool
    due: dict[str, int]  # the part of its fair share below which the app is starved
    below_fair_for: int | None  # since Hadoop last saw it at that level; None: it is at it
    below_min_for: int | None  # likewise for its leaf and the leaf's minimum
    lack: dict[str, int]
    covers_container: bool
    paused_until: int | None
    claimed: dict[str, int]  # what is being freed for it
    has_victims: bool
    takeable: int  # containers that could each be taken, if it were the only one
    spared: list[Spared]


class Standing(Struct, frozen=True, kw_only=True):
    """A queue or an app, just before a search for one container on one node."""

    name: str
    is_app: bool
    depth: int
    needy: bool
    share: float | None  # usage for its weight, as a part of the cluster
    fitness: float | None  # None: it has nothing that fits
    packs: bool  # its parent's tradeoff is below 1
    size: dict[str, int] | None = None  # of the request that an app puts forward
    blocked: Blocked | None = None
    is_noticed: bool = True
    is_window_pick: bool | None = None  # None: not an app in a leaf with a scheduling window


class SearchFacts(Struct, frozen=True, kw_only=True):
    free: dict[str, int]
    standings: list[Standing]  # the tree in policy order, depth first


class HeartbeatFacts(Struct, kw_only=True):
    t: int
    node: str
    capacity: dict[str, int]
    free: dict[str, int]  # once its finished containers are reported
    held_for: str | None  # its reservation before
    held_size: dict[str, int] | None
    claimants: list[str]
    direct: list[str] = []  # the apps that got containers without a search, by a claim or the reservation
    searches: list[SearchFacts] = []
    winners: list[str] = []  # the apps that the searches served, in order
    backfilled: list[str] = []  # those served in the gap before its reservation
    holder_after: str | None = None


class Trial(Struct, frozen=True, kw_only=True):
    """What becomes of the smallest possible app in a leaf."""

    size: dict[str, int]  # of its AM, and of each task
    refused_by: str | None  # the setting for which it is rejected
    when_busy: Blocked | None  # what keeps its AM from starting while every leaf has an app
    when_alone: Blocked | None  # on an empty cluster
    beside_master: Blocked | None  # what keeps one task from joining the AM
