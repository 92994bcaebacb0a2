"""Instantaneous and steady fair shares. An update recomputes only the queues whose inputs changed."""

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import Amounts, copy, equal, kinds
from yarnsim.scheduler.contender import Contender
from yarnsim.scheduler.division import Division, share_at
from yarnsim.scheduler.entities import App
from yarnsim.scheduler.masks import refresh_leaf
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.state import Scheduler


def mark_shares_stale(queue: Queue) -> None:
    """Notes that the queue's share must be divided anew among its children."""
    queue.shares_are_stale = True
    above: Queue | None = queue
    while above is not None and not above.stale_shares_below:
        above.stale_shares_below = True
        above = above.parent


def update_fair_shares(scheduler: Scheduler) -> None:
    root = scheduler.root
    if not root.stale_shares_below:
        return
    if not equal(root.fair_share, scheduler.capacity):
        root.fair_share_meter.settle(scheduler.now)
        copy(root.fair_share, scheduler.capacity)
    _update_below(scheduler, root)


def update_steady_shares(scheduler: Scheduler) -> None:
    """No decision reads these, so they are worked out only when someone looks."""
    if not scheduler.steady_shares_are_stale:
        return
    scheduler.steady_shares_are_stale = False
    copy(scheduler.root.steady_share, scheduler.capacity)
    for queue in scheduler.root.subtree():
        if not queue.is_leaf:
            _divide(queue, True, scheduler.now)


def _update_below(scheduler: Scheduler, queue: Queue) -> None:
    if queue.shares_are_stale and queue.is_leaf:
        _share_among_apps(scheduler, queue)
    elif queue.shares_are_stale:
        _divide(queue, False, scheduler.now)
    queue.shares_are_stale = queue.stale_shares_below = False
    for child in queue.children:
        if child.shares_are_stale or child.stale_shares_below:
            _update_below(scheduler, child)


def _share_among_apps(scheduler: Scheduler, leaf: Queue) -> None:
    apps, policy = leaf.lineup.everyone, leaf.lineup.policy
    if len(apps) == 0:
        return
    if policy.has_shares:
        _divide(leaf, False, scheduler.now)
    else:
        # The earliest app gets the whole share, and the others keep whatever they had.
        earliest = apps[0]
        for app in apps:
            if app.serial < earliest.serial:
                earliest = app
        copy(earliest.fair_share, leaf.fair_share)
    for app in apps:
        assert isinstance(app, App)
        app.fair_level = policy.level(app.fair_share)
    refresh_leaf(scheduler, leaf)


def _divide(queue: Queue, steady: bool, now: i64) -> None:
    """Under `fair` only memory is divided: the other types keep their old values, normally zero."""
    children = queue.lineup.everyone
    whole = _share_of(queue, steady)
    division = Division(len(children))
    types = kinds(whole) if queue.lineup.policy.uses_all_types else i64(1)
    for kind in range(types):
        left = whole[kind]
        division.clear()
        for child in children:
            fixed = _fixed_share(child, kind, steady)
            if fixed < 0:
                division.claim(child.weight, child.min_share[kind], child.max_share[kind])
            else:
                left = max(left - fixed, -UNLIMITED)
        rate = division.rate(left)
        for child in children:
            share = _fixed_share(child, kind, steady)
            if share < 0:
                share = int(share_at(rate, child.weight, float(child.min_share[kind]), float(child.max_share[kind])))
            shares = _share_of(child, steady)
            if shares[kind] != share and not steady and isinstance(child, Queue):
                child.fair_share_meter.settle(now)
                child.shares_are_stale = True
            shares[kind] = share


def _fixed_share(child: Contender, kind: i64, steady: bool) -> i64:
    """The share of a child that takes no part in the division, or -1. Demand does not cap a share."""
    if child.max_share[kind] <= 0 or (not steady and isinstance(child, Queue) and child.runnable_apps == 0):
        return 0
    if child.weight <= 0.0:
        return child.min_share[kind]
    return -1


def _share_of(item: Contender, steady: bool) -> Amounts:
    return item.steady_share if steady and isinstance(item, Queue) else item.fair_share
