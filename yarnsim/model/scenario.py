"""All that a run depends on. The same scenario gives the same events, byte for byte."""

from collections.abc import Collection, Iterable, Iterator
from typing import Final

from yarnsim.model.errors import InputError, did_you_mean
from yarnsim.model.jobs import Stage
from yarnsim.model.limits import (
    MAX_DRAWS,
    MAX_JOBS,
    MAX_NODES,
    MAX_QUEUE_DEPTH,
    MAX_QUEUES,
    MAX_RESOURCE_TYPES,
    MAX_TASKS,
    MAX_TRACKED_TASKS,
)
from yarnsim.model.queues import Config
from yarnsim.model.steps import (
    AddDataset,
    AddNode,
    Advance,
    AnyStep,
    Ask,
    DrainNode,
    Expect,
    Finish,
    Heartbeat,
    Move,
    Reload,
    RemoveNode,
    ResizeNode,
    Run,
    Step,
    Submit,
)
from yarnsim.model.values import MEMORY, VCORES, Record

TOO_MANY_JOBS: Final = f"there are more than {MAX_JOBS:,} jobs"
TOO_MANY_NODES: Final = f"there are more than {MAX_NODES:,} nodes"
TOO_MANY_QUEUES: Final = f"there are more than {MAX_QUEUES:,} queues"
TOO_MANY_TASKS: Final = f"there are more than {MAX_TASKS:,} tasks in all"
TOO_MANY_TYPES: Final = f"there are more than {MAX_RESOURCE_TYPES} resource types"
TOO_MANY_DRAWS: Final = f"more than {MAX_DRAWS:,} durations would be drawn"
_TOO_DEEP: Final = f"queues are nested more than {MAX_QUEUE_DEPTH} deep"


class StepError(InputError):
    """A step that cannot stand where it does. A reader turns its position into a line."""

    def __init__(self, cause: str, position: int) -> None:
        super().__init__(f"step {position + 1}: {cause}")
        self.args = (cause, position)  # what pickle calls the constructor with
        self.problem = cause
        self.position = position


class Scenario(Record, frozen=True, kw_only=True):
    config: Config
    steps: tuple[AnyStep, ...]
    seed: int = 0

    def __post_init__(self) -> None:
        _check_tree(self.config)
        StepCheck(self.resource_types()).admit(self.steps)

    def resource_types(self) -> tuple[str, ...]:
        return resource_types_of(self.config.scheduler.resource_types, self.steps)


def resource_types_of(declared: Iterable[str], steps: Iterable[Step]) -> tuple[str, ...]:
    """Memory, vcores, the declared types, and then any others that nodes have."""
    on_nodes = [kind for step in steps if type(step) is AddNode or type(step) is ResizeNode for kind in step.resources]
    return tuple(dict.fromkeys((MEMORY, VCORES, *declared, *on_nodes)))


def unknown_type(kind: str, known: Collection[str]) -> str:
    hint = did_you_mean(kind, known) or f"; the nodes and the settings have only {', '.join(known)}"
    return f"unknown resource type {kind!r}{hint}"


def queues_past_limits(config: Config) -> Iterator[tuple[str, str]]:
    """Each one's name, and the limit."""
    for count, (name, _) in enumerate(config.walk()):
        if count > MAX_QUEUES or name.count(".") > MAX_QUEUE_DEPTH:
            yield name, TOO_MANY_QUEUES if count > MAX_QUEUES else _TOO_DEEP


def _check_tree(config: Config) -> None:
    for _, cause in queues_past_limits(config):
        raise InputError(cause)


def _check_depth(queue: str) -> None:
    if queue.count(".") >= MAX_QUEUE_DEPTH + queue.startswith("root."):
        raise InputError(_TOO_DEEP)


