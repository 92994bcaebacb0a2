"""What `check` reports."""

from typing import Final

from msgspec import Struct

from yarnsim.analysis.in_force import Setting
from yarnsim.model.errors import Location

# The rules whose findings are the readers' notes, each with its fix. Other rules of theirs are judged in the engine.
NOTED: Final = {
    "ignored": "Correct it, move it or delete it.",
    "overridden": "Keep the one that you mean, and delete the other.",
    "declared-twice": "Join the two declarations, or rename one.",
    "misread": "Write the value that you mean in a form that Hadoop reads so.",
    "percentage-dropped": "Give amounts, as in 'memory-mb=4096, vcores=4'.",
    "zeroed-resource": "Name every resource type, as in 'memory-mb=4096, vcores=4'.",
    "other-scheduler": "Name the FairScheduler in yarn.resourcemanager.scheduler.class, or the queue file is not read.",
}


class Finding(Struct, frozen=True):
    rule: str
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
