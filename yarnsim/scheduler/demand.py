"""Cached demand. An update restates it only for the apps and queues that were touched since the last one."""

import math

from mypy_extensions import i64

from yarnsim.scheduler.amounts import add, copy
from yarnsim.scheduler.arithmetic import f32
from yarnsim.scheduler.entities import App
from yarnsim.scheduler.masks import refresh_app
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.shares import mark_shares_stale
from yarnsim.scheduler.state import Scheduler


def touch_app(scheduler: Scheduler, app: App) -> None:
    if not app.demand_is_stale:
        app.demand_is_stale = True
        app.next_stale_demand = scheduler.apps_with_stale_demand
        scheduler.apps_with_stale_demand = app


def touch_queue(scheduler: Scheduler, queue: Queue) -> None:
    if not queue.demand_is_stale:
        queue.demand_is_stale = True
        queue.next_stale_demand = scheduler.queues_with_stale_demand
        scheduler.queues_with_stale_demand = queue


def count_demand(scheduler: Scheduler, app: App, times: i64) -> None:
    """Adds the app's cached demand to its leaf, or with -1 takes it out. It shows after the next update."""
    add(app.leaf.uncapped_demand, app.demand, times)
    touch_queue(scheduler, app.leaf)


def update_demands(scheduler: Scheduler) -> None:
    while (app := scheduler.apps_with_stale_demand) is not None:
        scheduler.apps_with_stale_demand = app.next_stale_demand
        app.next_stale_demand = None
        app.demand_is_stale = False
        if not app.is_stopped:
            _restate_app(scheduler, app)
    while (queue := scheduler.queues_with_stale_demand) is not None:
        scheduler.queues_with_stale_demand = queue.next_stale_demand
        queue.next_stale_demand = None
        queue.demand_is_stale = False
        _restate_queue(scheduler, queue)


def size_based_weight(memory: i64) -> float:
    return f32(math.log1p(float(memory)) / math.log(2.0))


def _restate_app(scheduler: Scheduler, app: App) -> None:
    leaf, demand = app.leaf, app.demand
    add(leaf.uncapped_demand, demand, -1)
    copy(demand, app.usage)
    for request in app.requests:
        add(demand, request.size.amounts, request.count)
    count_demand(scheduler, app, 1)
    if scheduler.tuning.size_based_weight:
        app.weight = size_based_weight(demand.memory)
        mark_shares_stale(leaf)
    if leaf.lineup.policy.reads_demand or scheduler.tuning.size_based_weight or not leaf.lineup.is_total:
        leaf.lineup.disturb(app)
    if app.mask == 0:
        refresh_app(scheduler, app)


def _restate_queue(scheduler: Scheduler, queue: Queue) -> None:
    parent, demand = queue.parent, queue.demand
    if parent is not None:
        add(parent.uncapped_demand, demand, -1)
    demand.memory = min(queue.uncapped_demand.memory, queue.max_share.memory)
    demand.vcores = min(queue.uncapped_demand.vcores, queue.max_share.vcores)
    if queue.is_leaf:  # a parent's demand drops the other types
        for other in range(len(demand.others)):
            demand.others[other] = min(queue.uncapped_demand.others[other], queue.max_share.others[other])
    if parent is not None:
        add(parent.uncapped_demand, demand, 1)
        touch_queue(scheduler, parent)
        if parent.lineup.policy.reads_demand:
            parent.lineup.disturb(queue)
