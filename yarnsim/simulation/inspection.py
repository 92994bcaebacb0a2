"""Looking at a simulation. Nothing here changes a later event."""

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.model.states import AppPhase, AppState, Blocked, Event, NodeState, QueueState, Totals
from yarnsim.scheduler.amounts import Amounts, add, by_name, filled, first_short, fits
from yarnsim.scheduler.arithmetic import java_order
from yarnsim.scheduler.cluster import absorb_resize
from yarnsim.scheduler.entities import App
from yarnsim.scheduler.gates import (
    am_limit,
    am_share,
    app_limits,
    limits_masters,
    node_size,
    queue_max,
    strict_locality,
)
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.shares import update_steady_shares
from yarnsim.scheduler.state import Scheduler
from yarnsim.simulation.applications import NEVER, Job
from yarnsim.simulation.simulation import Simulation


def capacity(simulation: Simulation) -> dict[str, int]:
    return by_name(simulation.resource_types, simulation.scheduler.capacity)


def capacity_area(simulation: Simulation) -> dict[str, float]:
    """Amount x milliseconds since the start."""
    scheduler = simulation.scheduler
    return _area(scheduler, simulation.capacity_area, scheduler.capacity, simulation.resized_at)


def queue_states(simulation: Simulation) -> list[QueueState]:
    """In name order."""
    scheduler = simulation.scheduler
    absorb_resize(scheduler)
    update_steady_shares(scheduler)
    states: dict[str, QueueState] = {}
    _describe_queue(scheduler, scheduler.root, states)
    return [states[name] for name in sorted(states, key=java_order)]


def totals(simulation: Simulation) -> Totals:
    return Totals(
        t=simulation.now,
        submitted=simulation.submitted,
        granted=simulation.granted,
        preempted=simulation.preempted,
        capacity_area=capacity_area(simulation),
        queues=queue_states(simulation),
    )


def queue_events(simulation: Simulation) -> list[Event]:
    """What a `show` step prints."""
    fields = ("used", "demand", "fair_share", "steady_share")
    return [
        {"t": simulation.now, "event": "queue", "queue": state.name} | {name: getattr(state, name) for name in fields}
        for state in queue_states(simulation)
    ]


def node_states(simulation: Simulation) -> list[NodeState]:
    names = simulation.resource_types
    return [
        NodeState(
            name=node.name,
            rack=node.rack,
            capacity=by_name(names, node.capacity),
            free=by_name(names, node.free),
            containers=node.container_count,
            reserved_for=None if node.reserved_for is None else node.reserved_for.name,
        )
        for node in simulation.scheduler.nodes.values()
    ]


def app_states(simulation: Simulation, live_only: bool = False) -> list[AppState]:
    """In order of submission."""
    nothing = dict.fromkeys(simulation.resource_types, 0)
    jobs = list(simulation.apps.live.values()) if live_only else simulation.apps.jobs
    return [_describe_job(simulation.resource_types, job, nothing) for job in jobs]


def app_state(simulation: Simulation, name: str) -> AppState | None:
    """Of the last app that was submitted under this name."""
    for job in reversed(simulation.apps.jobs):
        if job.name == name:
            return _describe_job(simulation.resource_types, job, dict.fromkeys(simulation.resource_types, 0))
    return None


def obstacle(simulation: Simulation, name: str) -> Blocked | None:
    """What holds a live app back now. None: nothing but its turn."""
    scheduler, app = simulation.scheduler, simulation.apps.attempt_of(name)
    absorb_resize(scheduler)
    if app is None:
        return None
    if not app.is_runnable:
        # Hadoop looks at waiting apps only at certain moments, so one can wait with no limit in its way.
        return app_limits(app.user, app.leaf)
    if len(app.requests) == 0:
        return Blocked(rule="no_ask", owner=name)
    return am_share(scheduler, app) or _obstacle_to(scheduler, app, app.requests[0])


def _obstacle_to(scheduler: Scheduler, app: App, request: Request) -> Blocked | None:
    """Where the nodes disagree, the answer of the one that comes closest to a grant."""
    closest = queue_max(scheduler, app.leaf, request.size)
    if closest is not None:
        return closest
    closest, closeness = Blocked(rule="node_size", owner="the cluster"), -1
    size = request.size.amounts
    for node in scheduler.nodes.values():
        if not fits(size, node.capacity):
            passed = 0
        elif strict_locality(request, node) is not None:
            passed = 1
        elif not fits(size, node.free):
            passed = 2
        elif node.reserved_for is not None and node.reserved_for is not app:
            passed = 3
        else:
            return None
        if passed <= closeness:
            continue
        closeness = passed
        if passed == 2:
            kind = first_short(size, node.free)
            unit = scheduler.resource_types[kind]
            closest = Blocked(rule="no_room", owner=node.name, unit=unit, needed=size[kind], limit=node.free[kind])
        else:
            reserved = Blocked(rule="reserved", owner=node.name)
            closest = node_size(scheduler, node, request.size) or strict_locality(request, node) or reserved
    return closest


