"""Cached demand. An update restates it only for the apps and queues that were touched since the last one."""

import math

from librt.vecs import append, pop
from mypy_extensions import i64

from yarnsim.scheduler.amounts import MEMORY, VCORES, add
from yarnsim.scheduler.arithmetic import f32
from yarnsim.scheduler.entities import App
from yarnsim.scheduler.masks import refresh_app
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.shares import mark_shares_stale
from yarnsim.scheduler.state import Scheduler


def touch_app(scheduler: Scheduler, app: App) -> None:
    if not app.demand_is_stale:
        app.demand_is_stale = True
        scheduler.apps_with_stale_demand = append(scheduler.apps_with_stale_demand, app)


def touch_queue(scheduler: Scheduler, queue: Queue) -> None:
    if not queue.demand_is_stale:
        queue.demand_is_stale = True
        scheduler.queues_with_stale_demand = append(scheduler.queues_with_stale_demand, queue)


def count_demand(scheduler: Scheduler, app: App, times: i64) -> None:
    """Adds the app's cached demand to its leaf, or with -1 takes it out. It shows after the next update."""
    add(app.leaf.uncapped_demand, app.demand, times)
    touch_queue(scheduler, app.leaf)


def update_demands(scheduler: Scheduler) -> None:
    while len(scheduler.apps_with_stale_demand) > 0:
        scheduler.apps_with_stale_demand, app = pop(scheduler.apps_with_stale_demand)
        app.demand_is_stale = False
        if not app.is_stopped:
            _restate_app(scheduler, app)
    while len(scheduler.queues_with_stale_demand) > 0:
        scheduler.queues_with_stale_demand, queue = pop(scheduler.queues_with_stale_demand)
        queue.demand_is_stale = False
        _restate_queue(scheduler, queue)


def size_based_weight(memory: i64) -> float:
    return f32(math.log1p(float(memory)) / math.log(2.0))


def _restate_app(scheduler: Scheduler, app: App) -> None:
    leaf, demand = app.leaf, app.demand
    for kind in range(len(demand)):
        amount = app.usage[kind]
        for request in app.requests:
            amount += request.size.amounts[kind] * request.count
        leaf.uncapped_demand[kind] += amount - demand[kind]
        demand[kind] = amount
    touch_queue(scheduler, leaf)
    if scheduler.tuning.size_based_weight:
        app.weight = size_based_weight(demand[MEMORY])
        mark_shares_stale(leaf)
    if leaf.lineup.policy.reads_demand or scheduler.tuning.size_based_weight or not leaf.lineup.is_total:
        leaf.lineup.disturb(app)
    if app.mask == 0:
        refresh_app(scheduler, app)


def _restate_queue(scheduler: Scheduler, queue: Queue) -> None:
    parent, demand = queue.parent, queue.demand
    types = len(demand) if queue.is_leaf else VCORES + 1  # a parent's demand drops the other types
    for kind in range(types):
        amount = min(queue.uncapped_demand[kind], queue.max_share[kind])
        if parent is not None:
            parent.uncapped_demand[kind] += amount - demand[kind]
        demand[kind] = amount
    if parent is not None:
        touch_queue(scheduler, parent)
        if parent.lineup.policy.reads_demand:
            parent.lineup.disturb(queue)
