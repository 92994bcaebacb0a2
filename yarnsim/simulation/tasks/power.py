"""What tasks draw. Watts order the tasks in a scheduling window, and are a resource if the nodes have them."""

from statistics import median

from yarnsim.model.jobs import Stage
from yarnsim.model.values import WATTS
from yarnsim.scheduler.amounts import Amounts, clone
from yarnsim.scheduler.asks import exact_size
from yarnsim.scheduler.entities import App
from yarnsim.scheduler.masks import refresh_app
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.state import Scheduler


def describe_power(scheduler: Scheduler, app: App, request: Request, stage: Stage) -> None:
    """After each ask, which was made with the stage's least draw."""
    watts, by_class = stage.watts, stage.watts_by_class
    if watts is None:
        return
    request.watts = float(median(by_class.values()) if by_class else watts)
    if not by_class or WATTS not in scheduler.resource_types:
        return
    sizes = {
        name: exact_size(scheduler, _drawing(scheduler, request.size.amounts, draw))
        for name, draw in [(None, watts), *by_class.items()]
    }
    request.size_by_class = sizes
    for size in sizes.values():
        request.other_sizes |= size.grant_bit
    app.asked_bits |= request.other_sizes
    app.sizes_by_class = True
    refresh_app(scheduler, app)


def _drawing(scheduler: Scheduler, amounts: Amounts, watts: int) -> Amounts:
    result = clone(amounts)
    kind = scheduler.resource_types.index(WATTS)
    result[kind] = max(watts, result[kind])
    return result
