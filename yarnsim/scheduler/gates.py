"""The rules that can hold an app back. Each changes nothing, and says whose limit blocks and by how much."""

import math

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.model.states import Blocked
from yarnsim.scheduler.amounts import FITS, first_short, fits, kinds
from yarnsim.scheduler.entities import App, Gap, Node, User
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.sizes import Size
from yarnsim.scheduler.state import Scheduler


def app_limits(user: User, leaf: Queue) -> Blocked | None:
    """May one more app of this user run in this leaf?"""
    if user.runnable_apps >= user.max_apps:
        return Blocked(
            rule="user_apps", owner=user.name, unit="apps", needed=user.runnable_apps + 1, limit=user.max_apps
        )
    queue: Queue | None = leaf
    while queue is not None:
        if queue.runnable_apps >= queue.max_apps:
            needed = queue.runnable_apps + 1
            return Blocked(rule="queue_apps", owner=queue.name, unit="apps", needed=needed, limit=queue.max_apps)
        queue = queue.parent
    return None


def am_share(scheduler: Scheduler, app: App) -> Blocked | None:
    """May this app start its master? The first master in a queue gets no exemption."""
    leaf = app.leaf
    if not app.awaits_master or len(app.requests) == 0 or not limits_masters(leaf):
        return None
    size = app.requests[0].size.amounts
    for kind in range(kinds(size)):
        needed = leaf.am_usage[kind] + size[kind]
        limit = am_limit(scheduler, leaf, kind)
        if needed > limit:
            unit = scheduler.resource_types[kind]
            return Blocked(rule="am_share", owner=leaf.name, unit=unit, needed=needed, limit=limit)
    return None


def limits_masters(leaf: Queue) -> bool:
    return abs(leaf.max_am_share + 1.0) >= 0.0001


def am_limit(scheduler: Scheduler, leaf: Queue, kind: i64) -> i64:
    """The share is a float32, so a tenth of 10240 comes to 1025."""
    return math.ceil(max(float(am_share_base(scheduler, leaf, kind)) * leaf.max_am_share, -float(UNLIMITED)))


def am_share_base(scheduler: Scheduler, leaf: Queue, kind: i64) -> i64:
    """What the AM share is a part of: the fair share, or where that is zero, what the cluster has free."""
    if leaf.fair_share[kind] != 0:
        return leaf.fair_share[kind]
    return min(available(scheduler, kind), leaf.max_share[kind])


def available(scheduler: Scheduler, kind: i64) -> i64:
    """Hadoop refreshes this figure only after a heartbeat, so it overlooks the grants of the one under way."""
    return scheduler.capacity[kind] - scheduler.root.usage[kind] + scheduler.just_granted[kind]


def queue_max(scheduler: Scheduler, leaf: Queue, size: Size) -> Blocked | None:
    """Is there room for this container under the maximum of the leaf and of every ancestor?"""
    queue: Queue | None = leaf
    while queue is not None and queue.is_under_max:
        kind = first_short(size.amounts, queue.headroom) if queue.has_max else i64(FITS)
        if kind != FITS:
            unit, needed = scheduler.resource_types[kind], queue.usage[kind] + size.amounts[kind]
            return Blocked(rule="queue_max", owner=queue.name, unit=unit, needed=needed, limit=queue.max_share[kind])
        queue = queue.parent
    return None


def node_size(scheduler: Scheduler, node: Node, size: Size) -> Blocked | None:
    """Could the node hold this container if it were empty?"""
    kind = first_short(size.amounts, node.capacity)
    if kind == FITS:
        return None
    unit = scheduler.resource_types[kind]
    return Blocked(rule="node_size", owner=node.name, unit=unit, needed=size.amounts[kind], limit=node.capacity[kind])


def strict_locality(request: Request, node: Node) -> Blocked | None:
    """A request that does not relax takes only the racks that it names."""
    if request.relax or request.wants(node.rack):
        return None
    return Blocked(rule="locality", owner=node.name)


def fits_gap(scheduler: Scheduler, gap: Gap, app: App, request: Request, node: Node) -> bool:
    """Would the container be gone in time for the node's reservation, or take only what that does not need?"""
    size = request.size_on(node).amounts
    if not fits(size, node.free):
        return False
    return fits(size, gap.spare) or (
        not app.awaits_master and request.expected_end(scheduler.now, node.speed) <= gap.until
    )


def admits(scheduler: Scheduler, app: App, request: Request, node: Node) -> bool:
    """Hadoop's `hasContainerForNode`: whether the request is a candidate for the node, free space aside."""
    size = request.size_on(node)
    return (
        strict_locality(request, node) is None
        and node_size(scheduler, node, size) is None
        and queue_max(scheduler, app.leaf, size) is None
        and (scheduler.gap is None or fits_gap(scheduler, scheduler.gap, app, request, node))
        and (request.filter is None or request.filter.accepts(node))
    )
