"""A queue file: the tree, its defaults, and the scheduler's settings. None always means "not set here"."""

from collections.abc import Iterator
from typing import Annotated, Final, Literal

from msgspec import Meta, field

from yarnsim.model.limits import MAX_WEIGHT
from yarnsim.model.placement import Rule, check_rules
from yarnsim.model.plugins import BUILT_IN
from yarnsim.model.settings import Ratio, Settings
from yarnsim.model.values import Fraction, Int32, Milliseconds, Quota, Record
from yarnsim.model.window import WindowSpec

ROOT: Final = "root"

# A built-in name, or that of a plugin.
PolicyName = Annotated[str, Meta(extra={"unit": "policy"}, examples=list(BUILT_IN["policy"]))]
FitnessName = Annotated[str, Meta(extra={"unit": "fitness"}, examples=list(BUILT_IN["fitness"]))]
Weight = Annotated[float, Meta(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]
Timeout = Milliseconds | Literal["never"]


def full_name(queue: str) -> str:
    return queue if queue == ROOT or queue.startswith(f"{ROOT}.") else f"{ROOT}.{queue}"


class Acl(Record, frozen=True, kw_only=True):
    """Who has access. A user or group named `*` is everyone."""

    users: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()


class QueueSpec(Record, frozen=True, kw_only=True):
    policy: PolicyName | None = None
    tradeoff: Fraction | None = None  # for the whole subtree
    weight: Weight = 1.0
    min: Quota | None = None
    max: Quota | None = None
    max_child: Quota | None = None  # the maximum of each undeclared child
    max_container: Quota | None = None  # inherited
    max_apps: Int32 | None = None
    max_am_share: Ratio | None = None  # -1: no limit
    window: WindowSpec | None = None

    # Inherited; root has no timeouts and a threshold of 0.5.
    min_share_timeout: Timeout | None = None
    fair_share_timeout: Timeout | None = None
    fair_share_threshold: Fraction | None = None
    preemptable: bool = True  # false binds the whole subtree

    # Either list, here or on an ancestor, lets a user submit. Root admits everyone, the others nobody.
    submit_acl: Acl | None = None
    admin_acl: Acl | None = None

    parent: bool = False  # a parent even while it has no children
    reservable: bool = False  # Hadoop's <reservation>: a parent whose apps land in a child, NAME-default
    queues: dict[str, QueueSpec] = {}

    def __post_init__(self) -> None:
        for name in self.queues:
            if not name or "." in name or name != name.strip():
                raise ValueError(f"the queue name {name!r} is blank, or has a dot or outer spaces")
        if self.queues or self.parent:
            if self.max_am_share is not None:
                raise ValueError("only a leaf queue can have a maximum AM share")
            if self.window is not None:
                raise ValueError("only a leaf queue can have a scheduling window")
            if self.reservable:
                raise ValueError("only a leaf queue can be reservable")

    @property
    def is_leaf(self) -> bool:
        return not (self.queues or self.parent or self.reservable)


class Defaults(Record, frozen=True, kw_only=True):
    """What every queue has unless it says otherwise, root and parents included."""

    policy: Literal["fair", "drf", "mrf", "hdrf"] = "fair"
    max: Quota | None = None
    max_apps: Int32 | None = None
    max_am_share: Ratio = 0.5
    max_apps_per_user: Int32 | None = None


class UserSpec(Record, frozen=True, kw_only=True):
    max_apps: Int32


class Packing(Record, frozen=True, kw_only=True):
    """How the scheduler chooses when the tradeoff is below 1, and whether it fills the gaps before reservations."""

    shortlist: Literal["band", "rank"] = "band"
    fitness: FitnessName = "dot"
    lookahead: Annotated[int, Meta(ge=1, le=10_000)] = 8
    remote_penalty: Fraction = 0.1
    backfill: bool = False  # at any tradeoff


class Config(Record, frozen=True, kw_only=True):
    tradeoff: Fraction = 1.0
    packing: Packing = field(default_factory=Packing)
    scheduler: Settings = field(default_factory=Settings)
    defaults: Defaults = field(default_factory=Defaults)
    root: QueueSpec = field(default_factory=QueueSpec)
    users: dict[str, UserSpec] = {}
    # None: the rules that the settings imply. Empty: whichever rules are already in force.
    placement: tuple[Rule, ...] | None = None
    strict: bool = True  # false: the file may declare queues whose policy keeps them from being created
    implied_root: bool = False  # Hadoop's file has no element for root, which a reload takes as dropping it

    def __post_init__(self) -> None:
        check_rules(self.placement or ())

    def walk(self) -> Iterator[tuple[str, QueueSpec]]:
        """Every declared queue with its full name, parents first."""
        stack = [(ROOT, self.root)]
        while stack:
            path, spec = stack.pop()
            yield path, spec
            stack.extend((f"{path}.{name}", child) for name, child in reversed(spec.queues.items()))

    def leaves(self) -> list[str]:
        return [path for path, spec in self.walk() if spec.is_leaf and path != ROOT]
