"""Goals: limits on what a queue's apps, or the whole cluster, may go through."""

from collections.abc import Collection, Iterable, Sequence
from math import inf, isfinite
from typing import Final

from msgspec import Struct
from msgspec.structs import asdict

from yarnsim.analysis.lineage import by_queue
from yarnsim.analysis.outcome import Fate, Outcome
from yarnsim.analysis.rough import rough_duration
from yarnsim.analysis.summary import nearest_rank
from yarnsim.formats.source import Resolver
from yarnsim.formats.units import format_duration
from yarnsim.formats.yaml_reader import read_yaml
from yarnsim.model.errors import InputError, Location, did_you_mean
from yarnsim.model.limits import MAX_YAML_BYTES
from yarnsim.model.queues import ROOT, full_name
from yarnsim.model.values import Count, Fraction, Milliseconds, Name, Record

_OF_CLUSTER: Final = ("makespan", "utilization", "jain")
_AT_LEAST: Final = ("utilization", "jain")
_PERCENTILES: Final = {"p50": 50, "p95": 95, "p99": 99, "max": 100}
_WORDS: Final = {"jain": "Jain index", "preempted": "preempted containers"}


class GoalEntry(Record, frozen=True, kw_only=True):
    queue: Name = ROOT
    mean_wait: Milliseconds | None = None
    p50_wait: Milliseconds | None = None
    p95_wait: Milliseconds | None = None
    p99_wait: Milliseconds | None = None
    max_wait: Milliseconds | None = None
    mean_completion: Milliseconds | None = None
    p50_completion: Milliseconds | None = None
    p95_completion: Milliseconds | None = None
    p99_completion: Milliseconds | None = None
    max_completion: Milliseconds | None = None
    unfinished: Count | None = None
    preempted: Count | None = None
    preempted_work: Milliseconds | None = None
    makespan: Milliseconds | None = None
    utilization: Fraction | None = None
    jain: Fraction | None = None

    def __post_init__(self) -> None:
        if not self.limits():
            raise ValueError("a goal needs a limit, as in `p95_wait: 60s`")
        for measure in _OF_CLUSTER:
            if measure in self.limits() and self.queue != ROOT:
                raise ValueError(f"{measure} is a goal for the whole cluster, so give it an entry with no queue")

    def limits(self) -> dict[str, float]:
        return {name: value for name, value in asdict(self).items() if name != "queue" and value is not None}


class GoalsFile(Record, frozen=True, kw_only=True):
    goals: tuple[GoalEntry, ...]


class Goal(Struct, frozen=True):
    queue: str  # with all below it
    measure: str
    limit: float  # seconds, a count or a fraction
    location: Location | None = None

    @property
    def is_about_typical_apps(self) -> bool:
        """Whether a part of a workload can stand in for the whole, as it cannot for a total."""
        return self.measure.endswith(("_wait", "_completion"))

    def __str__(self) -> str:
        limit = (
            format_duration(round(self.limit * 1000)) if _is_time(self.measure) else _written(self.measure, self.limit)
        )
        subject = _WORDS.get(self.measure, self.measure.replace("_", " "))
        whose = "" if self.queue == ROOT else f" of {self.queue}"
        return f"{subject}{whose} at {'least' if self.measure in _AT_LEAST else 'most'} {limit}"


class GoalResult(Struct, frozen=True, kw_only=True):
    text: str
    queue: str
    measure: str
    limit: float
    apps: int  # in its queue
    actual: float | None  # None: there were no apps, or some that count never started or finished
    met: bool

    @property
    def miss(self) -> float:
        """How far off it is, from 0 (met) to 1 (hopeless)."""
        if self.met or self.actual is None:
            return float(not self.met)
        return abs(self.actual - self.limit) / (self.actual + self.limit + (not self.limit))

    @property
    def actual_text(self) -> str:
        if self.actual is None:
            return "never" if self.apps else "no apps"
        return _written(self.measure, self.actual)


def load_goals(name: str, files: Resolver) -> tuple[Goal, ...]:
    return read_goals(files.read(name, MAX_YAML_BYTES), name)


def read_goals(content: bytes, name: str) -> tuple[Goal, ...]:
    document = read_yaml(content, name, GoalsFile)
    if not document.value.goals:
        raise InputError("there are no goals", Location(name))
    for index, entry in enumerate(document.value.goals):
        for measure, limit in asdict(entry).items():
            if limit is None and (line := document.lines.get(("goals", str(index), measure))):
                raise InputError(f"{measure}: a value is missing", Location(name, line))
    return tuple(
        Goal(
            full_name(entry.queue),
            measure,
            limit / 1000 if _is_time(measure) else limit,
            Location(name, document.lines["goals", str(index)]),
        )
        for index, entry in enumerate(document.value.goals)
        for measure, limit in entry.limits().items()
    )


def check_queues(goals: Iterable[Goal], outcomes: Iterable[Outcome]) -> None:
    """Refuses a goal that nothing can be said about."""
    busy: Collection[str] = {name: None for outcome in outcomes for name in by_queue(outcome.apps)}
    for goal in goals:
        if goal.queue not in busy:
            raise InputError(f"no app goes to {goal.queue}{did_you_mean(goal.queue, busy)}", goal.location)


def judge(goals: Sequence[Goal], outcome: Outcome) -> list[GoalResult]:
    queues = by_queue(outcome.apps) if goals else {}
    return [_result(goal, queues.get(goal.queue, []), outcome) for goal in goals]


def worst(results: Iterable[GoalResult]) -> GoalResult:
    """Of one goal in several runs."""

    def badness(result: GoalResult) -> tuple[bool, float]:
        sign = -1 if result.measure in _AT_LEAST else 1
        return result.apps > 0, inf if result.actual is None else sign * result.actual

    return max(results, key=badness)


def _result(goal: Goal, fates: list[Fate], outcome: Outcome) -> GoalResult:
    actual = _measured(goal.measure, fates, outcome) if fates else inf
    return GoalResult(
        text=str(goal),
        queue=goal.queue,
        measure=goal.measure,
        limit=goal.limit,
        apps=len(fates),
        actual=actual if isfinite(actual) else None,
        met=goal.limit <= actual < inf if goal.measure in _AT_LEAST else actual <= goal.limit,
    )


def _written(measure: str, value: float) -> str:
    if _is_time(measure):
        return rough_duration(value)
    return format(value, {"utilization": ".1%", "jain": ".3f"}.get(measure, ",.0f"))


def _is_time(measure: str) -> bool:
    return measure not in ("unfinished", "preempted", *_AT_LEAST)


def _measured(measure: str, fates: list[Fate], outcome: Outcome) -> float:
    """An app that never starts waits for ever, so that shutting apps out meets no goal."""
    match measure:
        case "unfinished":
            return sum(fate.completion is None for fate in fates)
        case "preempted":
            return sum(fate.preempted for fate in fates)
        case "preempted_work":
            return sum(fate.preempted_ms for fate in fates) / 1000
        case "makespan":
            return inf if outcome.unfinished else outcome.summary.makespan_s
        case "utilization":
            return outcome.utilization
        case "jain":
            return outcome.jain or 0.0
    statistic, _, field = measure.partition("_")
    times = sorted(inf if (time := getattr(fate, field)) is None else time / 1000 for fate in fates)
    if statistic == "mean":
        return sum(times) / len(times)
    return nearest_rank(times, _PERCENTILES[statistic])
