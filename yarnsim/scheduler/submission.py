"""An app's way into the scheduler and out of it."""

from mypy_extensions import i64

from yarnsim.model.queues import full_name
from yarnsim.scheduler.access import may_submit
from yarnsim.scheduler.admission import make_runnable, make_unrunnable, promote_after_removal
from yarnsim.scheduler.allocation import charge_queues, kill
from yarnsim.scheduler.amounts import Amounts, add, clone, fits
from yarnsim.scheduler.asks import Refusal, ask, check_queue_has_types, check_size, rounded, size_of
from yarnsim.scheduler.demand import count_demand, touch_app
from yarnsim.scheduler.entities import App, User
from yarnsim.scheduler.gates import app_limits
from yarnsim.scheduler.masks import refresh_leaf
from yarnsim.scheduler.placement import place
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.reservations import unreserve
from yarnsim.scheduler.state import Scheduler
from yarnsim.scheduler.tree import find_or_create, nearest_queue, spec_of


def accept(
    scheduler: Scheduler, requested: str, user: User, master: Amounts | None, is_placed: bool
) -> tuple[Queue, Amounts | None]:
    """The leaf for a new app and the rounded size of its master. A queue made for it stays if it is then refused."""
    name = full_name(requested) if is_placed else place(scheduler, requested, user)
    if scheduler.settings.acl_enable and not is_placed:
        _check_access(scheduler, user, nearest_queue(scheduler, name).name)
    if master is not None:
        check_size(scheduler, master, scheduler.queues.get(name))
        master = rounded(scheduler, master, scheduler.queues.get(name))
    name = _past_reservable(scheduler, name)
    revision = scheduler.tree_revision
    leaf = find_or_create(scheduler, name, True)
    if leaf is None:
        raise Refusal(f"the queue {name} cannot be created below {nearest_queue(scheduler, name).name}")
    if not leaf.is_leaf:
        raise Refusal(f"{name} is not a leaf queue")
    if scheduler.tree_revision != revision:
        scheduler.steady_shares_are_stale = True
    if not is_placed:
        _check_access(scheduler, user, name)  # whether or not ACLs are enabled
    if master is not None:
        check_queue_has_types(scheduler, master, leaf)
    return leaf, master


def start_attempt(scheduler: Scheduler, name: str, number: i64, user: User, leaf: Queue, master: Amounts | None) -> App:
    app = App(name, number, user, leaf, scheduler.register, scheduler.now)
    app.serial = scheduler.attempts
    scheduler.attempts += 1
    settings = scheduler.settings
    app.master_is_preemptable = settings.am_preemption_by_queue.get(leaf.name, settings.am_preemption)
    app.awaits_master = master is not None
    if scheduler.tuning.size_based_weight:
        app.weight = 0.0
    if app_limits(user, leaf) is None:
        make_runnable(scheduler, app)
    else:
        leaf.waiting.append(app)
        user.waiting.append(app)
    if master is not None:
        ask(scheduler, app, 0, 0, size_of(scheduler, master, leaf), 1, {}, True)
    return app


def stop_attempt(scheduler: Scheduler, app: App) -> None:
    while app.container_count > 0:
        kill(scheduler, scheduler.register.at(app.newest))
    while len(app.reserved) > 0:
        unreserve(scheduler, app, app.reserved[-1])
    app.is_stopped = True
    app.meter.add_to(app.leaf.past_area, scheduler.now, 1.0)
    count_demand(scheduler, app, -1)
    if app.is_runnable:
        _leave_runnable(scheduler, app)
        promote_after_removal(scheduler, app.user, app.leaf)
    else:
        app.leaf.waiting.remove(app)
        app.user.waiting.remove(app)


def move(scheduler: Scheduler, app: App, requested: str) -> None:
    name = full_name(requested)
    if scheduler.settings.acl_enable and name in scheduler.queues:
        _check_access(scheduler, app.user, name)
    source, target = app.leaf, scheduler.queues.get(_past_reservable(scheduler, name))
    if target is None or not target.is_leaf:
        raise Refusal(f"{name} does not exist or is not a leaf queue")
    if target is source:
        return
    was_runnable, blocked = app.is_runnable, app_limits(app.user, target)
    if was_runnable and blocked is not None:  # the app counts against itself where the two paths meet
        raise Refusal(f"{blocked.owner} is at its limit of {blocked.limit} running apps")

    if was_runnable:
        _check_room(app, target)
        _leave_runnable(scheduler, app)
    else:
        source.waiting.remove(app)
    _transfer(scheduler, app, target)
    if blocked is not None:
        target.waiting.append(app)
        return
    make_runnable(scheduler, app)
    if was_runnable:
        promote_after_removal(scheduler, app.user, source)
    else:
        app.user.waiting.remove(app)


def _leave_runnable(scheduler: Scheduler, app: App) -> None:
    """A leaf gives back the master's size even if the app moved in with it, and so was never charged for it."""
    make_unrunnable(scheduler, app)
    if app.master_size is not None:
        add(app.leaf.am_usage, app.master_size.amounts, -1)
        refresh_leaf(scheduler, app.leaf)


def _transfer(scheduler: Scheduler, app: App, target: Queue) -> None:
    app.meter.add_to(app.leaf.past_area, scheduler.now, 1.0)
    app.meter.add_to(target.past_area, scheduler.now, -1.0)
    charge_queues(scheduler, app.leaf, app.usage, -1)
    count_demand(scheduler, app, -1)
    app.leaf = target
    app.forget_key()
    target.has_spread_gap = target.has_spread_gap or app.lacks_min_share
    charge_queues(scheduler, target, app.usage, 1)
    count_demand(scheduler, app, 1)
    touch_app(scheduler, app)


def _check_room(app: App, target: Queue) -> None:
    queue: Queue | None = target
    while queue is not None and not app.leaf.name.startswith(f"{queue.name}."):
        after = clone(queue.usage)
        add(after, app.usage, 1)
        if not fits(after, queue.max_share):
            raise Refusal(f"it would take {queue.name} over its maximum")
        queue = queue.parent


def _check_access(scheduler: Scheduler, user: User, name: str) -> None:
    if not may_submit(scheduler, user, name):
        raise Refusal(f"no ACL lets user {user.name} submit to {name}")


def _past_reservable(scheduler: Scheduler, name: str) -> str:
    if spec_of(scheduler, name).reservable and name in scheduler.queues:
        return f"{name}.{name.rpartition('.')[2]}-default"
    return name
