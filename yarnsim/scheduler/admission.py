"""The limits on running apps: which apps are runnable, and who is promoted when one leaves."""

from heapq import merge

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.asks import requests_changed
from yarnsim.scheduler.contender import Contender
from yarnsim.scheduler.entities import App, User
from yarnsim.scheduler.gates import app_limits
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.shares import mark_shares_stale
from yarnsim.scheduler.state import Scheduler


def user_named(scheduler: Scheduler, name: str) -> User:
    user = scheduler.users.get(name)
    if user is None:
        user = scheduler.users[name] = User(name, max_apps_of(scheduler, name))
    return user


def max_apps_of(scheduler: Scheduler, user: str) -> i64:
    config = scheduler.config
    limit = config.users[user].max_apps if user in config.users else config.defaults.max_apps_per_user
    return UNLIMITED if limit is None else limit


def make_runnable(scheduler: Scheduler, app: App) -> None:
    """It holds its slot from now on, even while it waits for its master."""
    lineup = app.leaf.lineup
    lineup.enrol(app, len(lineup.everyone))
    app.fair_level = lineup.policy.level(app.fair_share)
    _count(scheduler, app, 1)


def make_unrunnable(scheduler: Scheduler, app: App) -> None:
    _count(scheduler, app, -1)
    app.leaf.lineup.dismiss(app)


def promote_after_removal(scheduler: Scheduler, user: User, leaf: Queue) -> None:
    """Hadoop looks only where a count has just fallen to one below its limit, and promotes one app per list."""
    highest: Queue | None = None
    queue: Queue | None = leaf
    while queue is not None:
        if queue.runnable_apps == queue.max_apps - 1:
            highest = queue
        queue = queue.parent
    lists = [] if highest is None else _waiting_lists(highest)
    if user.runnable_apps == user.max_apps - 1:
        lists.append(user.waiting)
    if lists:
        _promote(scheduler, lists, len(lists), highest, user)


def promote_all(scheduler: Scheduler) -> None:
    _promote(scheduler, _waiting_lists(scheduler.root), UNLIMITED, scheduler.root, None)


def _count(scheduler: Scheduler, app: App, change: i64) -> None:
    app.is_runnable = change > 0
    app.user.runnable_apps += change
    scheduler.changes += 1
    mark_shares_stale(app.leaf)
    queue: Queue | None = app.leaf
    while queue is not None:
        was_active = queue.runnable_apps > 0
        queue.runnable_apps += change
        if was_active != (queue.runnable_apps > 0) and queue.parent is not None:
            mark_shares_stale(queue.parent)
        queue = queue.parent
    requests_changed(scheduler, app)


def _waiting_lists(queue: Queue) -> list[list[Contender]]:
    if queue.runnable_apps >= queue.max_apps:
        return []
    if queue.is_leaf:
        return [queue.waiting]
    return [waiting for child in queue.children for waiting in _waiting_lists(child)]


def _promote(
    scheduler: Scheduler, lists: list[list[Contender]], most: i64, opened: Queue | None, user: User | None
) -> None:
    promoted: list[App] = []
    for app in merge(*[waiting for waiting in lists if waiting], key=_start_order):
        assert isinstance(app, App)
        if app.is_runnable or app_limits(app.user, app.leaf) is not None:
            continue
        make_runnable(scheduler, app)
        promoted.append(app)
        if len(promoted) >= most or not _has_slot(opened, user):
            break
    for app in promoted:
        app.leaf.waiting.remove(app)
        app.user.waiting.remove(app)


def _has_slot(queue: Queue | None, user: User | None) -> bool:
    """Once neither has, everyone further down the lists would be refused."""
    return (queue is not None and queue.runnable_apps < queue.max_apps) or (
        user is not None and user.runnable_apps < user.max_apps
    )


def _start_order(app: Contender) -> int:
    return app.serial
