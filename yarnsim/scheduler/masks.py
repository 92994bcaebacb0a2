"""Keeps the size masks of apps, queues and nodes true (see `sizes`).

A mask must widen the moment that its owner could use more. It may narrow late: a failed search tightens it.
"""

from typing import Final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import kinds
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.gates import am_share, available
from yarnsim.scheduler.locality import counts_misses
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.sizes import ALL_BITS, ATTENTION, GRANT_BITS, VISIT_BITS, Size
from yarnsim.scheduler.state import Scheduler

_MANY_REQUESTS: Final = 32


def refresh_app(scheduler: Scheduler, app: App) -> None:
    mask = _wanted_by(scheduler, app)
    gained = mask & ~app.mask
    app.mask = mask
    if gained != 0:
        _widen(app.leaf, gained)


def refresh_leaf(scheduler: Scheduler, leaf: Queue) -> None:
    for app in leaf.lineup.members:
        assert isinstance(app, App)
        refresh_app(scheduler, app)


def refresh_room(scheduler: Scheduler, queue: Queue) -> None:
    queue.room = scheduler.sizes.fitting(queue.headroom) if queue.has_max else i64(ALL_BITS)
    queue.mask &= queue.room
    _widen(queue, queue.inner_mask)


def refresh_offer(scheduler: Scheduler, node: Node) -> i64:
    """The bits for which the queues are worth searching on this node."""
    offer: i64 = 0
    if node.reserved_for is None:
        offer = (scheduler.sizes.fitting(node.free) & GRANT_BITS) | node.visit_bits
    elif scheduler.packer.backfills:
        offer = scheduler.sizes.fitting(node.free) & GRANT_BITS
    node.offer = offer | (node.offer & ATTENTION)
    node.group.offer |= offer
    return offer


def refresh_node(scheduler: Scheduler, node: Node) -> None:
    node.visit_bits = scheduler.sizes.fitting(node.capacity) & VISIT_BITS
    refresh_offer(scheduler, node)


def refresh_for_new_sizes(scheduler: Scheduler) -> None:
    for node in scheduler.nodes.values():
        refresh_node(scheduler, node)
    for queue in scheduler.queues.values():
        if queue.has_max:
            refresh_room(scheduler, queue)


def wake_masters_awaiting_space(scheduler: Scheduler) -> None:
    awaited = scheduler.awaited_space
    for kind in range(kinds(awaited)):
        if available(scheduler, kind) >= awaited[kind]:
            break
    else:
        return
    leaves = scheduler.leaves_awaiting_space
    scheduler.leaves_awaiting_space = []
    for kind in range(kinds(awaited)):
        awaited[kind] = UNLIMITED
    for leaf in leaves:
        leaf.awaits_free_space = False
        refresh_leaf(scheduler, leaf)


def is_large(app: App, size: Size) -> bool:
    """Whether the size reaches the threshold for reservations."""
    return size.is_large_by_shares if app.leaf.lineup.policy.uses_all_types else size.is_large_by_memory


def _widen(leaf: Queue, bits: i64) -> None:
    queue: Queue | None = leaf
    while queue is not None:
        queue.inner_mask |= bits
        bits &= queue.room & ~queue.mask
        if bits == 0:
            return
        queue.mask |= bits
        queue = queue.parent


def _wanted_by(scheduler: Scheduler, app: App) -> i64:
    if app.position < 0:
        return 0
    if not scheduler.sizes.prunes:
        return ALL_BITS
    if not app.competes() or (app.awaits_master and _master_is_held_back(scheduler, app)):
        return 0
    if len(app.requests) > _MANY_REQUESTS:  # a wide workflow, for which going through them all would be quadratic
        may_visit = app.may_name_places or app.sizes_by_class or app.is_starved()
        return app.asked_bits if may_visit else app.asked_bits & GRANT_BITS
    mask: i64 = 0
    for request in app.requests:
        mask |= request.size.grant_bit | request.other_sizes
        if _cares_for_full_nodes(scheduler, app, request):
            mask |= request.size.visit_bit
    return mask


def _cares_for_full_nodes(scheduler: Scheduler, app: App, request: Request) -> bool:
    if request.other_sizes != 0 or counts_misses(scheduler, app, request):
        return True
    has_quota = request.has_rows or len(app.reserved) < scheduler.reservation_quota
    return has_quota and is_large(app, request.size) and app.is_starved()


def _master_is_held_back(scheduler: Scheduler, app: App) -> bool:
    """Where the AM share follows the cluster's free space, also notes how much is worth another look."""
    blocked = am_share(scheduler, app)
    if blocked is None:
        return False
    leaf = app.leaf
    kind = scheduler.resource_types.index(blocked.unit)
    free = available(scheduler, kind)
    if leaf.fair_share[kind] == 0 and free < leaf.max_share[kind] and leaf.max_am_share > 0.0:
        enough = int(min(float(blocked.needed - 1) / leaf.max_am_share, float(UNLIMITED)))
        scheduler.awaited_space[kind] = min(scheduler.awaited_space[kind], enough)
        if not leaf.awaits_free_space:
            leaf.awaits_free_space = True
            scheduler.leaves_awaiting_space.append(leaf)
    return True
