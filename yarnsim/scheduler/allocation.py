"""The bookkeeping of a container's grant and release."""

from librt.vecs import remove
from mypy_extensions import i64

from yarnsim.scheduler.amounts import Amounts, add, clear, is_zero, kinds
from yarnsim.scheduler.asks import requests_changed
from yarnsim.scheduler.demand import touch_app
from yarnsim.scheduler.entities import App, Container, Node
from yarnsim.scheduler.locality import take
from yarnsim.scheduler.masks import refresh_app, refresh_room, wake_masters_awaiting_space
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.sizes import Size
from yarnsim.scheduler.state import Scheduler


def grant(scheduler: Scheduler, app: App, request: Request, node: Node, near: i64, size: Size) -> None:
    if scheduler.packer.fitness.depends_on_app:
        scheduler.packer.fitness.learn(size, app, node)
    container = scheduler.spare_containers
    if container is None:
        container = Container(app, node, request, size)
        scheduler.register.seat(container)
    scheduler.spare_containers = container.next
    container.next = None
    container.begin(scheduler.grants, app, node, request, size, scheduler.now)
    scheduler.register.enter(container)
    scheduler.grants += 1
    if scheduler.last_grant is None:
        scheduler.first_grant = container
    else:
        scheduler.last_grant.next = container
    scheduler.last_grant = container
    add(scheduler.just_granted, size.amounts, 1)
    _charge(scheduler, container, 1)
    take(request, node, near)
    if app.awaits_master:
        app.awaits_master = False
        app.master_size = size
        container.is_master = True
        add(app.leaf.am_usage, size.amounts, 1)
    if len(node.claims) > 0:
        _reduce_claim(node, app, size.amounts)
    if size is not request.size:  # otherwise usage rises by just what the ask falls, and demand stays
        touch_app(scheduler, app)
    if request.count == 0:
        app.requests = remove(app.requests, request)
        requests_changed(scheduler, app)
    elif app.mask == 0:
        refresh_app(scheduler, app)


def release(scheduler: Scheduler, container: Container) -> None:
    """The caller goes on to recycle it, or to unseat it."""
    app, amounts = container.app, container.size.amounts
    container.is_alive = False
    scheduler.register.leave(container)
    _charge(scheduler, container, -1)
    if container.is_warned:
        add(app.warned, amounts, -1)
    touch_app(scheduler, app)
    if app.position >= 0:
        refresh_app(scheduler, app)
    if len(scheduler.leaves_awaiting_space) > 0:
        wake_masters_awaiting_space(scheduler)


def collect_grants(scheduler: Scheduler) -> Container | None:
    """Ends a heartbeat, and returns the head of its chain of grants."""
    first = scheduler.first_grant
    if first is not None:
        scheduler.first_grant = scheduler.last_grant = None
        clear(scheduler.just_granted)
    return first


def recycle(scheduler: Scheduler, container: Container) -> None:
    """For a released task that nothing refers to any more. A warned one is still listed for its kill."""
    if container.is_warned:
        scheduler.register.unseat(container)
    else:
        container.next = scheduler.spare_containers
        scheduler.spare_containers = container


def kill(scheduler: Scheduler, container: Container) -> None:
    """Ends a container from the scheduler's side. Its node is free at once, without waiting for a report."""
    release(scheduler, container)
    scheduler.register.unseat(container)
    container.node.stir()


def charge_queues(scheduler: Scheduler, leaf: Queue, amounts: Amounts, times: i64) -> None:
    queue = leaf
    while True:
        add(queue.usage, amounts, times)
        if queue.has_max:
            add(queue.headroom, amounts, -times)
            refresh_room(scheduler, queue)
        parent = queue.parent
        if parent is None:
            return
        parent.lineup.disturb(queue)
        queue = parent


def _charge(scheduler: Scheduler, container: Container, times: i64) -> None:
    app, amounts = container.app, container.size.amounts
    scheduler.changes += 1
    add(container.node.free, amounts, -times)
    app.meter.settle(scheduler.now)
    add(app.usage, amounts, times)
    app.leaf.lineup.disturb(app)
    charge_queues(scheduler, app.leaf, amounts, times)


def _reduce_claim(node: Node, app: App, amounts: Amounts) -> None:
    for claim in node.claims:
        if claim.app is app:
            for kind in range(kinds(amounts)):
                claim.amounts[kind] = max(claim.amounts[kind] - amounts[kind], 0)
            if is_zero(claim.amounts):
                node.claims = remove(node.claims, claim)
            return
