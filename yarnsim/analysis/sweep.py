"""Runs a workload at each value of some settings, over several seeds, and weighs efficiency against fairness."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import inf, prod
from typing import Any, Final, Literal

from msgspec import Struct
from msgspec.structs import astuple, replace

from yarnsim.analysis.bounds import makespan_bound
from yarnsim.analysis.estimates import Estimate, estimate
from yarnsim.analysis.outcome import RunMany, run_in_turn
from yarnsim.analysis.phrases import listed
from yarnsim.analysis.readings import Reading, read
from yarnsim.analysis.rough import rough_change, rough_duration
from yarnsim.analysis.slowdowns import Yardstick, with_other_phases
from yarnsim.analysis.variants import OPTIONS, TRADEOFF, Axis, Variants, check_run_count, parse_axis
from yarnsim.model.errors import InputError
from yarnsim.model.scenario import Scenario

Objective = Literal["completion", "makespan", "utilization"]

DEFAULT_AXIS: Final = parse_axis("tradeoff=1..0:0.1")
DEFAULT_SEEDS: Final = 5
OBJECTIVE_WORDS: Final = {"completion": "mean completion time", "makespan": "makespan", "utilization": "utilization"}

_USUAL_BUDGET: Final = 0.1
_WORTHWHILE_GAIN: Final = 0.01
_CLAIRVOYANT: Final = ("short", "tetris")

_STEPS_AT_ONCE: Final = 4_000_000  # over the runs whose outcomes are in memory together
_TOTALS: Final = ("unfinished", "stranded")
_RANGES: Final = {
    **dict.fromkeys(("utilization", "slowed", "noise", "jain"), (0, 1)),
    **dict.fromkeys(("makespan_change", "completion_change", "utilization_change"), (-1, inf)),
    "worst_slowdown": (1, inf),
}

_Settings = tuple[tuple[str, str], ...]


class Budget(Struct, frozen=True, kw_only=True):
    """How much unfairness a point may have, in the mean over the seeds."""

    slowed: float | None = None  # None: a tenth of the jobs, or as many as other phases slow, if that is more
    worst_slowdown: float | None = None
    longest_wait_s: float | None = None
    jain: float | None = None  # at least

    def __post_init__(self) -> None:
        for name, part in (("--budget", self.slowed), ("--min-jain", self.jain)):
            if part is not None and not 0 <= part <= 1:
                raise InputError(f"{name}: {part:g} is not between 0 and 1; a percentage needs its sign, as in 10%")
        if self.worst_slowdown is not None and not self.worst_slowdown >= 1:
            raise InputError(f"--max-slowdown must be at least 1, not {self.worst_slowdown:g}")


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
    worst_slowdown: Estimate  # of those that finish
    longest_wait_s: Estimate
    jain: Estimate
    unfinished: int  # over all seeds
    stranded: int  # those of them that do finish in the baseline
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
    assumptions: tuple[str, ...] = ()


def sweep(
    variants: Variants,
    axes: Sequence[Axis] = (),
    seeds: int = DEFAULT_SEEDS,
    budget: Budget | None = None,
    objective: Objective = "completion",
    run_many: RunMany = run_in_turn,
) -> Sweep:
    """Tries every combination of the axes' values. The seeds count up from the run's own."""
    if objective not in OBJECTIVE_WORDS:
        raise InputError(f"--best is one of {', '.join(OBJECTIVE_WORDS)}, not {objective!r}")
    axes, budget = _settled(variants, axes, seeds), budget or Budget()
    seed_list = [variants.given.scenario.seed + offset for offset in range(seeds)]
    grid = list(product(*([(axis.name, value) for value in axis.values] for axis in axes)))
    packs = any(_is_about_packing(axis.name) for axis in axes)
    baselines = {point: _baseline(point, packs) for point in grid}

    readings: dict[_Settings, list[Reading]] = {settings: [] for settings in (*baselines.values(), *grid)}
    seeds_at_once = max(_STEPS_AT_ONCE // (len(readings) * len(variants.given.scenario.steps) + 1), 1)
    for start in range(0, seeds, seeds_at_once):
        for settings, reading in _read_all(variants, baselines, seed_list[start : start + seeds_at_once], run_many):
            readings[settings].append(reading)
    measured = {settings: _point(dict(settings), axes, each, budget) for settings, each in readings.items()}
    points = [measured[settings] for settings in grid]
    front = frontier(points, objective)
    # Where the baseline itself is over the budget, being within it is gain enough.
    may_stay = [measured[baselines[settings]].within_budget for settings in grid]
    worthy = [at for at, p in enumerate(points) if p.within_budget and (_gains(p, objective) or not may_stay[at])]
    result = Sweep(
        axes=axes,
        seeds=seed_list,
        baseline="tradeoff 1" if packs else _as_given(variants, axes),
        objective=objective,
        budget=budget,
        points=[replace(point, on_frontier=at in front) for at, point in enumerate(points)],
        best=min(worthy, key=lambda at: (points[at].cost(objective), points[at].slowed.mean), default=None),
        findings=[],
        assumptions=tuple(variants.assumptions(dict(baselines[grid[0]]))),
    )
    return replace(result, findings=[*_findings(result, any(may_stay)), *_caveats(variants, axes, packs)])


def _read_all(
    variants: Variants, baselines: Mapping[_Settings, _Settings], seeds: list[int], run_many: RunMany
) -> Iterator[tuple[_Settings, Reading]]:
    """Each point and each baseline under each seed. A baseline also runs with other phases, to measure the noise."""
    against = {baseline: baseline for baseline in baselines.values()} | dict(baselines)
    plan: dict[tuple[_Settings, int, bool], Scenario] = {}
    for seed, (settings, baseline) in product(seeds, against.items()):
        plan[settings, seed, False] = scenario = variants.scenario(dict(settings), seed)
        if settings == baseline:
            plan[settings, seed, True] = with_other_phases(scenario)
    outcomes = dict(zip(plan, run_many(list(plan.values())), strict=True))
    bounds: dict[tuple[object, ...], float] = {}
    for seed, (settings, baseline) in product(seeds, against.items()):
        scenario, outcome = plan[settings, seed, False], outcomes[settings, seed, False]
        same_work = (seed, outcome.summary.finished, *(pair for pair in settings if pair[0] in OPTIONS))
        if same_work not in bounds:
            bounds[same_work] = makespan_bound(scenario, outcome)
        base, chance = outcomes[baseline, seed, False], outcomes[baseline, seed, True]
        yardstick = Yardstick.of(scenario, plan[baseline, seed, False])
        yield settings, read(outcome, base, chance, yardstick, bounds[same_work])


def _settled(variants: Variants, given: Sequence[Axis], seeds: int) -> list[Axis]:
    axes = variants.named_in_full(given)
    names = [axis.name for axis in axes]
    only_packing = all(name.startswith("packing.") for name in names) and variants.options.tradeoff is None
    if TRADEOFF not in names and (only_packing or all(len(axis.values) == 1 for axis in axes)):
        axes.append(DEFAULT_AXIS)
    check_run_count(prod(len(axis.values) for axis in axes) * seeds)
    return axes


def _is_about_packing(name: str) -> bool:
    return name.startswith("packing.") or name.rpartition(".")[2] == TRADEOFF


def _baseline(point: _Settings, packs: bool) -> _Settings:
    return (*(pair for pair in point if not _is_about_packing(pair[0])), (TRADEOFF, "1")) if packs else ()


def _as_given(variants: Variants, axes: Sequence[Axis]) -> str:
    values = ", ".join(f"{axis.name} {variants.given_value(axis.name) or 'not set'}" for axis in axes)
    return f"the settings as given ({values})"


def _point(settings: dict[str, str], axes: Sequence[Axis], readings: list[Reading], budget: Budget) -> Point:
    varied = [axis.name for axis in axes if len(axis.values) > 1 and axis.name in settings] or list(settings)
    fields: dict[str, Any] = {}
    for name, values in zip(Reading.__struct_fields__, zip(*map(astuple, readings), strict=True), strict=True):
        fields[name] = sum(values) if name in _TOTALS else estimate(values, *_RANGES.get(name, (0, inf)))
    label = ", ".join(f"{name.removeprefix('packing.')} {settings[name]}" for name in varied)
    point = Point(settings=settings, label=label, **fields)
    return replace(point, within_budget=_is_within(point, budget))


def frontier(points: Sequence[Point], objective: Objective) -> list[int]:
    """Positions, from the fairest on. A point that strands jobs only seems quick, and is left out."""
    ranked = sorted(range(len(points)), key=lambda at: (points[at].slowed.mean, points[at].cost(objective)))
    found: list[int] = []
    for at in ranked:
        is_better = not found or points[at].cost(objective) < points[found[-1]].cost(objective)
        if is_better and not points[at].stranded:
            found.append(at)
    return found


def _may_slow(point: Point, budget: Budget) -> float:
    return max(_USUAL_BUDGET, point.noise.mean) if budget.slowed is None else budget.slowed


def _is_within(point: Point, budget: Budget) -> bool:
    return (
        not point.stranded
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


def _findings(result: Sweep, may_stay: bool) -> Iterator[str]:
    points, objective = result.points, result.objective
    what = OBJECTIVE_WORDS[objective]
    best = None if result.best is None else points[result.best]
    budget = _budget_words(result.budget, best or points[0])
    if best is None and not may_stay:
        yield f"Nothing is within the budget ({budget}), not even {result.baseline}."
    elif best is None:
        yield f"Nothing within the budget ({budget}) clearly improves {what}, so stay with {result.baseline}."
    else:
        yield f"The best {what} within the budget ({budget}) is at {best.label}."
        yield (
            f"Against {result.baseline}, it changes mean completion time by {_ranged(best.completion_change)},"
            f" makespan by {_ranged(best.makespan_change)}, and utilization by {_ranged(best.utilization_change)}."
        )
        harm = f"{best.slowed.mean:.1%} of the jobs, the worst to {best.worst_slowdown.mean:.1f} times as long"
        yield (
            f"It slows {harm if best.slowed.mean else 'no job'};"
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


def _caveats(variants: Variants, axes: Sequence[Axis], packs: bool) -> Iterator[str]:
    config = variants.given.scenario.config
    fitnesses = next((axis.values for axis in axes if axis.name == "packing.fitness"), (config.packing.fitness,))
    if knowing := [name for name in _CLAIRVOYANT if name in fitnesses]:
        yield f"Under {' and '.join(knowing)}, the scheduler knows how long tasks take; a real one can only estimate."
    if config.packing.backfill or any(axis.name == "packing.backfill" for axis in axes):
        yield "Backfill goes by how long tasks are expected to take, which Hadoop does not know."
    if packs and (
        own := [name for name, queue in config.walk() if queue.tradeoff is not None or queue.policy == "mrf"]
    ):
        yield f"These queues set their own tradeoff, which the one at the top does not change: {listed(own, 8)}."
