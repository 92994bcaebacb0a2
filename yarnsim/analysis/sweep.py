"""Runs a workload at each value of some settings, over several seeds, and weighs efficiency against fairness."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import isfinite, prod
from typing import Final, Literal

from msgspec import Struct
from msgspec.structs import replace

from yarnsim.analysis.bounds import makespan_bound
from yarnsim.analysis.estimates import Estimate, estimate
from yarnsim.analysis.outcome import Outcome, RunMany, run_in_turn
from yarnsim.analysis.rough import rough_change, rough_duration
from yarnsim.analysis.slowdowns import Yardstick, slowdown, with_other_phases
from yarnsim.analysis.variants import OPTIONS, TRADEOFF, Axis, Variants, parse_axis
from yarnsim.model.errors import InputError
from yarnsim.model.limits import MAX_SWEEP_RUNS
from yarnsim.model.scenario import Scenario

Objective = Literal["completion", "makespan", "utilization"]

DEFAULT_AXIS: Final = parse_axis("tradeoff=1..0:0.1")
DEFAULT_SEEDS: Final = 5
OBJECTIVE_WORDS: Final = {"completion": "mean completion time", "makespan": "makespan", "utilization": "utilization"}

_USUAL_BUDGET: Final = 0.1
_WORTHWHILE_GAIN: Final = 0.01
_CLAIRVOYANT: Final = ("short", "tetris")

_Settings = tuple[tuple[str, str], ...]


class Budget(Struct, frozen=True, kw_only=True):
    """How much unfairness a point may have, in the mean over the seeds."""

    slowed: float | None = None  # None: a tenth of the jobs, or as many as other phases slow, if that is more
    worst_slowdown: float | None = None
    longest_wait_s: float | None = None
    jain: float | None = None  # at least


class Point(Struct, frozen=True, kw_only=True):
    """Changes and slowdowns are against the baseline under the same seed."""

    settings: dict[str, str]
    label: str
    makespan_s: Estimate
    makespan_bound_s: Estimate
    completion_s: Estimate  # the mean over the jobs
    utilization: Estimate  # of the busiest resource
    makespan_change: Estimate
    completion_change: Estimate
    utilization_change: Estimate
    slowed: Estimate  # the part of the jobs that take over a tenth and two heartbeats longer
    noise: Estimate  # the part that other heartbeat phases alone slow that much
    worst_slowdown: Estimate  # infinite if a job no longer finishes
    longest_wait_s: Estimate
    jain: Estimate
    unfinished: int  # over all seeds
    within_budget: bool = False
    on_frontier: bool = False  # no point does better on the objective without slowing more jobs

    def cost(self, objective: Objective) -> float:
        if objective == "utilization":
            return -self.utilization.mean
        return (self.makespan_s if objective == "makespan" else self.completion_s).mean

    def change(self, objective: Objective) -> Estimate:
        change: Estimate = getattr(self, f"{objective}_change")
        return change


class Sweep(Struct, frozen=True, kw_only=True):
    axes: list[Axis]
    seeds: list[int]
    baseline: str  # in words
    objective: Objective
    budget: Budget
    points: list[Point]
    best: int | None  # None: no point within the budget gains for certain
    findings: list[str]


def sweep(
    variants: Variants,
    axes: Sequence[Axis] = (),
    seeds: int = DEFAULT_SEEDS,
    budget: Budget | None = None,
    objective: Objective = "completion",
    run_many: RunMany = run_in_turn,
) -> Sweep:
    """Tries every combination of the axes' values. The seeds count up from the run's own."""
    axes, budget = _settled(variants, axes, seeds), budget or Budget()
    seed_list = [variants.given.scenario.seed + offset for offset in range(seeds)]
    grid = list(product(*([(axis.name, value) for value in axis.values] for axis in axes)))
    packs = any(_is_about_packing(axis.name) for axis in axes)
    baselines = {point: _baseline(point, packs) for point in grid}

    # A baseline is run a second time, with other phases, to measure the noise.
    plan: dict[tuple[_Settings, int, bool], Scenario] = {}
    for seed, settings in product(seed_list, dict.fromkeys((*baselines.values(), *grid))):
        plan[settings, seed, False] = scenario = variants.scenario(dict(settings), seed)
        if settings in baselines.values():
            plan[settings, seed, True] = with_other_phases(scenario)
    outcomes = dict(zip(plan, run_many(list(plan.values())), strict=True))

    bounds: dict[tuple[object, ...], float] = {}
    points = []
    for settings, baseline in baselines.items():
        trials = []
        for seed in seed_list:
            scenario, outcome = plan[settings, seed, False], outcomes[settings, seed, False]
            same_work = (seed, outcome.summary.finished, *(pair for pair in settings if pair[0] in OPTIONS))
            if same_work not in bounds:
                bounds[same_work] = makespan_bound(scenario, outcome)
            yardstick = Yardstick.of(scenario, plan[baseline, seed, False])
            base, chance = outcomes[baseline, seed, False], outcomes[baseline, seed, True]
            trials.append(_Trial(outcome, base, chance, yardstick, bounds[same_work]))
        points.append(_point(dict(settings), _label(dict(settings), axes), trials))
    points = _judged(points, budget, objective)
    result = Sweep(
        axes=axes,
        seeds=seed_list,
        baseline="tradeoff 1" if packs else "the settings as given",
        objective=objective,
        budget=budget,
        points=points,
        best=_best(points, objective),
        findings=[],
    )
    return replace(result, findings=[*_findings(result), *_caveats(list(plan.values()), packs)])


class _Trial(Struct, frozen=True):
    """One point under one seed."""

    outcome: Outcome
    base: Outcome
    chance: Outcome
    yardstick: Yardstick
    bound_s: float


def _settled(variants: Variants, given: Sequence[Axis], seeds: int) -> list[Axis]:
    axes = [Axis(variants.full_name(axis.name), axis.values) for axis in given]
    names = [axis.name for axis in axes]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"{twice} is varied twice")
    only_packing = all(name.startswith("packing.") for name in names) and variants.options.tradeoff is None
    if TRADEOFF not in names and (only_packing or all(len(axis.values) == 1 for axis in axes)):
        axes.append(DEFAULT_AXIS)
    runs = prod(len(axis.values) for axis in axes) * seeds
    if not 0 < runs <= MAX_SWEEP_RUNS:
        raise InputError(f"that would be {runs:,} runs, and a sweep has from 1 to {MAX_SWEEP_RUNS:,}")
    return axes


def _is_about_packing(name: str) -> bool:
    return name.startswith("packing.") or name.rpartition(".")[2] == TRADEOFF


def _baseline(point: _Settings, packs: bool) -> _Settings:
    return (*(pair for pair in point if not _is_about_packing(pair[0])), (TRADEOFF, "1")) if packs else ()


def _label(settings: Mapping[str, str], axes: Sequence[Axis]) -> str:
    varied = [axis.name for axis in axes if len(axis.values) > 1] or list(settings)
    return ", ".join(f"{name.removeprefix('packing.')} {settings[name]}" for name in varied)


def _point(settings: dict[str, str], label: str, trials: list[_Trial]) -> Point:
    outcomes = [trial.outcome for trial in trials]
    own, base = [_efficiency(outcome) for outcome in outcomes], [_efficiency(trial.base) for trial in trials]
    levels = {name: estimate((each[name] for each in own), 0) for name in OBJECTIVE_WORDS}
    changes = {
        name: estimate(new[name] / old[name] - 1 if old[name] else 0.0 for old, new in zip(base, own, strict=True))
        for name in OBJECTIVE_WORDS
    }
    slowed = [trial.yardstick.slowed(trial.base, trial.outcome) for trial in trials]
    by_chance = [trial.yardstick.slowed(trial.base, trial.chance) for trial in trials]

    def parts(found: Sequence[Sequence[object]]) -> Estimate:
        return estimate((len(some) / max(len(o.apps), 1) for some, o in zip(found, outcomes, strict=True)), 0, 1)

    return Point(
        settings=settings,
        label=label,
        makespan_s=levels["makespan"],
        makespan_bound_s=estimate((trial.bound_s for trial in trials), 0),
        completion_s=levels["completion"],
        utilization=levels["utilization"],
        makespan_change=changes["makespan"],
        completion_change=changes["completion"],
        utilization_change=changes["utilization"],
        slowed=parts(slowed),
        noise=parts(by_chance),
        worst_slowdown=estimate((max((slowdown(*pair) for pair in pairs), default=1.0) for pairs in slowed), 1),
        longest_wait_s=estimate((max((f.wait or 0 for f in o.apps), default=0) / 1000 for o in outcomes), 0),
        jain=estimate((1.0 if outcome.jain is None else outcome.jain for outcome in outcomes), 0, 1),
        unfinished=sum(outcome.summary.apps - outcome.summary.finished for outcome in outcomes),
    )


def _efficiency(outcome: Outcome) -> dict[str, float]:
    times = [fate.completion for fate in outcome.apps if fate.completion is not None]
    return {
        "completion": sum(times) / max(len(times), 1) / 1000,
        "makespan": outcome.summary.makespan_s,
        "utilization": max(outcome.summary.utilization.values()),
    }


def frontier(points: Sequence[Point], objective: Objective) -> list[int]:
    """Positions, from the fairest on. A point that strands jobs only seems quick, and is left out."""
    ranked = sorted(range(len(points)), key=lambda at: (points[at].slowed.mean, points[at].cost(objective)))
    found: list[int] = []
    for at in ranked:
        is_better = not found or points[at].cost(objective) < points[found[-1]].cost(objective)
        if is_better and isfinite(points[at].worst_slowdown.mean):
            found.append(at)
    return found


def _judged(points: list[Point], budget: Budget, objective: Objective) -> list[Point]:
    front = set(frontier(points, objective))
    return [
        replace(point, within_budget=_is_within(point, budget), on_frontier=at in front)
        for at, point in enumerate(points)
    ]


def _may_slow(point: Point, budget: Budget) -> float:
    return max(_USUAL_BUDGET, point.noise.mean) if budget.slowed is None else budget.slowed


def _is_within(point: Point, budget: Budget) -> bool:
    return (
        isfinite(point.worst_slowdown.mean)
        and point.slowed.mean <= _may_slow(point, budget)
        and (budget.worst_slowdown is None or point.worst_slowdown.mean <= budget.worst_slowdown)
        and (budget.longest_wait_s is None or point.longest_wait_s.mean <= budget.longest_wait_s)
        and (budget.jain is None or point.jain.mean >= budget.jain)
    )


def _gains(point: Point, objective: Objective) -> bool:
    """By an amount that is worth having, and with an interval that leaves no doubt."""
    change = point.change(objective)
    if objective == "utilization":
        return change.mean >= _WORTHWHILE_GAIN and change.low > 0
    return change.mean <= -_WORTHWHILE_GAIN and change.high < 0


def _best(points: list[Point], objective: Objective) -> int | None:
    worthy = [at for at, point in enumerate(points) if point.within_budget and _gains(point, objective)]
    return min(worthy, key=lambda at: (points[at].cost(objective), points[at].slowed.mean), default=None)


def _findings(result: Sweep) -> Iterator[str]:
    points, objective = result.points, result.objective
    what = OBJECTIVE_WORDS[objective]
    best = None if result.best is None else points[result.best]
    budget = _budget_words(result.budget, best or points[0])
    if best is None:
        yield f"Nothing within the budget ({budget}) clearly improves {what}, so stay with {result.baseline}."
    else:
        yield f"The best {what} within the budget ({budget}) is at {best.label}."
        yield (
            f"Against {result.baseline}, it changes mean completion time by {_ranged(best.completion_change)},"
            f" makespan by {_ranged(best.makespan_change)}, and utilization by {_ranged(best.utilization_change)}."
        )
        yield (
            f"It slows {best.slowed.mean:.1%} of the jobs, the worst to {best.worst_slowdown.mean:.1f} times as long;"
            f" other heartbeat phases alone slow {best.noise.mean:.1%}."
        )
    beyond = [p for p in points if p.on_frontier and not p.within_budget and _gains(p, objective)]
    boldest = min(beyond, key=lambda point: point.cost(objective), default=None)
    if boldest is not None and (best is None or boldest.cost(objective) < best.cost(objective)):
        yield (
            f"Beyond the budget, {boldest.label} changes {what} by {rough_change(boldest.change(objective).mean)}"
            f" and slows {boldest.slowed.mean:.1%} of the jobs."
        )
    if len(bounds := {point.makespan_bound_s.mean for point in points}) == 1 and min(bounds) > 0:
        yield f"No scheduler could have a makespan below {rough_duration(min(bounds))}."
    if any(point.unfinished for point in points):
        yield "Some jobs do not finish (`yarnsim run` says why), and the times cover only those that do."


def _ranged(change: Estimate) -> str:
    interval = f" ({rough_change(change.low)} to {rough_change(change.high)})" if change.low < change.high else ""
    return f"{rough_change(change.mean)}{interval}"


def _budget_words(budget: Budget, point: Point) -> str:
    words = [f"at most {100 * _may_slow(point, budget):.3g}% of the jobs slowed"]
    if budget.worst_slowdown is not None:
        words.append(f"none over {budget.worst_slowdown:g} times")
    if budget.longest_wait_s is not None:
        words.append(f"no wait over {rough_duration(budget.longest_wait_s)}")
    if budget.jain is not None:
        words.append(f"a Jain index of at least {budget.jain:g}")
    return ", ".join(words)


def _caveats(scenarios: list[Scenario], packs: bool) -> Iterator[str]:
    for name in _CLAIRVOYANT:
        if any(scenario.config.packing.fitness == name for scenario in scenarios):
            yield f"The {name} fitness knows how long tasks take, which a real scheduler can only estimate."
    queues = scenarios[0].config.walk()
    if packs and (own := [name for name, queue in queues if queue.tradeoff is not None or queue.policy == "mrf"]):
        yield f"These queues set their own tradeoff, which the one at the top does not change: {', '.join(own[:8])}."
