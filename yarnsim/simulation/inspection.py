"""Looking at a simulation. Nothing here changes a later event."""

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.model.jobs import predecessors
from yarnsim.model.limits import UNLIMITED
from yarnsim.model.places import DISTANCES
from yarnsim.model.states import (
    AppPhase,
    AppState,
    Event,
    NodeState,
    ProfileState,
    QueueState,
    StageState,
    TaskTotals,
    Totals,
)
from yarnsim.scheduler.amounts import Amounts, add, by_name, clone, filled
from yarnsim.scheduler.areas import Meter, no_area
from yarnsim.scheduler.arithmetic import java_order
from yarnsim.scheduler.cluster import absorb_resize
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.gates import (
    am_limit,
    limits_masters,
)
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.shares import update_steady_shares
from yarnsim.scheduler.state import Scheduler
from yarnsim.simulation.job import NEVER, Job
from yarnsim.simulation.simulation import Simulation
from yarnsim.simulation.stages import CANCELLED, DONE, ENDED, PROGRESS_FIELDS, RUNNING, STARTED, stage_label, tasks_done


def capacity(simulation: Simulation) -> dict[str, int]:
    return by_name(simulation.resource_types, simulation.scheduler.capacity)


def capacity_area(simulation: Simulation) -> dict[str, float]:
    """Amount x milliseconds since the start."""
    return _area(simulation.scheduler, [simulation.capacity_meter], no_area(len(simulation.resource_types)))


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
            capacity=_with_retiring(names, node, node.capacity),
            free=_with_retiring(names, node, node.free),
            containers=node.container_count,
            reserved_for=None if node.reserved_for is None else node.reserved_for.name,
            draining=node.is_draining,
        )
        for node in simulation.scheduler.nodes.values()
    ]


def app_states(simulation: Simulation, live_only: bool = False) -> list[AppState]:
    """In order of submission."""
    nothing = dict.fromkeys(simulation.resource_types, 0)
    jobs = list(simulation.apps.live.values()) if live_only else simulation.apps.jobs
    return [_describe_job(simulation.scheduler, job, nothing) for job in jobs]


def app_state(simulation: Simulation, name: str) -> AppState | None:
    """Of the last app that was submitted under this name."""
    job = _job_named(simulation, name)
    return (
        None if job is None else _describe_job(simulation.scheduler, job, dict.fromkeys(simulation.resource_types, 0))
    )


def stage_states(simulation: Simulation, name: str) -> list[StageState]:
    """Of the last app that was submitted under this name, live or not."""
    job = _job_named(simulation, name)
    if job is None or job.step.stages is None:
        return []
    stages, numbers, states = job.step.stages, _progress(job), []
    for position, earlier in enumerate(predecessors(stages)):
        own = list(numbers[PROGRESS_FIELDS * position : PROGRESS_FIELDS * (position + 1)]) if len(numbers) > 0 else []
        states.append(
            StageState(
                name=stage_label(stages[position], position),
                after=earlier,
                count=stages[position].count,
                running=own[RUNNING] if own and job.master is not None else 0,
                done=own[DONE] if own else 0,
                cancelled=own[CANCELLED] if own else 0,
                started=own[STARTED] if own and own[STARTED] != NEVER else None,
                ended=own[ENDED] if own and own[ENDED] != NEVER else None,
            )
        )
    return states


def window_counts(simulation: Simulation) -> dict[str, dict[str, int]]:
    return {leaf.name: dict(window.opened) for leaf, window in simulation.scheduler.windows.items()}


def task_totals(simulation: Simulation) -> TaskTotals | None:
    """None if the run has no data, and no master that follows each task."""
    ledger = simulation.apps.ledger
    if not ledger.is_used:
        return None
    return TaskTotals(
        **ledger.outcomes,
        failed_runs=ledger.failed_runs,
        locality=dict(zip(DISTANCES, ledger.runs_by_distance, strict=True)),
        affinity_met=ledger.affinity_met,
        affinity_missed=ledger.affinity_missed,
        bytes_moved=ledger.bytes_moved,
        bytes_saved=ledger.bytes_saved,
        profiles={
            name: ProfileState(
                count=each.count, min_s=each.least / 1000, mean_s=each.mean() / 1000, max_s=each.most / 1000
            )
            for name, each in sorted(ledger.profiles.items())
        },
    )


