"""What `why` says about an app. Times are milliseconds."""

from typing import Literal

from msgspec import Struct

from yarnsim.analysis.in_force import Setting
from yarnsim.model.explanations import Cause, Kill, Wait
from yarnsim.model.states import AppPhase

# `stuck`: nothing more can happen. `never`: it could not run even with the cluster to itself.
Outlook = Literal["finished", "unfinished", "stuck", "never", "rejected", "failed"]


class Link(Struct, frozen=True):
    """One step from the app towards the setting that holds it back."""

    text: str
    setting: Setting | None = None


class CauseTotal(Struct, frozen=True, kw_only=True):
    cause: Cause
    subject: str
    text: str
    ms: int
    before_start_ms: int  # the part before its first container


class Condition(Struct, frozen=True):
    """One of the things that must all hold before a container is preempted for the app."""

    name: Literal["enabled", "utilization", "starved", "timeout", "size", "victims"]
    passed: bool
    text: str


class Outcome(Struct, frozen=True, kw_only=True):
    """How a whole run went: for the app, and for all apps."""

    phase: AppPhase
    wait_ms: int | None  # until its first container
    completion_ms: int | None
    containers: int  # that it holds at the end
    finished: int
    mean_completion_ms: int | None
    preempted: int


class Proposal(Struct, frozen=True, kw_only=True):
    changes: dict[str, str]  # by dotted name, with values as in queues.yaml
    text: str
    before: Outcome
    after: Outcome
    helps: bool


class AppAnswer(Struct, frozen=True, kw_only=True):
    app: str
    queue: str
    user: str
    outlook: Outlook
    headline: str
    submitted: int
    started: int | None
    ended: int | None
    containers_by_node: dict[str, int]

    at: int
    cause: Cause | None  # at that moment
    chain: list[Link]
    preemption: list[Condition]
    spared: list[str]

    waiting_ms: int
    causes: list[CauseTotal]  # the longest first
    intervals: list[Wait]
    kills: list[Kill]
    proposals: list[Proposal]
    assumptions: tuple[str, ...] = ()
