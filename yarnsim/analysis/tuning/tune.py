"""Searches for the smallest change that meets the goals, and confirms it on runs that the search did not see."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Final, Literal

from msgspec import Struct
from msgspec.structs import replace

from yarnsim.analysis.changes import Difference, setting_text
from yarnsim.analysis.compare import Comparison, compare
from yarnsim.analysis.extras import require
from yarnsim.analysis.goals import Goal, GoalResult, check_queues, judge, worst
from yarnsim.analysis.outcome import RunMany, run_in_turn
from yarnsim.analysis.playing import log
from yarnsim.analysis.tuning.cases import Case, Cases
from yarnsim.analysis.tuning.knobs import Knob, knob_of, usual_knobs
from yarnsim.analysis.variants import OPTIONS, TRADEOFF, Axis, Variants, check_run_count
from yarnsim.model.errors import InputError
from yarnsim.model.steps import Reload
lazy from yarnsim.analysis.tuning.search import Change, Search

DEFAULT_TRIALS: Final = 150
DEFAULT_SEEDS: Final = 3

_RUNS_AT_ONCE: Final = 256  # whose outcomes are in memory together

Status = Literal["already_met", "tuned", "unconfirmed", "not_found"]
_Settings = tuple[tuple[str, str], ...]


class Check(Struct, frozen=True):
    """The goals on one run, without and with the change."""

    run: str
    was_searched: bool
    before: list[GoalResult]
    after: list[GoalResult]
    stranded: int  # apps that no longer finish


class Trial(Struct, frozen=True):
    settings: dict[str, str]
    size: float  # the number of settings, and a fraction for how far they go
    miss: float  # 0: it meets the goals


class Tuning(Struct, frozen=True, kw_only=True):
    status: Status
    changes: list[Difference]  # unless the status is `tuned`, those that came closest
    checks: list[Check]
    effects: Comparison | None  # on all queues, under the seed that missed the goals most
    searched: list[str]  # the settings
    trials: list[Trial]  # of the last search, in order
    findings: list[str]
    assumptions: tuple[str, ...] = ()

    @property
    def settings(self) -> dict[str, str]:
        return {change.name: change.after or "null" for change in self.changes}


def tune(
    variants: Variants,
    goals: Sequence[Goal],
    axes: Sequence[Axis] = (),
    trials: int = DEFAULT_TRIALS,
    seeds: int = DEFAULT_SEEDS,
    run_many: RunMany = run_in_turn,
    write: Callable[[Mapping[str, str]], object] = lambda settings: None,
) -> Tuning:
    """Without `axes`, it chooses the settings itself, among those for which `write` raises no InputError."""
    require("optuna", "tune", "tuning")
    check_run_count(max(trials, 0) * seeds)
    config = variants.given.scenario.config
    (given,) = run_many([variants.given.scenario])
    check_queues(goals, [given])
    if axes:
        knobs = _chosen_knobs(variants, axes, write)
    else:
        knobs = [knob for knob in usual_knobs(config, goals, given.summary) if _is_usable(knob, variants, write)]
    cases = Cases(variants, given)
    judging = _Judging(cases, goals, run_many)

    def settings_of(change: Change) -> _Settings:
        return tuple((knob.name, knob.value(step)) for knob, step in zip(knobs, change, strict=True) if step)

    def try_out(on: Sequence[Case], changes: list[Change]) -> list[float]:
        return judging.misses([settings_of(change) for change in changes], on)

    hints: list[Change] = []
    for attempt in cases.attempts(goals, seeds):
        search = Search(knobs, partial(try_out, attempt.searched))
        best = search.run(trials, variants.given.scenario.seed, hints)
        settings = settings_of(best)
        status: Status = "not_found"
        if search.misses[best]:
            break
        status = "tuned" if settings else "already_met"
        if not judging.misses([settings], attempt.held_back)[0]:
            break
        status = "unconfirmed"
        hints = sorted((change for change, miss in search.misses.items() if not miss), key=search.size)[:8]

    checked = attempt.searched + (attempt.held_back if status != "not_found" else [])
    hardest = max(checked, key=lambda case: judging.misses([()], [case]))
    sides = [cases.scenario(dict(each), Case(hardest.seed)) for each in ((), settings)]
    result = Tuning(
        status=status,
        changes=[
            Difference(name, setting_text(config, name), setting_text(sides[1].config, name)) for name, _ in settings
        ],
        checks=[judging.check(settings, case, case in attempt.searched) for case in checked],
        effects=compare(sides[0], sides[1], goals, run_many) if settings else None,
        searched=[knob.name for knob in knobs],
        trials=[Trial(dict(settings_of(change)), search.size(change), miss) for change, miss in search.misses.items()],
        findings=[],
        assumptions=tuple(variants.assumptions({})),
    )
    findings = list(_findings(result, attempt.confirmation))
    if any(type(step) is Reload for step in variants.given.scenario.steps):
        findings.append("The run reloads its queues, and a change holds only until then.")
    return replace(result, findings=findings)


def _chosen_knobs(variants: Variants, axes: Sequence[Axis], write: Callable[[Mapping[str, str]], object]) -> list[Knob]:
    knobs = []
    for axis in variants.named_in_full(axes):
        name = axis.name
        if name in OPTIONS:
            raise InputError(f"{name} is no setting of a queue file; `yarnsim sweep` can vary it")
        if name == TRADEOFF and variants.options.tradeoff is not None:
            raise InputError("--tradeoff overrides the file's tradeoff, so that cannot be tuned")
        for value in axis.values:
            variants.scenario({name: value})
        knob = knob_of(axis, variants.given.scenario.config)
        for value in (*knob.below[-1:], *knob.above[-1:]):
            write({name: value})
        knobs.append(knob)
    return knobs


def _is_usable(knob: Knob, variants: Variants, write: Callable[[Mapping[str, str]], object]) -> bool:
    values = (*knob.below, *knob.above)
    if not values or (knob.name == TRADEOFF and variants.options.tradeoff is not None):
        return False
    try:
        write({knob.name: values[0]})
    except InputError as error:
        log.log(logging.INFO if knob.name == TRADEOFF else logging.WARNING, "not searched: %s", error)
        return False
    return True


class _Judging:
    """Runs settings on cases, each pair once."""

    def __init__(self, cases: Cases, goals: Sequence[Goal], run_many: RunMany) -> None:
        self._cases, self._goals, self._run_many = cases, goals, run_many
        self._results: dict[tuple[_Settings, Case], tuple[list[GoalResult], int]] = {}

    def misses(self, candidates: Sequence[_Settings], cases: Sequence[Case]) -> list[float]:
        """Leaving more apps unfinished than before is a miss too, whatever the goals say."""
        pairs = dict.fromkeys((settings, case) for settings in ((), *candidates) for case in cases)
        new = [pair for pair in pairs if pair not in self._results]
        for start in range(0, len(new), _RUNS_AT_ONCE):
            self._run(new[start : start + _RUNS_AT_ONCE])
        checks = ([self.check(settings, case, True) for case in cases] for settings in candidates)
        return [sum(map(_miss, each)) / len(cases) for each in checks]

    def check(self, settings: _Settings, case: Case, was_searched: bool) -> Check:
        (before, unfinished_before), (after, unfinished) = self._results[(), case], self._results[settings, case]
        return Check(str(case), was_searched, before, after, max(unfinished - unfinished_before, 0))

    def _run(self, pairs: list[tuple[_Settings, Case]]) -> None:
        outcomes = self._run_many([self._cases.scenario(dict(settings), case) for settings, case in pairs])
        for (settings, case), outcome in zip(pairs, outcomes, strict=True):
            self._results[settings, case] = judge(self._goals, self._cases.counted(outcome, case)), outcome.unfinished


def _miss(check: Check) -> float:
    """A seed that sends no app to a goal's queue says nothing against it."""
    pairs = zip(check.before, check.after, strict=True)
    return sum(new.miss for old, new in pairs if old.apps or new.apps) + bool(check.stranded)


