"""Taking an application master's asks: checking them, rounding them, and entering them in its table."""

from librt.vecs import append, remove
from mypy_extensions import i64

from yarnsim.scheduler.amounts import MEMORY, Amounts, clone, kinds
from yarnsim.scheduler.contender import Contender
from yarnsim.scheduler.demand import touch_app
from yarnsim.scheduler.entities import App
from yarnsim.scheduler.masks import refresh_app, refresh_for_new_sizes
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.sizes import Size
from yarnsim.scheduler.state import Scheduler


class Refusal(Exception):
    """The ResourceManager says no to a submission, an ask or a move. The message says why."""


def check_size(scheduler: Scheduler, amounts: Amounts, queue: Queue | None) -> None:
    """The size as asked, before rounding, must lie within the largest allowed container."""
    for kind in range(kinds(amounts)):
        most = _largest(scheduler, queue, kind)
        if not 0 <= amounts[kind] <= most:
            asked = _describe(scheduler, kind, amounts[kind])
            raise Refusal(f"it asks for {asked}, but a container may have from 0 to {_describe(scheduler, kind, most)}")


def check_queue_has_types(scheduler: Scheduler, amounts: Amounts, leaf: Queue) -> None:
    """Only a maximum of zero refuses an ask. One above any other maximum is accepted, and waits for ever."""
    for kind in range(kinds(amounts)):
        if amounts[kind] > 0 and leaf.max_share[kind] == 0:
            asked = _describe(scheduler, kind, amounts[kind])
            raise Refusal(f"it asks for {asked}, but the maximum of {leaf.name} is {_describe(scheduler, kind, 0)}")


def rounded(scheduler: Scheduler, amounts: Amounts, queue: Queue | None) -> Amounts:
    tuning = scheduler.tuning
    result = clone(amounts)
    for kind in range(kinds(result)):
        amount, step = max(result[kind], tuning.min_allocation[kind]), tuning.increment[kind]
        if step > 0:
            amount = (amount + step - 1) // step * step
        result[kind] = min(amount, _largest(scheduler, queue, kind))  # even -1 vcores, which Hadoop then grants
    return result


def size_of(scheduler: Scheduler, amounts: Amounts, leaf: Queue) -> Size:
    """The container that an ask for these amounts yields."""
    return exact_size(scheduler, rounded(scheduler, amounts, leaf))


def exact_size(scheduler: Scheduler, amounts: Amounts) -> Size:
    sizes = scheduler.sizes
    known, revision = len(sizes.all), sizes.revision
    size = sizes.intern(amounts)
    if len(sizes.all) != known:
        judge_size(scheduler, size)
    if sizes.revision != revision:
        refresh_for_new_sizes(scheduler)
    return size


def judge_size(scheduler: Scheduler, size: Size) -> None:
    threshold = scheduler.tuning.reservation_threshold
    size.is_large_by_memory = not scheduler.policies["fair"].exceeds(threshold, size.amounts)
    size.is_large_by_shares = not scheduler.policies["drf"].exceeds(threshold, size.amounts)


def ask(
    scheduler: Scheduler,
    app: App,
    priority: i64,
    lane: i64,
    size: Size,
    count: i64,
    places: dict[str, int],
    relax: bool,
) -> Request:
    """Replaces what the app asks for under one key."""
    request = app.request_by_key.get((priority, lane))
    if request is None:
        request = app.request_by_key[priority, lane] = Request(priority, lane, size)
    was_open = request.count > 0
    request.restate(size, count, places, relax)
    app.asked_bits |= size.grant_bit | size.visit_bit
    touch_app(scheduler, app)
    scheduler.changes += 1
    if count > 0 and not was_open:
        _insert(app, request)
    elif was_open and count <= 0:
        app.requests = remove(app.requests, request)
    requests_changed(scheduler, app)
    return request


def requests_changed(scheduler: Scheduler, app: App) -> None:
    """Puts the app in or out of line, and has its reservations looked at again."""
    belongs_in_line = app.is_runnable and len(app.requests) > 0
    if belongs_in_line and app.position < 0:
        _join_lines(app, app.leaf)
    elif app.position >= 0 and not belongs_in_line:
        _leave_lines(app, app.leaf)
    app.mask = 0
    refresh_app(scheduler, app)
    for node in app.reserved:
        node.stir()


def _insert(app: App, request: Request) -> None:
    requests = append(app.requests, request)
    place = len(requests) - 1
    while place > 0 and requests[place - 1].comes_after(request):
        requests[place] = requests[place - 1]
        place -= 1
    requests[place] = request
    app.requests = requests


def _join_lines(item: Contender, queue: Queue) -> None:
    queue.lineup.join(item)
    if queue.position < 0 and queue.parent is not None:
        _join_lines(queue, queue.parent)


def _leave_lines(item: Contender, queue: Queue) -> None:
    queue.lineup.leave(item)
    if len(queue.lineup.members) == 0:
        queue.mask = queue.inner_mask = 0
        if queue.parent is not None:
            _leave_lines(queue, queue.parent)


def _largest(scheduler: Scheduler, queue: Queue | None, kind: i64) -> i64:
    most = scheduler.largest_container[kind]
    return most if queue is None else min(most, queue.max_container[kind])


def _describe(scheduler: Scheduler, kind: i64, amount: i64) -> str:
    return f"{amount} MB of memory" if kind == MEMORY else f"{amount} {scheduler.resource_types[kind]}"
