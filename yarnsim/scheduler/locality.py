"""Delay scheduling: a request passes up some heartbeats in the hope of a node near its data."""

from mypy_extensions import i64

from yarnsim.model.limits import MAX_NODES
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.requests import ANYWHERE, NODE_LOCAL, NOWHERE, RACK_LOCAL, Request
from yarnsim.scheduler.sizes import Size
from yarnsim.scheduler.state import Scheduler


def counts_misses(scheduler: Scheduler, app: App, request: Request) -> bool:
    """Whether one more opportunity could alter a later decision. No threshold lies beyond MAX_NODES."""
    return scheduler.tuning.delays and app.may_name_places and request.misses <= MAX_NODES


def next_level(scheduler: Scheduler, request: Request) -> i64:
    """How far the request is willing to go at its next opportunity."""
    tuning = scheduler.tuning
    if not tuning.delays or request.level == ANYWHERE:
        return ANYWHERE
    if request.level == NOWHERE:
        return NODE_LOCAL
    patience = tuning.node_patience if request.level == NODE_LOCAL else tuning.rack_patience
    return request.level + 1 if float(request.misses + 1) > float(scheduler.node_count) * patience else request.level


def count_opportunity(scheduler: Scheduler, app: App, request: Request, level: i64) -> None:
    if counts_misses(scheduler, app, request):
        request.misses += 1
        scheduler.changes += 1
    if level != request.level:
        if request.level != NOWHERE:
            request.misses = 0
        request.level = level


def nearness(request: Request, node: Node, level: i64) -> i64:
    """As what kind of container the request would take this node, or NOWHERE."""
    if not request.has_rows:
        return ANYWHERE if request.relax else NOWHERE
    if request.wants(node.rack):
        if request.wants(node.name):
            return NODE_LOCAL
        if level != NODE_LOCAL:
            return RACK_LOCAL
    return ANYWHERE if request.relax and level == ANYWHERE else NOWHERE


def size_at(request: Request, node: Node, near: i64) -> Size:
    if request.other_sizes == 0:
        return request.size
    if near == ANYWHERE or request.size_by_class is not None:
        return request.size_on(node)
    return request.rows[node.name if near == NODE_LOCAL else node.rack].size


def take(request: Request, node: Node, near: i64) -> None:
    """Counts a grant against the request. A near one tightens its level, but Hadoop leaves the counter running."""
    request.count -= 1
    if near == ANYWHERE:
        return
    request.level = min(request.level, near)
    request.take_from(node.rack)
    if near == NODE_LOCAL:
        request.take_from(node.name)