class StepCheck:
    """Follows a sequence of steps without playing it, and refuses one that makes no sense in its place."""

    def __init__(self, resource_types: tuple[str, ...]) -> None:
        self._types = frozenset(resource_types[:MAX_RESOURCE_TYPES])
        self._nodes: set[str] = set()
        self._apps: dict[str, bool] = {}  # whether a `finish` has freed the name
        self._draining: set[str] = set()  # which may have left by now
        self._datasets: set[str] = set()
        self._inputs: dict[str, int] = {}  # the position of the first step that reads each
        self._position = 0
        self._now = 0
        self._tasks = 0

    def admit(self, steps: Iterable[AnyStep]) -> None:
        try:
            for self._position, step in enumerate(steps):
                if type(step) is Run or type(step) is Advance:
                    if step.until is not None:
                        if step.until < self._now:
                            raise InputError(f"the clock cannot go back from {self._now} ms to {step.until} ms")
                        self._now = step.until
                elif type(step) is Submit:
                    self._submit(step)
                elif type(step) is AddNode:
                    self._add_node(step)
                else:
                    self._admit_rarer(step)
        except InputError as error:
            raise StepError(error.cause, self._position) from None
        for name, position in self._inputs.items():
            if name not in self._datasets:
                raise StepError(f"there is no dataset named {name!r}{did_you_mean(name, self._datasets)}", position)

    def _admit_rarer(self, step: AnyStep) -> None:
        if type(step) is Heartbeat:
            self._check_node(step.node)
        elif type(step) is RemoveNode:
            self._check_node(step.node)
            self._nodes.remove(step.node)
        elif type(step) is DrainNode:
            self._check_node(step.node)
            self._draining.add(step.node)
        elif type(step) is ResizeNode:
            self._check_node(step.node)
            self._add_tasks(0, step.resources)
        elif type(step) is AddDataset:
            for node in step.nodes:
                self._check_node(node)
            self._add_dataset(step.name)
        elif type(step) is Ask:
            self._check_app(step.app)
            self._add_tasks(step.count, step.resources)
        elif type(step) is Move:
            self._check_app(step.app)
            _check_depth(step.queue)
        elif type(step) is Finish:
            self._check_app(step.app)
            self._apps[step.app] = True
        elif type(step) is Reload and step.queues is not None:
            _check_tree(step.queues)
        elif type(step) is Expect:
            if step.app is not None:
                self._check_app(step.app)
            for resources in (step.used, step.demand, step.fair_share, step.steady_share):
                self._add_tasks(0, resources or {})

    def _add_node(self, step: AddNode) -> None:
        if step.node in self._nodes and step.node not in self._draining:
            raise InputError(f"there already is a node named {step.node!r}")
        if len(self._nodes) >= MAX_NODES:
            raise InputError(TOO_MANY_NODES)
        if len(self._types) == MAX_RESOURCE_TYPES and not self._types.issuperset(step.resources):
            raise InputError(TOO_MANY_TYPES)
        self._add_tasks(0, step.resources)
        if MEMORY not in step.resources or VCORES not in step.resources:
            # A node may bring a new type, but one that stands in for memory or vcores is a slip.
            missing = {MEMORY, VCORES} - step.resources.keys()
            for kind in step.resources:
                if kind not in (MEMORY, VCORES) and did_you_mean(kind, missing):
                    raise InputError(unknown_type(kind, missing))
        self._nodes.add(step.node)
        self._draining.discard(step.node)

    def _submit(self, step: Submit) -> None:
        if not self._apps.get(step.app, True):
            raise InputError(f"there already is an app named {step.app!r}")
        _check_depth(step.queue)
        if step.am is not None:
            self._add_tasks(0, step.am)
        if step.spark is not None:
            self._add_tasks(step.spark.initial_executors(), step.spark.executor)
        stages, before = step.stages or (), self._tasks
        for stage in stages:
            self._add_tasks(stage.count, stage.resources)
            if stage.inputs or stage.outputs:
                self._use_data(stage)
        if self._tasks - before > MAX_TRACKED_TASKS and step.tracks_tasks(stages):
            raise InputError(f"a job whose master follows each task may have {MAX_TRACKED_TASKS:,} tasks")
        self._apps[step.app] = False

    def _use_data(self, stage: Stage) -> None:
        for name in stage.inputs:
            self._inputs.setdefault(name, self._position)
        for output in stage.outputs:
            self._add_dataset(output.name)

    def _add_dataset(self, name: str) -> None:
        if name in self._datasets:
            raise InputError(f"there already is a dataset named {name!r}")
        self._datasets.add(name)

    def _add_tasks(self, count: int, size: dict[str, int]) -> None:
        if not self._types.issuperset(size):
            raise InputError(unknown_type(min(size.keys() - self._types), sorted(self._types)))
        if self._tasks + count > MAX_TASKS:
            raise InputError(TOO_MANY_TASKS)
        self._tasks += count

    def _check_node(self, name: str) -> None:
        if name not in self._nodes:
            raise InputError(f"there is no node named {name!r} at this point{did_you_mean(name, sorted(self._nodes))}")

    def _check_app(self, name: str) -> None:
        if name not in self._apps:
            raise InputError(f"no app named {name!r} has been submitted{did_you_mean(name, self._apps)}")
