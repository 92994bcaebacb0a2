"""The work inside an app."""

from operator import attrgetter
from typing import Annotated, Final
lazy from graphlib import CycleError, TopologicalSorter

from msgspec import Meta

from yarnsim.model.failures import Failure, OnFailure, Retries
from yarnsim.model.frameworks import MapReduce, Spark
from yarnsim.model.limits import MAX_AMOUNT
from yarnsim.model.places import Affinity, DataTraits
from yarnsim.model.planning import PlannerChoice
from yarnsim.model.values import WATTS, Bytes, Count, Int32, Milliseconds, Name, Record, Resources

Watts = Annotated[int, Meta(ge=0, le=MAX_AMOUNT)]


class _Empty(dict[str, int]):
    """A default that all stages share: msgspec would make each of a million its own plain dict."""


_NOTHING: Final = _Empty()


class TaskTraits(Record, frozen=True, kw_only=True):
    """The fields of a stage for which its master must follow each task. A generator's stages share them."""

    receives: dict[Name, Bytes] = _NOTHING  # what each task reads from earlier stages, which it therefore waits for
    duration_on: dict[Name, Milliseconds] = _NOTHING  # by node or node class, in place of `duration` / its speed
    runs_on: tuple[Name, ...] = ()  # the only nodes or node classes that can run it; empty: all
    affinity: Affinity | None = None
    inputs: tuple[Name, ...] = ()  # datasets that each task reads whole
    outputs: tuple[DataTraits, ...] = ()  # datasets of which each task writes an equal part
    fail: Failure | None = None
    on_failure: OnFailure = "retry"
    watts: Watts | None = None  # what each task draws, which a node that has `watts` must have free
    watts_by_class: dict[Name, Watts] = _NOTHING  # what it draws instead on nodes of these classes
    profile: Name | None = None  # under which its runtimes are learned, together with other stages of that name


_task_traits: Final = attrgetter(*TaskTraits.__struct_fields__)
_NO_TASK_TRAITS: Final = _task_traits(TaskTraits())


class Stage(TaskTraits, frozen=True, kw_only=True, gc=False):
    """A group of like tasks. A job's stages form a DAG, by default the chain in which they are listed."""

    name: Name | None = None
    count: Count = 1
    resources: Resources
    duration: Milliseconds | tuple[Milliseconds, ...]  # one for all tasks, or one each
    priority: Int32 = 1  # smaller goes first
    after: tuple[Name, ...] | None = None  # None: the stage listed before this one
    delay: Milliseconds = 0  # between the end of what it waits for and its ask

    def __post_init__(self) -> None:
        if not (self.count or self.delay):
            raise ValueError("must have a count of at least 1, unless it is a pause, with a `delay`")
        if isinstance(self.duration, tuple) and len(self.duration) != self.count:
            raise ValueError(f"{len(self.duration)} durations are listed for a count of {self.count}")
        if self.watts is None and self.watts_by_class:
            raise ValueError("`watts_by_class` needs `watts` too, for the nodes of any other class")
        if self.watts is not None and WATTS in self.resources:
            raise ValueError("watts are given both as `watts` and among the resources")
        if self.fail is not None and max(self.fail.tasks, default=-1) >= self.count:
            raise ValueError(f"`fail` names task {max(self.fail.tasks)}, but they are numbered 0 to {self.count - 1}")


class Recorded(Record, frozen=True, kw_only=True, gc=False):
    """How an app fared on the real cluster, counted from its submission."""

    wait: Milliseconds | None = None
    completion: Milliseconds | None = None