def _job_named(simulation: Simulation, name: str) -> Job | None:
    for job in reversed(simulation.apps.jobs):
        if job.name == name:
            return job
    return None


def _progress(job: Job) -> vec[i64]:
    return job.progress if job.master is None else job.master.progress()


def _with_retiring(names: tuple[str, ...], node: Node, amounts: Amounts) -> dict[str, int]:
    """A node that shrinks or drains counts at its old size until that is over."""
    if node.retiring is not None:
        amounts = clone(amounts)
        add(amounts, node.retiring, 1)
    return by_name(names, amounts)


def _describe_queue(scheduler: Scheduler, queue: Queue, states: dict[str, QueueState]) -> QueueState:
    names = scheduler.resource_types
    used_area = _area(scheduler, [app.meter for app in queue.lineup.everyone if isinstance(app, App)], queue.past_area)
    reserved, am_used = filled(len(names), 0), by_name(names, queue.am_usage)
    containers, reservations, waiting, starved = 0, 0, len(queue.waiting), False
    for app in queue.lineup.everyone:
        if isinstance(app, App):
            containers += app.container_count
            reservations += len(app.reserved)
            starved = starved or (len(app.requests) > 0 and _is_far_below_share(app))
            add(reserved, _reserved_by(app), 1)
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
        fair_share_area=_area(scheduler, [queue.fair_share_meter], no_area(len(names))),
    )
    return states[queue.name]


def _is_far_below_share(app: App) -> bool:
    leaf = app.leaf
    policy = leaf.lineup.policy
    below_threshold = policy.level(app.usage) < app.fair_level * leaf.fair_share_threshold
    return below_threshold or policy.level(leaf.usage) < policy.level(leaf.min_share)


def _describe_job(scheduler: Scheduler, job: Job, nothing: dict[str, int]) -> AppState:
    names, app = scheduler.resource_types, None if job.master is None else job.master.app
    return AppState(
        name=job.name,
        user=job.user.name,
        queue=job.queue,
        phase=job.outcome or _live_phase(job, app),
        unmanaged=job.master_size is None,
        submitted=job.submitted,
        started=None if job.started == NEVER else job.started,
        ended=None if job.ended == NEVER else job.ended,
        granted=job.granted(),
        preempted=job.preempted,
        containers=0 if app is None else app.container_count,
        pending=0 if app is None else sum([request.count for request in app.requests]),
        used=nothing if app is None else by_name(names, app.usage),
        demand=nothing if app is None else by_name(names, app.demand),
        fair_share=nothing if app is None else by_name(names, app.fair_share),
        asked=nothing if app is None else by_name(names, _asked_by(app)),
        reserved=nothing if app is None else by_name(names, _reserved_by(app)),
        used_area=_area(scheduler, [] if app is None else [app.meter], job.past_area),
        preempted_ms=round(job.preempted_time),
        tasks=sum([stage.count for stage in job.step.stages or ()]),
        tasks_done=tasks_done(_progress(job)),
        reason=job.reason,
        recorded=job.step.recorded,
    )


def _asked_by(app: App) -> Amounts:
    total = filled(len(app.usage), 0)
    for request in app.requests:
        add(total, request.size.amounts, request.count)
    return total


def _reserved_by(app: App) -> Amounts:
    total = filled(len(app.usage), 0)
    for node in app.reserved:
        assert node.reserved_size is not None
        add(total, node.reserved_size.amounts, 1)
    return total


def _live_phase(job: Job, app: App | None) -> AppPhase:
    if app is None or not app.is_runnable:
        return "waiting"
    return "accepted" if app.awaits_master or job.granted() == 0 else "running"


def _bounded(names: tuple[str, ...], amounts: Amounts) -> dict[str, int]:
    return {name: amount for name, amount in by_name(names, amounts).items() if amount < UNLIMITED}


def _area(scheduler: Scheduler, meters: list[Meter], past: vec[float]) -> dict[str, float]:
    area = past[:]
    for meter in meters:
        meter.add_to(area, scheduler.now, 1.0)
    return {name: area[kind] for kind, name in enumerate(scheduler.resource_types)}
