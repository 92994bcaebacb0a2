"""Tries changes of setting by replaying with them, and says what they did to the app and to everyone."""

from collections.abc import Iterable
from itertools import islice
from math import inf
from typing import Final

from msgspec.structs import replace

from yarnsim.analysis.changes import with_setting
from yarnsim.analysis.phrases import counted, lapse, listed
from yarnsim.analysis.rough import rough_duration
from yarnsim.analysis.span import measured_positions
from yarnsim.analysis.why.answers import Outcome, Proposal
from yarnsim.analysis.why.remedies import Changes
from yarnsim.model.errors import InputError
from yarnsim.model.queues import Config
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import Reload
from yarnsim.simulation import inspection
from yarnsim.simulation.player import Player

_MOST_TRIED: Final = 3
_NOTICEABLE: Final = 1.01  # a time must fall by more than this factor to count as help


def outcome_of(player: Player, number: int) -> Outcome:
    everyone, measured = inspection.app_states(player.simulation), measured_positions(player.simulation)
    app, apps = everyone[number], everyone[measured.start : measured.stop]
    completions = [time for each in apps if (time := each.completion) is not None]
    return Outcome(
        phase=app.phase,
        wait_ms=app.wait,
        completion_ms=app.completion,
        containers=app.containers,
        finished=len(completions),
        mean_completion_ms=round(sum(completions) / len(completions)) if completions else None,
        preempted=sum(each.preempted for each in apps),
    )


def try_changes(scenario: Scenario, number: int, before: Outcome, candidates: Iterable[Changes]) -> list[Proposal]:
    """The best for the app comes first."""
    proposals: list[Proposal] = []
    for changes in islice(candidates, _MOST_TRIED):
        try:
            player = Player(_changed(scenario, changes))
        except InputError:  # no legal file says that
            continue
        player.play()
        has_ended = not player.simulation.is_circling
        after = outcome_of(player, number)
        if any(_rank(each.after) == _rank(after) and each.changes.keys() < changes.keys() for each in proposals):
            continue  # a smaller change does as much for the app
        settings = listed([f"{name} at {value}" for name, value in changes.items()], len(changes))
        text = f"With {settings}, {_for_app(before, after)}.{_for_everyone(before, after)}"
        if not has_ended:
            text += f" Preemption then goes round in circles, so the replay was stopped at {lapse(player.now)}."
        helps = has_ended and _rank(after, _NOTICEABLE) < _rank(before)
        proposals.append(Proposal(changes=changes, text=text, before=before, after=after, helps=helps))
    return sorted(proposals, key=lambda proposal: (not proposal.helps, _rank(proposal.after)))


def _changed(scenario: Scenario, changes: Changes) -> Scenario:
    """The changes outlast the scenario's reloads."""

    def change(config: Config) -> Config:
        for name, value in changes.items():
            config = with_setting(config, name, value, declare=True)
        return config

    steps = (
        replace(step, queues=change(step.queues)) if type(step) is Reload and step.queues is not None else step
        for step in scenario.steps
    )
    return replace(scenario, config=change(scenario.config), steps=tuple(steps))


def _rank(outcome: Outcome, handicap: float = 1.0) -> tuple[float, ...]:
    completion, wait = (inf if time is None else time * handicap for time in (outcome.completion_ms, outcome.wait_ms))
    return completion, outcome.phase in ("rejected", "failed"), -outcome.containers, wait


def _for_app(before: Outcome, after: Outcome) -> str:
    effects = []
    if _differ(before.wait_ms, after.wait_ms):
        effects.append(_moved("starts", before.wait_ms, after.wait_ms))
    if _differ(before.completion_ms, after.completion_ms):
        effects.append(_moved("finishes", before.completion_ms, after.completion_ms))
    elif after.containers != before.containers:
        effects.append(f"ends up with {counted(after.containers, 'container')} instead of {before.containers:,}")
    elif after.phase != before.phase:
        effects.append(f"ends up {after.phase} instead of {before.phase}")
    return f"it {', and '.join(effects)}" if effects else "nothing changes for it"


def _differ(before: int | None, after: int | None) -> bool:
    return before != after and (before is None or after is None or lapse(before) != lapse(after))


def _moved(verb: str, before: int | None, after: int | None) -> str:
    if after is None:
        return f"no longer {verb}"
    otherwise = "not at all" if before is None else lapse(before)
    return f"{verb} after {lapse(after)} instead of {otherwise}"


def _for_everyone(before: Outcome, after: Outcome) -> str:
    effects = []
    old, new = before.mean_completion_ms, after.mean_completion_ms
    if after.finished != before.finished:
        effects.append(f"the number that finish goes from {before.finished:,} to {after.finished:,}")
    elif old is not None and new is not None and after.finished > 1:
        was, now = rough_duration(old / 1000), rough_duration(new / 1000)
        effects.append(f"the mean completion time {'stays' if was == now else f'goes from {was} to'} {now}")
    if after.preempted != before.preempted:
        effects.append(f"preempted containers go from {before.preempted:,} to {after.preempted:,}")
    return f" Over all apps, {', and '.join(effects)}." if effects else ""
