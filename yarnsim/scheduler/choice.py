"""Which of its requests an app puts forward for a node."""

from mypy_extensions import i64

from yarnsim.scheduler.amounts import fits
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.gates import admits, am_share
from yarnsim.scheduler.locality import count_opportunity, nearness, next_level
from yarnsim.scheduler.masks import is_large
from yarnsim.scheduler.requests import ANYWHERE, NOWHERE, Request
from yarnsim.scheduler.state import Scheduler


def choose_request(scheduler: Scheduler, app: App, node: Node, in_earnest: bool) -> tuple[Request | None, i64]:
    """The first request that takes the node, and how near it is. No later one is tried, even if this does not fit.

    Unless it is `in_earnest`, the look changes nothing.
    """
    if app.awaits_master and am_share(scheduler, app) is not None:
        return None, NOWHERE
    for request in app.requests:
        if admits(scheduler, app, request, node):
            near = consider(scheduler, app, request, node, in_earnest)
            if near != NOWHERE:
                return request, near
    return None, NOWHERE


def consider(scheduler: Scheduler, app: App, request: Request, node: Node, in_earnest: bool) -> i64:
    """One scheduling opportunity for one request."""
    if not (scheduler.tuning.delays and app.may_name_places):
        return nearness(request, node, ANYWHERE)
    level = next_level(scheduler, request)
    if in_earnest:
        count_opportunity(scheduler, app, request, level)
        if _is_in_vain(app, request, node):
            return NOWHERE
    return nearness(request, node, level)


def _is_in_vain(app: App, request: Request, node: Node) -> bool:
    """On a full node most opportunities are only counted, and looking up the request's places would be most of that."""
    if request.other_sizes != 0 or request is not app.requests[-1] or fits(request.size.amounts, node.free):
        return False
    return not (is_large(app, request.size) and app.is_starved())
