"""Steps: everything that can be done to a simulation. Scripts, workloads, traces and the dashboard all speak these.

A step that names an app which was rejected or has ended does nothing.
"""

from typing import Annotated, Any

from msgspec import Meta

from yarnsim.model.jobs import Behaviour, Recorded, Stage
from yarnsim.model.placement import Rule
from yarnsim.model.places import DataTraits, Network, NodeTraits, check_capacity
from yarnsim.model.queues import Config
from yarnsim.model.values import Count, Fraction, Int32, Milliseconds, Name, Record, Resources


class Step(Record, frozen=True, kw_only=True, tag_field="op"):
    pass


class AddNode(Step, NodeTraits, frozen=True, kw_only=True, tag="add_node"):
    node: Name
    resources: Resources
    rack: Name = "/default-rack"
    phase: Milliseconds = 0  # it heartbeats whenever the time, modulo the heartbeat interval, is this

    def __post_init__(self) -> None:
        check_capacity(self.resources)


class RemoveNode(Step, frozen=True, kw_only=True, tag="remove_node"):
    node: Name


class ResizeNode(Step, frozen=True, kw_only=True, tag="resize_node"):
    """A node grows at once. It shrinks once what it is to lose is free, and kills nothing."""

    node: Name
    resources: Resources  # its new amounts of these types

    def __post_init__(self) -> None:
        check_capacity(self.resources)


class DrainNode(Step, frozen=True, kw_only=True, tag="drain_node"):
    """A node takes nothing new. Once it is empty it saves the data that only it holds, and leaves."""

    node: Name
    timeout: Milliseconds | None = None  # after which the containers that still run are lost


class AddDataset(Step, DataTraits, frozen=True, kw_only=True, tag="add_dataset"):
    nodes: tuple[Name, ...] = ()  # that hold it; by default it is placed by affinity and room


class SetNetwork(Step, Network, frozen=True, kw_only=True, tag="network"):
    """Holds for the transfers that begin from now on."""


class Submit(Step, Behaviour, frozen=True, kw_only=True, tag="submit", gc=False):
    app: Name
    user: Name = "user"
    groups: tuple[str, ...] | None = None  # None: the user's name. A user keeps the groups first given.
    queue: str = "default"
    am: Resources | None = None  # None: an unmanaged app
    stages: tuple[Stage, ...] | None = None  # None: driven by `ask` and `finish` steps
    placed: bool = False  # its queue is settled, so no placement rule or ACL applies
    recorded: Recorded | None = None

    def __post_init__(self) -> None:
        self.check(self.stages or ())


class Ask(Step, frozen=True, kw_only=True, tag="ask"):
    """Sets the outstanding count, as an application master does."""

    app: Name
    count: Count
    resources: Resources
    priority: Int32 = 1
    on: dict[Name, Count] = {}  # counts by node and rack
    relax: bool = True


class Heartbeat(Step, frozen=True, kw_only=True, tag="heartbeat"):
    node: Name
    finished: tuple[str, ...] = ()  # containers that the node reports as done


class Update(Step, frozen=True, kw_only=True, tag="update"):
    """One pass of the update thread, then the choice of preemption victims."""


class Advance(Step, frozen=True, kw_only=True, tag="advance"):
    """Moves the clock without heartbeats or updates."""

    until: Milliseconds


class Run(Step, frozen=True, kw_only=True, tag="run", gc=False):
    """Moves the clock with heartbeats and updates."""

    until: Milliseconds | None = None  # None: until nothing more can happen


class Move(Step, frozen=True, kw_only=True, tag="move"):
    app: Name
    queue: str


class Finish(Step, frozen=True, kw_only=True, tag="finish"):
    app: Name


class Reload(Step, frozen=True, kw_only=True, tag="reload"):
    """Applies another queue file. Its scheduler settings are not read again."""

    queues: Config | None  # None: a file that Hadoop refuses
    problem: str = ""  # why it refuses it
    # Hadoop swaps the rules while parsing, so those of a refused file can still take effect.
    placement: tuple[Rule, ...] | None = ()


class SetTradeoff(Step, frozen=True, kw_only=True, tag="tradeoff"):
    """Overrides the tradeoff at the top of the queue file, also through later reloads."""

    value: Fraction


class Show(Step, frozen=True, kw_only=True, tag="show"):
    """Emits a `queue` event for every queue."""


class Mark(Step, frozen=True, kw_only=True, tag="mark"):
    """The summary covers the time from the first mark to the second, and the apps that were submitted in it."""


class Expect(Step, frozen=True, kw_only=True, tag="expect"):
    """Makes a script a test. Only the fields that are given are compared."""

    # In order, the events since the last `expect`, of the kinds that this list names. Empty: no events at all.
    events: tuple[Annotated[dict[str, Any], Meta(extra={"unit": "event"})], ...] | None = None
    queue: Name | None = None
    app: Name | None = None
    used: Resources | None = None
    demand: Resources | None = None
    fair_share: Resources | None = None
    steady_share: Resources | None = None
    containers: Count | None = None  # running now
    state: Name | None = None

    def __post_init__(self) -> None:
        if self.queue is not None and self.app is not None:
            raise ValueError("an expectation is about a queue or an app, not both")
        facts = (self.used, self.demand, self.fair_share, self.steady_share, self.containers, self.state)
        has_facts, has_subject = any(fact is not None for fact in facts), (self.queue or self.app) is not None
        if has_facts != has_subject or not (has_facts or self.events is not None):
            raise ValueError("expect needs `events`, or a `queue` or `app` with something to compare, such as `used`")
        if (self.queue and self.state) or (self.app and self.steady_share is not None):
            raise ValueError("only an app has a `state`, and only a queue has a `steady_share`")
        if any("event" not in event for event in self.events or ()):
            raise ValueError("each expected event needs its kind, as in `event: granted`")


AnyStep = (
    AddNode
    | RemoveNode
    | ResizeNode
    | DrainNode
    | AddDataset
    | SetNetwork
    | Submit
    | Ask
    | Heartbeat
    | Update
    | Advance
    | Run
    | Move
    | Finish
    | Reload
    | SetTradeoff
    | Show
    | Mark
    | Expect
)
