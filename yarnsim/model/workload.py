"""A workload: jobs, and the cluster that they run on. Every trace is read into one."""

from typing import Annotated, Literal

from msgspec import Meta

from yarnsim.model.draws import Choice, Drawn
from yarnsim.model.jobs import Stage, check_stages
from yarnsim.model.limits import MAX_JOBS, MAX_NODES, MAX_TASKS
from yarnsim.model.planning import PlannerChoice
from yarnsim.model.values import MEMORY, VCORES, Bytes, Int32, Milliseconds, Name, Record, Resources, Speed

NodeCount = Annotated[int, Meta(ge=1, le=MAX_NODES)]
TaskCount = Annotated[int, Meta(ge=1, le=MAX_TASKS)]
JobsPerHour = Annotated[float, Meta(ge=1e-6, le=1e12, extra={"unit": "rate"})]
# One size, or a list to choose from.
Sizes = Resources | Annotated[tuple[Resources, ...], Meta(min_length=1)]


class NodeGroup(Record, frozen=True, kw_only=True):
    """Nodes of one size."""

    name: Name = "n"  # the nodes are n0, n1, ...; groups of one name share the numbering
    count: NodeCount = 1
    resources: Resources
    rack: Name | None = None
    racks: NodeCount | None = None  # how many new racks the group fills; by default one for every 40 nodes
    phase: Milliseconds | None = None  # of every node's heartbeat; None: spread by the seed
    node_class: Name | None = None
    speed: Speed = 1.0

    def __post_init__(self) -> None:
        if self.rack is not None and self.racks is not None:
            raise ValueError("give the name of a `rack` or a number of `racks`, not both")
        if min(self.resources.get(MEMORY, 0), self.resources.get(VCORES, 0)) <= 0:
            raise ValueError("a node needs memory and vcores, as in '64 GiB, 16 vcores'")
        if min(self.resources.values()) < 0:
            raise ValueError("a node cannot have a negative amount of a resource")


class Job(Record, frozen=True, kw_only=True):
    name: Name
    submit: Milliseconds = 0
    queue: Name | None = "default"  # None: the trace does not say, so any leaf will do
    user: Name = "user"
    groups: tuple[str, ...] | None = None
    am: Resources | None = None
    planner: PlannerChoice | None = None
    stages: Annotated[tuple[Stage, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        check_stages(self.stages)


class StagePattern(Record, frozen=True, kw_only=True):
    """A stage whose numbers are drawn anew for each job."""

    name: Name | None = None
    count: TaskCount | Drawn[TaskCount] = 1
    resources: Sizes
    duration: Milliseconds | Drawn[Milliseconds]
    duration_per: Literal["stage", "task"] = "stage"
    priority: Int32 = 1
    after: tuple[Name, ...] | None = None
    receives: dict[Name, Bytes] = {}
    duration_on: dict[Name, Milliseconds] = {}
    runs_on: tuple[Name, ...] = ()


class Generator(Record, frozen=True, kw_only=True):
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
    planner: PlannerChoice | None = None
    stages: Annotated[tuple[StagePattern, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if self.rate is not None and self.every is not None:
            raise ValueError("give a `rate` or `every`, not both")
        if self.count is None and (self.until is None or not (self.rate or self.every)):
            raise ValueError("a generator needs a `count`, or `until` together with a `rate` or `every`")
        if self.until is not None and self.until < self.start:
            raise ValueError("`until` is before `start`")
        check_stages(
            tuple(Stage(name=s.name, after=s.after, receives=s.receives, resources={}, duration=0) for s in self.stages)
        )


class Workload(Record, frozen=True, kw_only=True):
    seed: int = 0
    cluster: tuple[NodeGroup, ...] = ()
    jobs: tuple[Job, ...] = ()
    generators: tuple[Generator, ...] = ()
