"""Backfill: the space that stands idle on a reserved node goes to tasks that will not delay the reservation."""

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import add, clone, fits
from yarnsim.scheduler.entities import Container, Gap, Node


def gap_before_reservation(node: Node) -> Gap | None:
    """None if it is not known when the reserved container will fit."""
    reserved = node.reserved_size
    assert reserved is not None
    spare = clone(node.free)
    add(spare, reserved.amounts, -1)
    nothing = clone(spare)
    add(nothing, spare, -1)
    until: i64 = -1
    for container in sorted(node.running(), key=_expected_end):
        end = _expected_end(container)
        if end > until and fits(nothing, spare):
            break
        if end >= UNLIMITED:
            return None
        until = end
        add(spare, container.size.amounts, 1)
    return Gap(until, spare) if fits(nothing, spare) else None


def _expected_end(container: Container) -> int:
    if container.is_master:
        return UNLIMITED
    return container.request.expected_end(container.since, container.node.speed)