def _findings(result: Tuning, confirmation: str) -> Iterator[str]:
    change = ", ".join(f"{each.name} from {each.before or 'not set'} to {each.after}" for each in result.changes)
    match result.status:
        case "already_met":
            yield f"The goals are met as things are, also on {confirmation}. Nothing needs to change."
        case "tuned":
            yield f"The smallest change found that meets the goals: {change}."
            yield f"It is confirmed on {confirmation}."
            if all(goal.met for check in result.checks if not check.was_searched for goal in check.before):
                yield "The present settings meet the goals there too, so they miss them only now and then."
        case "unconfirmed":
            subject = f"Changing {change} meets" if change else "The present settings meet"
            yield f"{subject} the goals on the runs that were searched, but not on {confirmation}."
        case "not_found":
            tried = f"{len(result.trials) - 1:,} changes to {len(result.searched)} settings"
            yield f"Nothing that was tried meets the goals: {tried}."
            yield f"The closest: {change}." if change else "None comes closer than the present settings."
    if result.status in ("unconfirmed", "not_found"):
        for goals in zip(*(check.after for check in result.checks), strict=True):
            if not (goal := worst(goals)).met:
                yield f"Still missed: {goal.text} (at worst: {goal.actual_text})."
        if any(check.stranded for check in result.checks):
            yield "Some apps no longer finish with it."
        yield "Other settings (--vary), more trials (--trials) or more nodes may help; `yarnsim why` names the cause."
    elif result.effects is not None:
        for queue in result.effects.queues:
            if queue.is_leaf and queue.verdict in ("loses", "mixed"):
                yield f"The price, for {queue.name}: {', '.join(queue.reasons)}."
