"""A workload: jobs, and the cluster that they run on. Every trace is read into one."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import asdict

from yarnsim.model.draws import Choice, Drawn
from yarnsim.model.jobs import Behaviour, Recorded, Stage, TaskTraits
from yarnsim.model.limits import MAX_CRASHES, MAX_JOBS, MAX_NODES, MAX_TASKS
from yarnsim.model.places import DataTraits, Network, NodeTraits, check_capacity
from yarnsim.model.values import MEMORY, VCORES, Int32, Milliseconds, Name, Record, Resources

NodeCount = Annotated[int, Meta(ge=1, le=MAX_NODES)]
TaskCount = Annotated[int, Meta(ge=1, le=MAX_TASKS)]
JobsPerHour = Annotated[float, Meta(ge=1e-6, le=1e12, extra={"unit": "rate"})]
# One size, or a list to choose from.
Sizes = Resources | Annotated[tuple[Resources, ...], Meta(min_length=1)]


class NodeGroup(NodeTraits, frozen=True, kw_only=True):
    """Nodes of one size."""

    name: Name = "n"  # the nodes are n0, n1, ...; groups of one name share the numbering
    count: NodeCount = 1
    resources: Resources
    rack: Name | None = None
    racks: NodeCount | None = None  # how many new racks the group fills; by default one for every 40 nodes
    phase: Milliseconds | None = None  # of every node's heartbeat; None: spread by the seed

    def __post_init__(self) -> None:
        if self.rack is not None and self.racks is not None:
            raise ValueError("give the name of a `rack` or a number of `racks`, not both")
        if min(self.resources.get(MEMORY, 0), self.resources.get(VCORES, 0)) <= 0:
            raise ValueError("a node needs memory and vcores, as in '64 GiB, 16 vcores'")
        check_capacity(self.resources)


class Job(Behaviour, frozen=True, kw_only=True):
    # With gc=False it would be of a Stage's size and share its pools, so that freeing a million would free no memory.

    name: Name
    submit: Milliseconds = 0
    queue: Name | None = "default"  # None: the trace does not say, so any leaf will do
    user: Name = "user"
    groups: tuple[str, ...] | None = None
    am: Resources | None = None
    stages: Annotated[tuple[Stage, ...], Meta(min_length=1)]
    placed: bool = False  # its queue is settled, so no placement rule or ACL applies
    recorded: Recorded | None = None

    def __post_init__(self) -> None:
        self.check(self.stages)


class StagePattern(TaskTraits, frozen=True, kw_only=True):
    """A stage whose numbers are drawn anew for each job."""

    name: Name | None = None
    count: TaskCount | Drawn[TaskCount] = 1
    resources: Sizes
    duration: Milliseconds | Drawn[Milliseconds]
    duration_per: Literal["stage", "task"] = "stage"
    priority: Int32 = 1
    after: tuple[Name, ...] | None = None
    delay: Milliseconds = 0

    def stage(self, count: int, resources: dict[str, int], duration: int | tuple[int, ...]) -> Stage:
        fields = asdict(self)
        fields.update(count=count, resources=resources, duration=duration)
        del fields["duration_per"]
        return Stage(**fields)


class Generator(Behaviour, frozen=True, kw_only=True):
    """Makes the jobs NAME-1, NAME-2, ... With neither `rate` nor `every`, they all arrive at the start."""

    name: Name
    count: Annotated[int, Meta(ge=1, le=MAX_JOBS)] | None = None
    start: Milliseconds = 0
    until: Milliseconds | None = None
    rate: JobsPerHour | None = None  # Poisson arrivals
    every: Milliseconds | Drawn[Milliseconds] | None = None
    queue: Name | Choice[Name] = "default"
    user: Name | Choice[Name] = "user"
    groups: tuple[str, ...] | None = None
    am: Resources | None = None
    stages: Annotated[tuple[StagePattern, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if self.rate is not None and self.every is not None:
            raise ValueError("give a `rate` or `every`, not both")
        if self.count is None and (self.until is None or not (self.rate or self.every)):
            raise ValueError("a generator needs a `count`, or `until` together with a `rate` or `every`")
        if self.until is not None and self.until < self.start:
            raise ValueError("`until` is before `start`")
        sizes = [(each.resources,) if isinstance(each.resources, dict) else each.resources for each in self.stages]
        self.check(tuple(each.stage(MAX_TASKS, size[0], 0) for each, size in zip(self.stages, sizes, strict=True)))


class Dataset(DataTraits, frozen=True, kw_only=True):
    at: Milliseconds = 0  # when it arrives
    nodes: tuple[Name, ...] = ()


class NodeEvent(Record, frozen=True, kw_only=True):
    at: Milliseconds
    add: NodeGroup | None = None
    crash: Name | None = None
    downtime: Milliseconds | None = None  # None: it stays down
    drain: Name | None = None
    timeout: Milliseconds | None = None
    resize: Name | None = None
    to: Resources | None = None

    def __post_init__(self) -> None:
        if sum(each is not None for each in (self.add, self.crash, self.drain, self.resize)) != 1:
            raise ValueError("an event is one of add, crash, drain and resize")
        for detail, kind in (("downtime", "crash"), ("timeout", "drain"), ("to", "resize")):
            if getattr(self, detail) is not None and getattr(self, kind) is None:
                raise ValueError(f"`{detail}` goes with `{kind}`")
        if self.resize is not None and (not self.to or min(self.to.values()) < 0):
            raise ValueError("`resize` needs the node's new amounts, as in `to: 8 vcores`")


class Crashes(Record, frozen=True, kw_only=True):
    """Nodes that crash at random."""

    rate: JobsPerHour  # in the whole cluster
    start: Milliseconds = 0
    until: Milliseconds
    downtime: Milliseconds | Drawn[Milliseconds] | None = None  # None: they stay down

    def __post_init__(self) -> None:
        if self.until < self.start:
            raise ValueError("`until` is before `start`")
        if (self.until - self.start) * self.rate / 3_600_000 > MAX_CRASHES:
            raise ValueError(f"at this rate there would be more than {MAX_CRASHES:,} crashes")


class Window(Record, frozen=True, kw_only=True):
    """The time that the summary covers. Jobs from before it are there to warm the cluster up."""

    start: Milliseconds = 0
    end: Milliseconds | None = None

    def __post_init__(self) -> None:
        if self.end is not None and self.end <= self.start:
            raise ValueError("the window must end after its start")


class Workload(Record, frozen=True, kw_only=True):
    seed: int = 0
    cluster: tuple[NodeGroup, ...] = ()
    jobs: tuple[Job, ...] = ()
    generators: tuple[Generator, ...] = ()
    network: Network | None = None
    datasets: tuple[Dataset, ...] = ()
    events: tuple[NodeEvent, ...] = ()
    crashes: Crashes | None = None
    window: Window | None = None
