"""Reservations: a starved app holds a node for a large container that does not fit there yet."""

import math

from librt.vecs import append, pop
from mypy_extensions import i64

from yarnsim.scheduler.allocation import grant
from yarnsim.scheduler.amounts import fits
from yarnsim.scheduler.arithmetic import f32
from yarnsim.scheduler.choice import consider
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.gates import admits, am_share
from yarnsim.scheduler.locality import size_at
from yarnsim.scheduler.masks import is_large, refresh_app
from yarnsim.scheduler.requests import ANYWHERE, NODE_LOCAL, NOWHERE, Request
from yarnsim.scheduler.sizes import Size
from yarnsim.scheduler.state import Scheduler


def quota(scheduler: Scheduler, nodes: i64) -> i64:
    """How many of so many nodes one app may reserve. The product is a float32, which lets 20 nodes allow just 1."""
    return math.ceil(f32(float(nodes) * scheduler.tuning.reservable_nodes))


def may_reserve(scheduler: Scheduler, app: App, node: Node, near: i64, size: Size) -> bool:
    if scheduler.gap is not None or not (
        is_large(app, size) and _has_quota(scheduler, app, node, near) and app.is_starved()
    ):
        return False
    for claim in node.claims:
        if claim.app is app:
            return False
    return node.reserved_for is None or node.reserved_for is app


def reserve(scheduler: Scheduler, app: App, request: Request, node: Node, size: Size) -> None:
    if node.reserved_for is None:
        node.reserved_for = app
        node.reservation_slot = len(app.reserved)
        app.reserved = append(app.reserved, node)
    node.reserved_request = request
    node.reserved_size = size
    node.reservation_is_sound = False
    scheduler.changes += 1


def unreserve(scheduler: Scheduler, app: App, node: Node) -> None:
    app.reserved, last = pop(app.reserved)
    if last is not node:
        last.reservation_slot = node.reservation_slot
        app.reserved[node.reservation_slot] = last
    node.reserved_for = None
    node.stir()
    scheduler.changes += 1
    if len(app.reserved) + 1 >= scheduler.reservation_quota:
        refresh_app(scheduler, app)


def serve_reservation(scheduler: Scheduler, app: App, node: Node) -> bool:
    """Fulfils the node's reservation if it fits now. Returns whether it was valid, which ends the heartbeat."""
    request, size = node.reserved_request, node.reserved_size
    assert request is not None
    assert size is not None
    if not node.reservation_is_sound and not _is_valid(scheduler, app, request, node):
        unreserve(scheduler, app, node)
        return False
    if fits(size.amounts, node.free):
        near = consider(scheduler, app, request, node, True)
        if near != NOWHERE and fits(size_at(request, node, near).amounts, node.free):
            # The container has the size that was reserved, even if the ask has changed since.
            grant(scheduler, app, request, node, near, size)
            unreserve(scheduler, app, node)
    return True


def _is_valid(scheduler: Scheduler, app: App, request: Request, node: Node) -> bool:
    return request.count > 0 and admits(scheduler, app, request, node) and am_share(scheduler, app) is None


def may_lapse_unnoticed(app: App, node: Node) -> bool:
    """Whether the node's reservation can change without anyone stirring the node."""
    request = node.reserved_request
    assert request is not None
    if request.has_rows or request.filter is not None:
        return True
    return app.leaf.is_under_max or app.awaits_master or request.size is not node.reserved_size


def _has_quota(scheduler: Scheduler, app: App, node: Node, near: i64) -> bool:
    if near == ANYWHERE:
        return len(app.reserved) < scheduler.reservation_quota
    if near == NODE_LOCAL:
        return True
    in_rack: i64 = 0
    for other in app.reserved:
        if other.rack == node.rack:
            in_rack += 1
    return in_rack < quota(scheduler, len(scheduler.racks[node.rack]))
