"""What `check` reports."""

from typing import Final, Literal

from msgspec import Struct

from yarnsim.analysis.in_force import Setting
from yarnsim.model.errors import Location

Rule = Literal[
    "refused",
    "ignored",
    "overridden",
    "declared-twice",
    "misread",
    "percentage-dropped",
    "zeroed-resource",
    "other-scheduler",
    "queue-not-created",
    "no-app-can-run",
    "zero-maximum",
    "percentage-rounds-to-nothing",
    "am-never-starts",
    "no-room-beside-am",
    "am-waits-while-others-run",
    "default-caps-root",
    "default-caps-parent",
    "maximum-below-minimum",
    "minimums-exceed-cluster",
    "minimums-exceed-parent",
    "weight-breaks-drf",
    "preemption-never-fires",
    "no-effect",
    "acl-admits-everyone",
    "default-queue-rejects",
    "increment-overrides-minimum",
    "no-updates",
]

# The rules whose findings are the readers' notes, each with its fix. Other rules of theirs are judged in the engine.
NOTED: Final[dict[Rule, str]] = {
    "ignored": "Correct it, move it or delete it.",
    "overridden": "Keep the one that you mean, and delete the other.",
    "declared-twice": "Join the two declarations, or rename one.",
    "misread": "Write the value that you mean in a form that Hadoop reads so.",
    "percentage-dropped": "Give amounts, as in 'memory-mb=4096, vcores=4'.",
    "zeroed-resource": "Name every resource type, as in 'memory-mb=4096, vcores=4'.",
    "other-scheduler": "Name the FairScheduler in yarn.resourcemanager.scheduler.class, or the queue file is not read.",
}


class Finding(Struct, frozen=True):
    rule: Rule
    message: str
    fix: str
    location: Location | None = None
    queue: str | None = None


class EffectiveQueue(Struct, frozen=True, kw_only=True):
    name: str
    is_leaf: bool
    settings: dict[str, Setting]
    bound_by: dict[str, str]  # for `max` and `max_apps`, an ancestor whose limit is tighter
    busy_share: dict[str, int] | None  # while every leaf has an app; None without a cluster


class Report(Struct, frozen=True, kw_only=True):
    findings: list[Finding]
    remarks: list[str] = []  # what was assumed, left unchecked or is not modelled
    capacity: dict[str, int] | None = None
    queues: list[EffectiveQueue] = []
