"""Tries the smallest possible app in every leaf. This spoils the simulation, so give it one of its own."""

from typing import Final

from yarnsim.model.explanations import Trial
from yarnsim.model.limits import UNLIMITED
from yarnsim.model.states import Blocked
from yarnsim.model.values import MEMORY, VCORES
from yarnsim.scheduler.amounts import add, by_name, clone, from_names
from yarnsim.scheduler.asks import rounded
from yarnsim.scheduler.cluster import absorb_resize
from yarnsim.scheduler.entities import App, User
from yarnsim.scheduler.gates import queue_max
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.submission import start_attempt, stop_attempt
from yarnsim.simulation.explaining.obstacles import limit_on
from yarnsim.simulation.explaining.terms import refusing_setting
from yarnsim.simulation.simulation import Simulation

_LEAST: Final = {MEMORY: 1, VCORES: 1}


def smallest_container(simulation: Simulation, leaf: Queue | None = None) -> dict[str, int]:
    names = simulation.resource_types
    absorb_resize(simulation.scheduler)
    return by_name(names, rounded(simulation.scheduler, from_names(names, _LEAST), leaf))


def try_leaves(simulation: Simulation) -> tuple[dict[str, Trial], dict[str, dict[str, int]]]:
    """A trial for each leaf, and the fair share of each queue while every leaf that can run an app has one."""
    scheduler, names = simulation.scheduler, simulation.resource_types
    absorb_resize(scheduler)
    leaves = [queue for queue in scheduler.queues.values() if queue.is_leaf]
    for queue in scheduler.queues.values():
        if queue.max_apps > 0:
            queue.max_apps = UNLIMITED
    apps = [_start(simulation, leaf) for leaf in leaves]
    simulation.update()
    shares = {name: by_name(names, queue.fair_share) for name, queue in scheduler.queues.items()}
    when_busy = [_obstacle(simulation, app) for app in apps]
    for app in apps:
        stop_attempt(scheduler, app)
    trials: dict[str, Trial] = {}
    for leaf, app, blocked in zip(leaves, apps, when_busy, strict=True):
        pair = clone(app.requests[0].size.amounts)
        add(pair, app.requests[0].size.amounts, 1)
        trials[leaf.name] = Trial(
            size=smallest_container(simulation, leaf),
            refused_by=refusing_setting(simulation, leaf.name, _LEAST),
            when_busy=blocked,
            when_alone=None if blocked is None else _try_alone(simulation, leaf),
            beside_master=queue_max(scheduler, leaf, scheduler.sizes.intern(pair)),
        )
    return trials, shares


def _start(simulation: Simulation, leaf: Queue) -> App:
    master = from_names(simulation.resource_types, smallest_container(simulation, leaf))
    return start_attempt(simulation.scheduler, leaf.name, 0, User("", UNLIMITED), leaf, master)


def _obstacle(simulation: Simulation, app: App) -> Blocked | None:
    """A maximum comes first here: where it is too small for the master, no AM share would help."""
    scheduler, request = simulation.scheduler, app.requests[0]
    if not app.is_runnable:
        return None
    return queue_max(scheduler, app.leaf, request.size) or limit_on(scheduler, app, request)


def _try_alone(simulation: Simulation, leaf: Queue) -> Blocked | None:
    app = _start(simulation, leaf)
    simulation.update()
    blocked = _obstacle(simulation, app)
    stop_attempt(simulation.scheduler, app)
    return blocked
