"""The shape of the queue tree, and each queue's settings."""

from bisect import bisect
from typing import Final

from mypy_extensions import i64

from yarnsim.model.limits import MAX_QUEUE_DEPTH, MAX_QUEUES, UNLIMITED
from yarnsim.model.queues import QueueSpec, Timeout
from yarnsim.scheduler.amounts import add
from yarnsim.scheduler.arithmetic import f32, java_order
from yarnsim.scheduler.catalogue import policy_named
from yarnsim.scheduler.demand import touch_queue
from yarnsim.scheduler.policies import Policy
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.quotas import apply_quotas, reset_order
from yarnsim.scheduler.state import Scheduler
from yarnsim.scheduler.window import Window

_UNDECLARED: Final = QueueSpec()


def nearest_queue(scheduler: Scheduler, name: str) -> Queue:
    """The queue of this full name, or else the lowest of its ancestors that exists."""
    while name not in scheduler.queues:
        name = name.rpartition(".")[0]
    return scheduler.queues[name]


def spec_of(scheduler: Scheduler, name: str) -> QueueSpec:
    return scheduler.specs.get(name, _UNDECLARED)


def policy_for(scheduler: Scheduler, name: str) -> Policy:
    """A queue takes the file's default policy, not its parent's."""
    return policy_named(scheduler, spec_of(scheduler, name).policy or scheduler.config.defaults.policy)


def find_or_create(scheduler: Scheduler, name: str, is_leaf: bool) -> Queue | None:
    """Creates missing ancestors too. Those stay even if a policy that is not allowed stops the rest."""
    queue = nearest_queue(scheduler, name)
    if queue.name == name:
        return queue
    parts = name[len(queue.name) + 1 :].split(".")
    if queue.is_leaf or not all(part and part == part.strip() for part in parts):
        return None
    if name.count(".") > MAX_QUEUE_DEPTH or len(scheduler.queues) + len(parts) > MAX_QUEUES:
        return None
    for part in parts:
        child_name = f"{queue.name}.{part}"
        policy = policy_for(scheduler, child_name)
        child_is_leaf = is_leaf and child_name == name
        if not queue.lineup.policy.allows_child(policy) or not (child_is_leaf or policy.has_shares):
            return None
        child = Queue(child_name, queue, child_is_leaf, policy, len(scheduler.capacity), scheduler.now)
        _adopt(scheduler, queue, child)
        queue = child
    return queue


def remove_if_empty(scheduler: Scheduler, queue: Queue) -> bool:
    doomed, parent = queue.subtree(), queue.parent
    if parent is None or any(each.runnable_apps > 0 or each.waiting for each in doomed):
        return False
    for each in doomed:
        del scheduler.queues[each.name]
        scheduler.windows.pop(each, None)
    parent.children.remove(queue)
    parent.lineup.dismiss(queue)
    add(parent.uncapped_demand, queue.demand, -1)
    touch_queue(scheduler, parent)
    queue.parent = None
    scheduler.tree_revision += 1
    return True


def configure(scheduler: Scheduler, queue: Queue) -> None:
    """Reads the queue's settings, but for its policy. Needs the parent's to be read already."""
    spec, defaults, parent = spec_of(scheduler, queue.name), scheduler.config.defaults, queue.parent
    queue.weight = f32(spec.weight)
    queue.min_quota = spec.min
    queue.max_quota = defaults.max if spec.max is None else spec.max
    max_apps = defaults.max_apps if spec.max_apps is None else spec.max_apps
    queue.max_apps = UNLIMITED if max_apps is None else max_apps
    queue.max_am_share = min(f32(defaults.max_am_share if spec.max_am_share is None else spec.max_am_share), 1.0)

    queue.container_quota = spec.max_container
    if spec.max_container is None and parent is not None:
        queue.container_quota = parent.container_quota
    queue.min_share_timeout = _timeout(
        spec.min_share_timeout, UNLIMITED if parent is None else parent.min_share_timeout
    )
    queue.fair_share_timeout = _timeout(
        spec.fair_share_timeout, UNLIMITED if parent is None else parent.fair_share_timeout
    )
    threshold = 0.5 if parent is None else parent.fair_share_threshold
    queue.fair_share_threshold = threshold if spec.fair_share_threshold is None else f32(spec.fair_share_threshold)
    queue.is_preemptable = spec.preemptable and (parent is None or parent.is_preemptable)
    configure_tradeoff(scheduler, queue)

    queue.has_window = queue.is_leaf and spec.window is not None
    if spec.window is None or not queue.is_leaf:
        scheduler.windows.pop(queue, None)
    elif queue in scheduler.windows:
        scheduler.windows[queue].spec = spec.window
    else:
        scheduler.windows[queue] = Window(scheduler, queue, spec.window)


def configure_tradeoff(scheduler: Scheduler, queue: Queue) -> None:
    spec = spec_of(scheduler, queue.name)
    if spec.tradeoff is not None:
        queue.tradeoff = spec.tradeoff
    elif (spec.policy or scheduler.config.defaults.policy) == "mrf":
        queue.tradeoff = 0.0
    else:
        queue.tradeoff = top_tradeoff(scheduler) if queue.parent is None else queue.parent.tradeoff


def top_tradeoff(scheduler: Scheduler) -> float:
    return scheduler.config.tradeoff if scheduler.tradeoff_override is None else scheduler.tradeoff_override


def override_tradeoff(scheduler: Scheduler, tradeoff: float) -> None:
    scheduler.tradeoff_override = tradeoff
    for queue in scheduler.root.subtree():
        configure_tradeoff(scheduler, queue)


def cap_if_undeclared(scheduler: Scheduler, queue: Queue) -> None:
    if queue.parent is not None and queue.name not in scheduler.specs:
        max_child = spec_of(scheduler, queue.parent.name).max_child
        if max_child is not None:
            queue.max_quota = max_child


def _adopt(scheduler: Scheduler, parent: Queue, child: Queue) -> None:
    siblings = parent.children
    index: i64 = bisect(siblings, java_order(child.name), key=_name_order)
    siblings.insert(index, child)
    child.serial = siblings[index - 1].serial + 1 if index > 0 else 0
    for later in range(index + 1, len(siblings)):
        siblings[later].serial += 1
    parent.lineup.enrol(child, index)
    scheduler.queues[child.name] = child
    scheduler.tree_revision += 1
    configure(scheduler, child)
    cap_if_undeclared(scheduler, child)
    apply_quotas(scheduler, child)
    reset_order(scheduler, child)
    if parent.lineup.is_total and parent.lineup.policy.may_be_unordered(child):
        reset_order(scheduler, parent)


def _name_order(queue: Queue) -> bytes:
    return java_order(queue.name)


def _timeout(value: Timeout | None, inherited: i64) -> i64:
    if value is None:
        return inherited
    return value if isinstance(value, int) else UNLIMITED