def _describe_queue(scheduler: Scheduler, queue: Queue, states: dict[str, QueueState]) -> QueueState:
    names = scheduler.resource_types
    used_area = {names[kind]: queue.used_area[kind] for kind in range(len(names))}
    reserved, am_used = filled(len(names), 0), by_name(names, queue.am_usage)
    containers, reservations, waiting, starved = 0, 0, len(queue.waiting), False
    for app in queue.lineup.everyone:
        if isinstance(app, App):
            containers += app.container_count
            reservations += len(app.reserved)
            starved = starved or (len(app.requests) > 0 and _is_far_below_share(app))
            _add_running_area(scheduler, app, used_area)
            for node in app.reserved:
                assert node.reserved_size is not None
                add(reserved, node.reserved_size.amounts, 1)
    for child in queue.children:
        state = _describe_queue(scheduler, child, states)
        containers += state.containers
        reservations += state.reserved_containers
        waiting += state.waiting_apps
        for kind, name in enumerate(names):
            used_area[name] += state.used_area[name]
            am_used[name] += state.am_used[name]
            reserved[kind] += state.reserved[name]
    limits_am = queue.is_leaf and limits_masters(queue)
    states[queue.name] = QueueState(
        name=queue.name,
        is_leaf=queue.is_leaf,
        is_declared=queue.is_declared,
        policy=queue.lineup.policy.name,
        tradeoff=queue.tradeoff,
        weight=queue.weight,
        min=by_name(names, queue.min_share),
        max=_bounded(names, queue.max_share),
        max_container=_bounded(names, queue.max_container),
        max_apps=None if queue.max_apps == UNLIMITED else queue.max_apps,
        preemptable=queue.is_preemptable,
        used=by_name(names, queue.usage),
        demand=by_name(names, queue.demand),
        fair_share=by_name(names, queue.fair_share),
        steady_share=by_name(names, queue.steady_share),
        am_used=am_used,
        am_max={name: am_limit(scheduler, queue, kind) for kind, name in enumerate(names) if limits_am},
        reserved=by_name(names, reserved),
        containers=containers,
        reserved_containers=reservations,
        runnable_apps=queue.runnable_apps,
        waiting_apps=waiting,
        starved=starved,
        used_area=used_area,
        fair_share_area=_area(scheduler, queue.fair_share_area, queue.fair_share, queue.fair_share_since),
    )
    return states[queue.name]


def _is_far_below_share(app: App) -> bool:
    leaf = app.leaf
    policy = leaf.lineup.policy
    below_threshold = policy.level(app.usage) < app.fair_level * leaf.fair_share_threshold
    return below_threshold or policy.level(leaf.usage) < policy.level(leaf.min_share)


def _add_running_area(scheduler: Scheduler, app: App, area: dict[str, float]) -> None:
    containers = app.running()
    for kind, name in enumerate(scheduler.resource_types):
        total = 0.0
        for container in containers:
            total += float(container.size.amounts[kind]) * float(scheduler.now - container.since)
        area[name] += total


def _describe_job(names: tuple[str, ...], job: Job, nothing: dict[str, int]) -> AppState:
    app = None if job.master is None else job.master.app
    return AppState(
        name=job.name,
        user=job.user.name,
        queue=job.queue,
        phase=job.outcome or _live_phase(job, app),
        unmanaged=job.master_size is None,
        submitted=job.submitted,
        started=None if job.started == NEVER else job.started,
        ended=None if job.ended == NEVER else job.ended,
        granted=job.granted,
        preempted=job.preempted,
        containers=0 if app is None else app.container_count,
        pending=0 if app is None else sum([request.count for request in app.requests]),
        used=nothing if app is None else by_name(names, app.usage),
        demand=nothing if app is None else by_name(names, app.demand),
        fair_share=nothing if app is None else by_name(names, app.fair_share),
        reason=job.reason,
    )


def _live_phase(job: Job, app: App | None) -> AppPhase:
    if app is None or not app.is_runnable:
        return "waiting"
    return "accepted" if app.awaits_master or job.granted == 0 else "running"


def _bounded(names: tuple[str, ...], amounts: Amounts) -> dict[str, int]:
    return {name: amount for name, amount in by_name(names, amounts).items() if amount < UNLIMITED}


def _area(scheduler: Scheduler, settled: vec[float], amounts: Amounts, since: i64) -> dict[str, float]:
    names, elapsed = scheduler.resource_types, float(scheduler.now - since)
    return {names[kind]: settled[kind] + float(amounts[kind]) * elapsed for kind in range(len(names))}
