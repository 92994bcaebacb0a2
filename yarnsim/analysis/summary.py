"""How a run went, or is going."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import ceil
from typing import Final, Literal

from msgspec import Struct

from yarnsim.analysis.lineage import by_queue
from yarnsim.analysis.span import measured_apps, measured_totals, utilization
from yarnsim.analysis.wording import describe_blocked
from yarnsim.model.limits import MAX_TIME
from yarnsim.model.states import AppState, PlanState, QueueState, TaskTotals, Verdict
from yarnsim.model.values import MEMORY
from yarnsim.simulation import inspection
from yarnsim.simulation.explaining.obstacles import obstacle
from yarnsim.simulation.planning.results import plan_states
lazy from yarnsim.simulation.simulation import Simulation

# Finding an app's obstacle takes a look at every node, so a run that is cut short explains only its oldest apps.
_EXPLAINED: Final = 20
_EXAMPLES: Final = 3

ProblemState = Literal["rejected", "failed", "stuck", "unfinished"]


class Percentiles(Struct, frozen=True):
    """In seconds, by nearest rank."""

    mean: float
    p50: float
    p95: float
    p99: float
    max: float


class AgainstRecorded(Struct, frozen=True, kw_only=True):
    """Each pair is over the same apps: those that have the figure both here and in the trace."""

    apps: int
    wait_s: Percentiles | None
    recorded_wait_s: Percentiles | None
    completion_s: Percentiles | None
    recorded_completion_s: Percentiles | None
    median_error: float | None  # of an app's completion time, either way, as a part of the recorded one


class QueueSummary(Struct, frozen=True, kw_only=True):
    """A parent's figures cover all apps below it. An app counts where it was last."""

    name: str
    is_leaf: bool
    apps: int
    finished: int
    wait_s: Percentiles | None  # from submission to the first container, of the apps that got one
    completion_s: Percentiles | None  # from submission to the end, of the apps that finished
    # Means over the whole run.
    used: dict[str, float]
    fair_share: dict[str, float]
    use_of_fair_share: float | None  # the largest ratio of the two, over the types that its policy shares
    against_recorded: AgainstRecorded | None = None

    @property
    def dominant_type(self) -> str:
        """The one that `use_of_fair_share` is of."""
        shared = [kind for kind, share in self.fair_share.items() if share > 0]
        return max(shared, key=lambda kind: self.used[kind] / self.fair_share[kind], default=MEMORY)


class Problem(Struct, frozen=True, kw_only=True):
    """Apps of one queue that did not finish, for one reason."""

    state: ProblemState
    queue: str
    reason: str
    apps: int
    examples: list[str]


class Summary(Struct, frozen=True, kw_only=True):
    apps: int
    finished: int
    rejected: int
    failed: int
    unfinished: int
    containers: int
    preempted: int
    makespan_s: float  # from the first submission to the last app's finish
    simulated_s: float
    tradeoff: float
    nodes: int
    capacity: dict[str, int]
    utilization: dict[str, float]
    queues: list[QueueSummary]
    tasks: TaskTotals | None = None
    plans: list[PlanState] = []
    windows: dict[str, dict[str, int]] = {}  # by queue, how many scheduling windows each policy had
    problems: list[Problem]
    assumptions: tuple[str, ...]
    unmet: list[Verdict]  # a script's expectations that failed


def summarize(
    sim: Simulation, assumptions: Sequence[str] = (), verdicts: Sequence[Verdict] = (), *, settled: bool = False
) -> Summary:
    """`settled`: nothing more can happen, so the apps that are left are stuck."""
    apps, totals = measured_apps(sim), measured_totals(sim)
    phases = Counter([app.phase for app in apps])
    ends = [app.ended or 0 for app in apps if app.phase == "finished"]
    below = by_queue(app for app in apps if app.phase != "rejected")
    return Summary(
        apps=len(apps),
        finished=phases["finished"],
        rejected=phases["rejected"],
        failed=phases["failed"],
        unfinished=len(apps) - phases["finished"] - phases["rejected"] - phases["failed"],
        containers=totals.granted,
        preempted=totals.preempted,
        makespan_s=(max(ends) - apps[0].submitted) / 1000 if ends else 0.0,
        simulated_s=sim.now / 1000,
        tradeoff=sim.tradeoff,
        nodes=len(inspection.node_states(sim)),
        capacity=inspection.capacity(sim),
        utilization=utilization(totals),
        queues=[_summarize_queue(queue, below.get(queue.name, []), totals.t) for queue in totals.queues],
        tasks=inspection.task_totals(sim),
        plans=plan_states(sim),
        windows=inspection.window_counts(sim),
        problems=_problems(sim, apps, settled and sim.now < MAX_TIME),
        assumptions=tuple(assumptions),
        unmet=[verdict for verdict in verdicts if not verdict.passed],
    )


