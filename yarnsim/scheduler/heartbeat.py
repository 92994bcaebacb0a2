"""One node's heartbeat: the walk down the queue tree that decides who gets its free space."""

from mypy_extensions import i64

from yarnsim.scheduler.allocation import collect_grants, grant
from yarnsim.scheduler.amounts import add, clear, clone, deduct, fits, is_zero
from yarnsim.scheduler.backfill import gap_before_reservation
from yarnsim.scheduler.choice import choose_request
from yarnsim.scheduler.contender import Contender
from yarnsim.scheduler.entities import App, Container, Node
from yarnsim.scheduler.locality import size_at
from yarnsim.scheduler.masks import refresh_app, refresh_offer
from yarnsim.scheduler.packing import fittest
from yarnsim.scheduler.policies import NEEDY
from yarnsim.scheduler.preemption import drop_lapsed_claims
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.reservations import may_lapse_unnoticed, may_reserve, reserve, serve_reservation
from yarnsim.scheduler.state import Scheduler
from yarnsim.scheduler.window import Window


def schedule(scheduler: Scheduler, node: Node) -> Container | None:
    """Hands out the node's free space, and returns the head of the chain of containers that were granted."""
    scheduler.heartbeats += 1
    if len(node.claims) > 0:
        _serve_claims(scheduler, node)
    holder = node.reserved_for
    if holder is None or not serve_reservation(scheduler, holder, node):
        _fill(scheduler, node)
    elif scheduler.packer.backfills and node.reserved_for is not None:
        _fill(scheduler, node)  # the gap in front of the reservation
    else:
        refresh_offer(scheduler, node)
    holder = node.reserved_for
    node.rest()
    if holder is not None and not node.reservation_is_sound:
        if may_lapse_unnoticed(holder, node):
            node.stir()
        else:
            node.reservation_is_sound = scheduler.sizes.prunes
    if len(node.claims) > 0:
        node.wake()
    return collect_grants(scheduler)


def _serve_claims(scheduler: Scheduler, node: Node) -> None:
    """Apps for which the node was preempted go first, whatever the order of the queues or a reservation says."""
    drop_lapsed_claims(scheduler, node)
    for claim in node.claims[:]:
        left = clone(claim.amounts)
        while not is_zero(left):
            before = scheduler.last_grant
            _offer_to_app(scheduler, claim.app, node)
            granted = scheduler.last_grant
            if granted is None or granted is before:
                break
            deduct(left, granted.size.amounts, 1)


def _fill(scheduler: Scheduler, node: Node) -> None:
    """Searches the queues, one container at a time, until nobody takes the node or the heartbeat has had enough."""
    tuning, root = scheduler.tuning, scheduler.root
    backfills = node.reserved_for is not None
    grants: i64 = 0
    while True:
        offer = refresh_offer(scheduler, node)
        if scheduler.probe is not None:
            scheduler.probe.before_search(node, offer)
        if root.mask & offer == 0 or grants == tuning.most_grants or backfills != (node.reserved_for is not None):
            return
        if tuning.stops_at_half and grants > 0 and _is_past_half(scheduler, node, grants):
            return
        scheduler.packer.search += 1
        if not (_backfill(scheduler, node, offer) if backfills else _offer_to_queue(scheduler, root, node, offer)):
            return
        grants += 1


def _backfill(scheduler: Scheduler, node: Node, offer: i64) -> bool:
    gap = scheduler.gap = gap_before_reservation(node)
    is_granted = gap is not None and _offer_to_queue(scheduler, scheduler.root, node, offer)
    scheduler.gap = None
    return is_granted


def _is_past_half(scheduler: Scheduler, node: Node, grants: i64) -> bool:
    """Over half of the free space is gone once more has been handed out than is left."""
    if grants == 1:
        clear(scheduler.handed_out)
    assert scheduler.last_grant is not None
    add(scheduler.handed_out, scheduler.last_grant.size.amounts, 1)
    return not fits(scheduler.handed_out, node.free)


def _offer_to_queue(scheduler: Scheduler, queue: Queue, node: Node, offer: i64) -> bool:
    """Tries the children in turn until one is granted a container or reserves the node."""
    if queue.has_window:
        return _offer_to_window(scheduler, scheduler.windows[queue], node)
    offer &= queue.room
    packs = queue.tradeoff < 1.0
    if packs:
        queue.lineup.settle()
    wanted: i64 = 0
    for child in queue.lineup.ordered():
        if packs and child.tier != NEEDY:
            packs = False
            best = fittest(scheduler, queue, node, offer)
            if best is not None and _offer_to(scheduler, best, node, offer):
                return True
        if child.mask & offer != 0 and _offer_to(scheduler, child, node, offer):
            return True
        wanted |= child.mask
    queue.narrow_to(wanted)
    return False


def _offer_to_window(scheduler: Scheduler, window: Window, node: Node) -> bool:
    group = window.choose(node, True)
    if group is None:
        return False
    window.launched(group)
    grant(scheduler, group.app, group.request, node, group.near, size_at(group.request, node, group.near))
    return True


def _offer_to(scheduler: Scheduler, child: Contender, node: Node, offer: i64) -> bool:
    if isinstance(child, Queue):
        return _offer_to_queue(scheduler, child, node, offer)
    assert isinstance(child, App)
    if child.competes() and _offer_to_app(scheduler, child, node):
        return True
    refresh_app(scheduler, child)
    return False


def _offer_to_app(scheduler: Scheduler, app: App, node: Node) -> bool:
    request, near = choose_request(scheduler, app, node, True)
    if request is None:
        return False
    size = size_at(request, node, near)
    if fits(size.amounts, node.free):
        grant(scheduler, app, request, node, near, size)
    elif may_reserve(scheduler, app, node, near, size):
        reserve(scheduler, app, request, node, size)
    else:
        return False
    return True
