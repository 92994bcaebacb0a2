"""Working out what depends on both a queue's settings and the size of the cluster."""

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.model.values import EVERY_TYPE, Quota
from yarnsim.scheduler.amounts import MEMORY, Amounts, add, copy, is_zero, kinds
from yarnsim.scheduler.demand import touch_queue
from yarnsim.scheduler.entities import App
from yarnsim.scheduler.masks import refresh_leaf, refresh_room
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.shares import mark_shares_stale
from yarnsim.scheduler.state import Scheduler


def apply_quotas(scheduler: Scheduler, queue: Queue) -> None:
    """Needs the parent's to be applied already."""
    evaluate_quota(scheduler, queue.min_quota, 0, queue.min_share)
    evaluate_quota(scheduler, queue.max_quota, UNLIMITED, queue.max_share)
    evaluate_quota(scheduler, queue.container_quota, UNLIMITED, queue.max_container)
    for kind in range(kinds(queue.max_share)):
        queue.max_share[kind] = max(queue.max_share[kind], queue.min_share[kind])
    queue.has_min = not is_zero(queue.min_share)
    queue.has_max = queue.max_quota is not None
    queue.is_under_max = queue.has_max or (queue.parent is not None and queue.parent.is_under_max)
    copy(queue.headroom, queue.max_share)
    add(queue.headroom, queue.usage, -1)
    refresh_room(scheduler, queue)


def reset_order(scheduler: Scheduler, queue: Queue) -> None:
    policy = queue.lineup.policy
    # A size-based weight is zero for an app that asks for no memory.
    may_be_weightless = scheduler.tuning.size_based_weight and scheduler.tuning.min_allocation[MEMORY] == 0
    is_total = not (policy.uses_all_types and (policy.has_gaps() or (queue.is_leaf and may_be_weightless)))
    for child in queue.children:
        is_total = is_total and not policy.may_be_unordered(child)
    queue.lineup.reset(policy, is_total)


def refresh_everything(scheduler: Scheduler) -> None:
    """After a reload or a change of the cluster, which can bear on every limit, key, share and mask."""
    scheduler.changes += 1
    queues = scheduler.root.subtree()
    for queue in queues:
        apply_quotas(scheduler, queue)
    for queue in queues:
        reset_order(scheduler, queue)
        touch_queue(scheduler, queue)
        mark_shares_stale(queue)
        if queue.is_leaf:
            for app in queue.lineup.everyone:
                assert isinstance(app, App)
                app.fair_level = queue.lineup.policy.level(app.fair_share)
                for node in app.reserved:
                    node.stir()
            refresh_leaf(scheduler, queue)


def evaluate_quota(scheduler: Scheduler, quota: Quota | None, missing: i64, result: Amounts) -> None:
    for kind in range(kinds(result)):
        result[kind] = missing if quota is None else _amount(scheduler, quota, kind, missing)


def _amount(scheduler: Scheduler, quota: Quota, kind: i64, missing: i64) -> i64:
    name = scheduler.resource_types[kind]
    if name in quota.amounts:
        return min(quota.amounts[name], UNLIMITED)
    percent = quota.percents.get(name, quota.percents.get(EVERY_TYPE))
    if percent is None:
        return missing
    return int(min(float(scheduler.capacity[kind]) * (percent / 100.0), float(UNLIMITED)))