def percentiles(milliseconds: list[int]) -> Percentiles | None:
    if not milliseconds:
        return None
    ordered = sorted(milliseconds)
    ranked = [nearest_rank(ordered, percent) / 1000 for percent in (50, 95, 99, 100)]
    return Percentiles(round(sum(ordered) / len(ordered)) / 1000, *ranked)


def nearest_rank(ordered: Sequence[float], percent: int) -> float:
    return ordered[max(ceil(len(ordered) * percent / 100) - 1, 0)]


def _summarize_queue(queue: QueueState, apps: list[AppState], now: int) -> QueueSummary:
    completions = [time for app in apps if (time := app.completion) is not None]
    ratios = [queue.used_area[kind] / area for kind, area in queue.fair_share_area.items() if area > 0]
    return QueueSummary(
        name=queue.name,
        is_leaf=queue.is_leaf,
        apps=len(apps),
        finished=len(completions),
        wait_s=percentiles([time for app in apps if (time := app.wait) is not None]),
        completion_s=percentiles(completions),
        used={kind: area / (now or 1) for kind, area in queue.used_area.items()},
        fair_share={kind: area / (now or 1) for kind, area in queue.fair_share_area.items()},
        use_of_fair_share=max(ratios, default=None),
        against_recorded=_against_recorded(apps),
    )


def _against_recorded(apps: list[AppState]) -> AgainstRecorded | None:
    waits, completions, compared = [], [], 0
    for app in apps:
        if app.recorded is not None:
            compared += 1
            if app.wait is not None and app.recorded.wait is not None:
                waits.append((app.wait, app.recorded.wait))
            if app.completion is not None and app.recorded.completion:
                completions.append((app.completion, app.recorded.completion))
    if not compared:
        return None
    errors = sorted(abs(simulated / recorded - 1) for simulated, recorded in completions)
    return AgainstRecorded(
        apps=compared,
        wait_s=percentiles([simulated for simulated, _ in waits]),
        recorded_wait_s=percentiles([recorded for _, recorded in waits]),
        completion_s=percentiles([simulated for simulated, _ in completions]),
        recorded_completion_s=percentiles([recorded for _, recorded in completions]),
        median_error=nearest_rank(errors, 50) if errors else None,
    )


def _problems(sim: Simulation, apps: list[AppState], settled: bool) -> list[Problem]:
    """The gravest first, then the largest."""
    groups: dict[tuple[ProblemState, str, str], list[str]] = defaultdict(list)
    explained = 0
    for app in apps:
        if app.phase == "rejected" or app.phase == "failed":
            groups[app.phase, app.queue, app.reason].append(app.name)
        elif app.phase != "finished" and settled and sim.is_circling:
            groups["unfinished", app.queue, "preemption goes round in circles, so the run was stopped"].append(app.name)
        elif app.phase != "finished" and (settled or explained < _EXPLAINED):
            explained += 1
            groups["stuck" if settled else "unfinished", app.queue, _obstacle(sim, app)].append(app.name)
    problems = [
        Problem(state=state, queue=queue, reason=reason, apps=len(names), examples=names[:_EXAMPLES])
        for (state, queue, reason), names in groups.items()
    ]
    return sorted(problems, key=lambda problem: (problem.state == "unfinished", -problem.apps))


def _obstacle(sim: Simulation, app: AppState) -> str:
    blocked = obstacle(sim, app.name)
    if blocked is None:
        return "it waits for its turn"
    if blocked.rule == "no_ask" and app.containers:
        return "it has all that it asked for"
    return describe_blocked(blocked)
