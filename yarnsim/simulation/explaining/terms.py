"""The settings in force on a queue, and which of them refuses a container outright."""

from mypy_extensions import i64

from yarnsim.model.explanations import Terms
from yarnsim.model.limits import UNLIMITED
from yarnsim.model.values import Quota
from yarnsim.scheduler.access import may_submit
from yarnsim.scheduler.amounts import by_name, filled, from_names
from yarnsim.scheduler.asks import Refusal, check_queue_has_types, check_size
from yarnsim.scheduler.entities import User
from yarnsim.scheduler.gates import limits_masters
from yarnsim.scheduler.placement import place
from yarnsim.scheduler.quotas import evaluate_quota
from yarnsim.simulation.simulation import Simulation


def terms_of(simulation: Simulation, name: str) -> Terms:
    queue = simulation.scheduler.queues[name]
    return Terms(
        max_am_share=queue.max_am_share if limits_masters(queue) else None,
        min_share_timeout=_bounded(queue.min_share_timeout),
        fair_share_timeout=_bounded(queue.fair_share_timeout),
        fair_share_threshold=queue.fair_share_threshold,
    )


def amounts_of(simulation: Simulation, maximum: Quota) -> dict[str, int]:
    """What a maximum comes to on this cluster, before a minimum raises it."""
    amounts = filled(len(simulation.resource_types), 0)
    evaluate_quota(simulation.scheduler, maximum, UNLIMITED, amounts)
    return by_name(simulation.resource_types, amounts)


def admits_strangers(simulation: Simulation, name: str) -> bool:
    """Whether a user whom no ACL names may submit to the queue."""
    return may_submit(simulation.scheduler, User("", 0), name)


def placed_in(simulation: Simulation, requested: str, user: str) -> str | None:
    """The queue that the placement rules name for an app."""
    scheduler = simulation.scheduler
    try:
        return place(scheduler, requested, scheduler.users.get(user) or User(user, 0))
    except Refusal:
        return None


def refusing_setting(simulation: Simulation, name: str, resources: dict[str, int]) -> str | None:
    """`max_allocation`, `max_container` or `max`, if it makes the scheduler refuse an ask of this size in the queue."""
    scheduler, amounts = simulation.scheduler, from_names(simulation.resource_types, resources)
    queue = scheduler.queues.get(name)
    setting = "max_allocation"
    try:
        check_size(scheduler, amounts, None)
        if queue is not None:
            setting = "max_container"
            check_size(scheduler, amounts, queue)
            setting = "max"
            check_queue_has_types(scheduler, amounts, queue)
    except Refusal:
        return setting
    return None


def _bounded(timeout: i64) -> int | None:
    return None if timeout >= UNLIMITED else timeout
