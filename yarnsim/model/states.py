"""What a simulation reports about itself. Times are milliseconds; resources list every type, memory in MB."""

from typing import Any, Literal

from msgspec import Struct

from yarnsim.model.jobs import Recorded

# Every event has `t` and `event`; the other fields depend on its kind.
Event = dict[str, Any]

# `waiting`: held back by a limit on running apps. `accepted`: runnable, but without a container so far.
AppPhase = Literal["rejected", "waiting", "accepted", "running", "finished", "failed"]


class QueueState(Struct, frozen=True, kw_only=True):
    name: str
    is_leaf: bool
    is_declared: bool
    policy: str
    tradeoff: float
    weight: float
    min: dict[str, int]
    max: dict[str, int]  # only the types that have a maximum
    max_container: dict[str, int]  # likewise
    max_apps: int | None
    preemptable: bool
    used: dict[str, int]
    demand: dict[str, int]  # as of the last update, like the fair share
    fair_share: dict[str, int]
    steady_share: dict[str, int]
    am_used: dict[str, int]
    am_max: dict[str, int]  # empty for a parent, and where the AM share is off
    reserved: dict[str, int]
    containers: int
    reserved_containers: int
    runnable_apps: int
    waiting_apps: int
    starved: bool  # an app in this leaf asks for more while far below its share, or the leaf below its minimum
    # Amount x milliseconds since the start.
    used_area: dict[str, float]
    fair_share_area: dict[str, float]


class NodeState(Struct, frozen=True, kw_only=True):
    name: str
    rack: str
    capacity: dict[str, int]
    free: dict[str, int]
    containers: int
    reserved_for: str | None
    draining: bool = False


class AppState(Struct, frozen=True, kw_only=True):
    name: str
    user: str
    queue: str
    phase: AppPhase
    unmanaged: bool
    submitted: int
    started: int | None  # its first container
    ended: int | None
    granted: int
    preempted: int
    containers: int  # running now
    pending: int  # asked for and not yet granted
    used: dict[str, int]
    demand: dict[str, int]
    fair_share: dict[str, int]
    asked: dict[str, int]  # the sum of its outstanding requests, now
    reserved: dict[str, int]
    used_area: dict[str, float]  # amount x milliseconds
    preempted_ms: int  # for which its preempted containers had run
    tasks: int  # 0 without stages
    tasks_done: int  # in its last attempt
    reason: str = ""  # why it was rejected or failed
    recorded: Recorded | None = None

    @property
    def wait(self) -> int | None:
        """From its submission to its first container, if it got one."""
        return None if self.started is None else self.started - self.submitted

    @property
    def completion(self) -> int | None:
        """From its submission to its end, if it finished."""
        return self.ended - self.submitted if self.phase == "finished" and self.ended is not None else None


class StageState(Struct, frozen=True, kw_only=True):
    """In the app's last attempt."""

    name: str  # its number, from 1, if it has none
    after: list[int]  # the positions of the stages that it waits for
    count: int
    running: int
    done: int  # tasks that have run and will not run again, whether or not they succeeded
    cancelled: int
    started: int | None  # its first task
    ended: int | None


class ProfileState(Struct, frozen=True, kw_only=True):
    """The runtimes that were learned under one name."""

    count: int
    min_s: float
    mean_s: float
    max_s: float


class TaskTotals(Struct, frozen=True, kw_only=True):
    """Over the apps whose masters follow each task."""

    succeeded: int
    failed: int
    ignored: int
    cancelled: int
    failed_runs: int
    locality: dict[str, int]  # runs that read data, by how near it was
    affinity_met: int  # runs that asked for labels, on a node that has them
    affinity_missed: int
    bytes_moved: int  # to tasks
    bytes_saved: int  # from draining nodes
    profiles: dict[str, ProfileState]


class PlanState(Struct, frozen=True, kw_only=True):
    """An app that has a planner. Both makespans count from its first plan, which its master makes on starting."""

    app: str
    planned_makespan_s: float | None  # None: some task has no node
    actual_makespan_s: float | None  # None: it has not finished
    replans: int
    moves: int  # of waiting tasks to idle nodes


class Totals(Struct, frozen=True, kw_only=True):
    """What a simulation has added up by some time."""

    t: int
    submitted: int
    granted: int
    preempted: int
    capacity_area: dict[str, float]
    queues: list[QueueState]


class Blocked(Struct, frozen=True, kw_only=True):
    """A gate's refusal: the rule that blocks, whose limit it is, and by how much."""

    rule: Literal[
        "user_apps",
        "queue_apps",
        "am_share",
        "queue_max",
        "node_size",
        "no_room",
        "reserved",
        "locality",
        "no_ask",
        "no_host",
        "data",
    ]
    owner: str  # a queue (possibly an ancestor), a user, a node, a stage or a dataset
    unit: str = ""  # a resource type, or "apps"
    needed: int = 0  # what would be in use after the grant
    limit: int = 0


class Verdict(Struct, frozen=True, kw_only=True):
    """How an `expect` step came out. Both sides have the same keys."""

    step: int  # its position among the scenario's steps
    t: int
    subject: str
    passed: bool
    expected: dict[str, Any]
    actual: dict[str, Any]
