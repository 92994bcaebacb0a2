"""How tasks fail, and what their job does about it."""

from typing import Annotated, Literal

from msgspec import Meta

from yarnsim.model.limits import MAX_TRIES
from yarnsim.model.values import Count, Fraction, Name, Record

OnFailure = Literal["retry", "fail", "ignore", "cancel_successors"]
Tries = Annotated[int, Meta(ge=1, le=MAX_TRIES)]


class Failure(Record, frozen=True, kw_only=True):
    """Which runs of a stage's tasks fail: those that meet every condition given."""

    probability: Fraction = 1.0
    on_nodes: tuple[Name, ...] = ()
    tasks: tuple[Count, ...] = ()  # numbered from 0
    times: Count | None = None  # a task that has failed so often fails no more
    after: Fraction = 1.0  # the part of its time that a failing run takes


class Retries(Record, frozen=True, kw_only=True):
    """A task is tried so often on one node, and then placed afresh, up to so many placements."""

    per_node: Tries = 2
    placements: Tries = 2