class Behaviour(Record, frozen=True, kw_only=True):
    """How an app's master behaves. A job, a generator and a `submit` step share these fields."""

    am_startup: Milliseconds = 0  # from the grant of its container to its first ask
    am_heartbeat: Milliseconds | None = None  # None: that of its framework, and otherwise 0, which hears at once
    mapreduce: MapReduce | None = None
    spark: Spark | None = None
    service: bool = False  # its stages are components, whose durations are lifetimes from the submission on
    retries: Retries | None = None
    wait_for_nodes: bool = False  # whether a task that is larger than every node waits, where Hadoop fails the app
    planner: PlannerChoice | None = None

    def tracks_tasks(self, stages: tuple[Stage, ...]) -> bool:
        """Whether its master must follow each task, rather than count them."""
        if self.mapreduce is not None or self.service or self.wait_for_nodes or self.planner is not None:
            return True
        for stage in stages:  # noqa: SIM110 - for each of millions of apps, quicker than a generator
            if _task_traits(stage) != _NO_TASK_TRAITS:
                return True
        return False

    def heartbeat_interval(self) -> int:
        if self.am_heartbeat is not None:
            return self.am_heartbeat
        framework = self.mapreduce or self.spark
        return 0 if framework is None else framework.am_heartbeat

    def check(self, stages: tuple[Stage, ...]) -> None:
        for stage in stages:
            if stage.name is not None or stage.after is not None or stage.receives:
                _check_names(stages)
                break
        if self.mapreduce is not None:
            _check_mapreduce(self, stages)
        if self.spark is not None:
            _check_spark(self, self.spark, stages)
        if self.service and (self.planner is not None or any(stage.outputs for stage in stages)):
            raise ValueError("a service does no work that ends, so it can have no planner and no outputs")


def _check_mapreduce(job: Behaviour, stages: tuple[Stage, ...]) -> None:
    if job.spark is not None or job.service:
        raise ValueError("a job is one of mapreduce, spark and service")
    if predecessors(stages) not in ([[]], [[], [0]]) or not stages[0].count or (stages[1:] and stages[1].delay):
        raise ValueError("a mapreduce job has a stage of maps and, straight after it, at most one of reduces")


def _check_spark(job: Behaviour, spark: Spark, stages: tuple[Stage, ...]) -> None:
    if job.tracks_tasks(stages):
        given = [name for name in ("service", "wait_for_nodes", "planner") if getattr(job, name)]
        for stage in stages:
            traits = zip(TaskTraits.__struct_fields__, _task_traits(stage), _NO_TASK_TRAITS, strict=True)
            given += [name for name, value, default in traits if value != default]
        raise ValueError(f"the tasks of a spark job have no containers of their own, so it cannot have `{given[0]}`")
    for stage in stages:
        if stage.count and not (stage.resources and max(stage.resources.values()) > 0):
            raise ValueError("a spark task must take something of its executor, such as 1 vcore")
        for kind, amount in stage.resources.items():
            if not 0 <= amount <= (most := spark.executor.get(kind, 0)):
                raise ValueError(f"a spark task takes {amount} {kind}, and its executor has {most}")


def predecessors(stages: tuple[Stage, ...]) -> list[list[int]]:
    """For each stage, the positions of those that it waits for."""
    positions = {stage.name: position for position, stage in enumerate(stages)}
    return [
        list(range(max(position - 1, 0), position))
        if stage.after is None and not stage.receives
        else [positions[name] for name in _awaited(stage)]
        for position, stage in enumerate(stages)
    ]


def _awaited(stage: Stage) -> dict[str, object]:
    return dict.fromkeys((*(stage.after or ()), *stage.receives))


def _check_names(stages: tuple[Stage, ...]) -> None:
    known: set[str] = set()
    ahead: list[str] = []  # names that are awaited before they are listed, without which there is no cycle
    for stage in stages:
        if stage.after or stage.receives:
            ahead += [name for name in _awaited(stage) if name not in known]
        if stage.name in known:
            raise ValueError(f"two stages are named {stage.name!r}")
        if stage.name is not None:
            known.add(stage.name)
    for name in ahead:
        if name not in known:
            raise ValueError(f"no stage is named {name!r}")
    if ahead:
        _check_acyclic(stages)


def _check_acyclic(stages: tuple[Stage, ...]) -> None:
    try:
        TopologicalSorter(dict(enumerate(predecessors(stages)))).prepare()
    except CycleError as error:
        cycle = " -> ".join(stages[position].name or f"stage {position + 1}" for position in error.args[1])
        raise ValueError(f"the stages form a cycle: {cycle}") from None
