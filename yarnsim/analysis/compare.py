"""Two set-ups on one workload: what differs, and who gains and loses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final, Literal

from msgspec import Struct
from msgspec.structs import replace

from yarnsim.analysis.changes import Difference, differences
from yarnsim.analysis.goals import Goal, GoalResult, check_queues, judge
from yarnsim.analysis.lineage import by_queue, parent_of
from yarnsim.analysis.outcome import Fate, Outcome, RunMany, run_in_turn
from yarnsim.analysis.phrases import listed
from yarnsim.analysis.rough import rough_change, rough_duration
from yarnsim.analysis.slowdowns import Yardstick, slowdown, with_other_phases
from yarnsim.analysis.summary import Percentiles, Summary, nearest_rank, percentiles
from yarnsim.analysis.variants import opening
from yarnsim.formats.units import format_resources
from yarnsim.model.queues import ROOT, Config
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import AddNode, SetTradeoff

_APPS_LISTED: Final = 5
_QUEUES_WORDED: Final = 8
_NOISE_MARGIN: Final = 2  # a queue's change counts if it is this many times what other phases do to it

Verdict = Literal["gains", "loses", "mixed", "same", "only A", "only B"]


class QueueFigures(Struct, frozen=True, kw_only=True):
    apps: int
    unfinished: int  # rejected and failed ones too
    wait_s: Percentiles | None
    completion_s: Percentiles | None
    preempted: int
    preempted_work_s: float  # how long the preempted containers had run
    unstarted: int = 0  # those of the unfinished that never got a container


class QueueChange(Struct, frozen=True, kw_only=True):
    name: str
    is_leaf: bool
    a: QueueFigures | None  # None: it had no apps
    b: QueueFigures | None
    verdict: Verdict
    reasons: list[str]


class AppChange(Struct, frozen=True):
    name: str
    queue: str
    a_s: float | None  # its completion time; None if it did not finish
    b_s: float | None


class Comparison(Struct, frozen=True, kw_only=True):
    differences: list[Difference]
    a: Summary
    b: Summary
    queues: list[QueueChange]
    # Parts of the apps, whose completion time changes by over a tenth and two heartbeats.
    slowed: float
    sped_up: float
    noise: float  # slowed under A by other heartbeat phases alone
    most_slowed: list[AppChange]
    most_sped_up: list[AppChange]
    completions_a: list[float]  # the percentiles 0 to 100, in seconds
    completions_b: list[float]
    goals_a: list[GoalResult]
    goals: list[GoalResult]  # under B
    findings: list[str]
    assumptions: tuple[str, ...] = ()

    @property
    def meets_goals(self) -> bool:
        return all(goal.met for goal in self.goals)


def compare(a: Scenario, b: Scenario, goals: Sequence[Goal] = (), run_many: RunMany = run_in_turn) -> Comparison:
    before, after, chance = run_many([a, b, with_other_phases(a)])
    check_queues(goals, (before, after))
    yardstick, apps = Yardstick.of(a, b), max(len(before.apps), 1)
    slowed, sped_up = _worst_first(yardstick.slowed(before, after)), _worst_first(yardstick.slowed(after, before))
    result = Comparison(
        differences=differences(_opening_config(a), _opening_config(b)) + _cluster_differences(a, b),
        a=before.summary,
        b=after.summary,
        queues=_queue_changes(before, after, chance, yardstick),
        slowed=len(slowed) / apps,
        sped_up=len(sped_up) / apps,
        noise=len(yardstick.slowed(before, chance)) / apps,
        most_slowed=[_app_change(old, new) for old, new in slowed[:_APPS_LISTED]],
        most_sped_up=[_app_change(old, new) for new, old in sped_up[:_APPS_LISTED]],
        completions_a=_quantiles(before),
        completions_b=_quantiles(after),
        goals_a=judge(goals, before),
        goals=judge(goals, after),
        findings=[],
    )
    return replace(result, findings=list(_findings(result)))


def _opening_config(scenario: Scenario) -> Config:
    """With the tradeoff that the run's options put over the file's."""
    config = scenario.config
    for step in opening(scenario):
        if type(step) is SetTradeoff:
            config = replace(config, tradeoff=step.value)
    return config


def _cluster_differences(a: Scenario, b: Scenario) -> list[Difference]:
    def nodes(scenario: Scenario) -> str:
        sizes = Counter(format_resources(step.resources) for step in opening(scenario) if type(step) is AddNode)
        return "; ".join(f"{count:,} × ({size})" for size, count in sizes.items())

    return [] if nodes(a) == nodes(b) else [Difference("nodes", nodes(a), nodes(b))]


def _worst_first(pairs: list[tuple[Fate, Fate]]) -> list[tuple[Fate, Fate]]:
    return sorted(pairs, key=lambda pair: -slowdown(*pair))


def _app_change(old: Fate, new: Fate) -> AppChange:
    return AppChange(new.name, new.queue, *(None if f.completion is None else f.completion / 1000 for f in (old, new)))


def _quantiles(outcome: Outcome) -> list[float]:
    times = sorted(fate.completion for fate in outcome.apps if fate.completion is not None)
    return [nearest_rank(times, percent) / 1000 for percent in range(101)] if times else []


def _queue_changes(before: Outcome, after: Outcome, chance: Outcome, yardstick: Yardstick) -> list[QueueChange]:
    old, new, other = (
        {name: _figures(fates) for name, fates in by_queue(outcome.apps).items()} for outcome in (before, after, chance)
    )
    parents = {parent_of(name) for name in old | new}
    changes = []
    for name in sorted(old | new, key=lambda name: name.split(".")):
        a, b = old.get(name), new.get(name)
        notable = list(_notable(a, b, other.get(name, a), yardstick)) if a and b else []
        changes.append(
            QueueChange(
                name=name,
                is_leaf=name not in parents,
                a=a,
                b=b,
                verdict=_verdict({is_better for is_better, _ in notable}) if a and b else "only A" if a else "only B",
                reasons=[reason for _, reason in notable],
            )
        )
    return changes


def _verdict(are_better: set[bool]) -> Verdict:
    if len(are_better) == 1:
        return "gains" if True in are_better else "loses"
    return "mixed" if are_better else "same"


def _figures(fates: list[Fate]) -> QueueFigures:
    return QueueFigures(
        apps=len(fates),
        unfinished=sum(fate.completion is None for fate in fates),
        unstarted=sum(fate.wait is None for fate in fates),
        wait_s=percentiles([fate.wait for fate in fates if fate.wait is not None]),
        completion_s=percentiles([fate.completion for fate in fates if fate.completion is not None]),
        preempted=sum(fate.preempted for fate in fates),
        preempted_work_s=sum(fate.preempted_ms for fate in fates) / 1000,
    )


def _notable(
    a: QueueFigures, b: QueueFigures, chance: QueueFigures, yardstick: Yardstick
) -> Iterator[tuple[bool, str]]:
    """Each change that is beyond chance, and whether it is for the better."""
    if a.unfinished != b.unfinished:  # the times are then of different apps
        yield b.unfinished < a.unfinished, f"unfinished apps {a.unfinished:,} → {b.unfinished:,}"
        return
    if a.unstarted != b.unstarted:
        yield b.unstarted < a.unstarted, f"apps that never start {a.unstarted:,} → {b.unstarted:,}"
        return
    first, second, third = _times(a), _times(b), _times(chance)
    for name, old in first.items():
        new = second.get(name, old)
        is_notable = yardstick.is_longer(1000 * max(old, new), 1000 * min(old, new))
        if is_notable and abs(new - old) > _NOISE_MARGIN * abs(third.get(name, old) - old):
            yield new < old, f"{name} {rough_duration(old)} → {rough_duration(new)}"


def _times(figures: QueueFigures) -> dict[str, float]:
    spreads = {"wait": figures.wait_s, "completion": figures.completion_s}
    return {
        f"{statistic} {name}": getattr(spread, statistic)
        for name, spread in spreads.items()
        for statistic in ("mean", "p95")
        if spread
    } | {"preempted work": figures.preempted_work_s}


def _findings(result: Comparison) -> Iterator[str]:
    if not result.differences:
        yield "No setting differs between A and B."
    whole = next((queue for queue in result.queues if queue.name == ROOT), None)
    if whole and whole.a and whole.b:
        if whole.a.unfinished or whole.b.unfinished:
            yield (
                f"Of {whole.a.apps:,} apps, {whole.a.unfinished:,} do not finish under A and {whole.b.unfinished:,}"
                " under B. The times cover only those that do."
            )
        if whole.a.completion_s and whole.b.completion_s:
            yield (
                f"Mean completion time {_moves(whole.a.completion_s.mean, whole.b.completion_s.mean)},"
                f" and makespan {_moves(result.a.makespan_s, result.b.makespan_s)}."
            )
    yield (
        f"B speeds up {result.sped_up:.1%} of the apps and slows {result.slowed:.1%};"
        f" other heartbeat phases alone slow {result.noise:.1%}."
    )
    yield from _queue_findings([queue for queue in result.queues if queue.is_leaf])
    for goal in result.goals:
        if not goal.met:
            yield f"B misses a goal: {goal.text} (under B: {goal.actual_text})."
    if result.goals and result.meets_goals:
        yield "B meets every goal."


def _moves(old: float, new: float) -> str:
    if rough_duration(old) == rough_duration(new):
        return f"stays at {rough_duration(old)}"
    change = f" ({rough_change(new / old - 1)})" if old else ""
    return f"goes from {rough_duration(old)} to {rough_duration(new)}{change}"


def _queue_findings(leaves: list[QueueChange]) -> Iterator[str]:
    changed = sorted((queue for queue in leaves if queue.reasons), key=lambda queue: queue.verdict != "loses")
    for queue in changed[:_QUEUES_WORDED]:
        verb = "gains and loses" if queue.verdict == "mixed" else queue.verdict
        yield f"{queue.name} {verb}: {', '.join(queue.reasons)}."
    if len(changed) > _QUEUES_WORDED:
        yield f"{len(changed) - _QUEUES_WORDED:,} more queues gain or lose."
    if not changed:
        yield "No queue gains or loses by more than a tenth, beyond what other heartbeat phases do to it."
    if moved := [queue.name for queue in leaves if (queue.a and queue.a.apps) != (queue.b and queue.b.apps)]:
        names = listed(moved, _QUEUES_WORDED)
        yield f"Apps land in other queues under B, so these rows are not of the same apps: {names}."
