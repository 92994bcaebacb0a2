"""A run in its stored form. Resuming it, forking it and explaining it all begin with a replay."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Final

from msgspec import structs

from yarnsim.analysis.snapshot import Mark, Snapshot, take_snapshot
from yarnsim.analysis.wording import describe_step
from yarnsim.model.errors import InputError
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import (
    AddNode,
    Advance,
    AnyStep,
    DrainNode,
    Reload,
    RemoveNode,
    ResizeNode,
    Run,
    SetTradeoff,
    Submit,
)
from yarnsim.simulation.player import Player
from yarnsim.store.commands import Injection
from yarnsim.store.store import Store

ENGINE: Final = version("yarnsim")

_MARKED: Final = {Reload, SetTradeoff, AddNode, RemoveNode, DrainNode, ResizeNode}


class History:
    def __init__(self, scenario: Scenario, injections: Sequence[Injection] = ()) -> None:
        self.scenario = scenario
        self.injections = list(injections)
        self._scripted_marks = _scripted_marks(scenario)

    @classmethod
    def load(cls, store: Store, run_id: int) -> History:
        return cls(store.runs.scenario(run_id), store.commands.injections(run_id))

    def replay(self, store: Store, run_id: int, t: int) -> Player:
        """A player at time `t`. On the way it is held against the last sample before `t`."""
        player = Player(self.scenario)
        sample = store.results.sample_at(run_id, t)
        checked_at = 0 if sample is None else sample.t
        # A sample is taken before the steps that are injected at its instant.
        _play(player, [each for each in self.injections if each.t < checked_at], checked_at)
        if sample is not None and sample.digest != player.simulation.digest:
            raise InputError(
                f"this run was played by yarnsim {store.runs.get(run_id).engine}, and this one ({ENGINE}) decides "
                "differently, so it cannot replay it; the stored results are as they were"
            )
        _play(player, [each for each in self.injections if checked_at <= each.t <= t], t)
        return player

    def woven(self) -> Scenario:
        """The whole run as one scenario, with each injected step in its place."""
        if not self.injections:
            return self.scenario
        player = Player(self.scenario)
        _play(player, self.injections, self.injections[-1].t)
        steps = (*player.so_far().steps, *self.scenario.steps[player.position :])
        return structs.replace(self.scenario, steps=steps)

    def snapshot(self, player: Player) -> Snapshot:
        marks = [*self._scripted_marks, *(_mark(each.t, each.step) for each in self.injections)]
        return take_snapshot(player, self.scenario.config.scheduler, sorted(marks, key=lambda mark: mark.t))


def _play(player: Player, injections: Sequence[Injection], until: int) -> None:
    for injection in injections:
        player.play_until(injection.t)
        player.inject(injection.step)
    player.play_until(until)


def _scripted_marks(scenario: Scenario) -> list[Mark]:
    marks, now = [], 0
    for step in scenario.steps:
        if type(step) is Run or type(step) is Advance:
            if step.until is None:  # only playing tells when the later steps happen
                break
            now = step.until
        elif now and type(step) in _MARKED:
            marks.append(_mark(now, step))
    return marks


def _mark(t: int, step: AnyStep) -> Mark:
    labels = {Reload: "queues", Submit: "job", AddNode: "+ node", RemoveNode: "- node"}
    name = str(step.__struct_config__.tag).replace("_", " ")
    label = f"tradeoff {step.value:g}" if isinstance(step, SetTradeoff) else labels.get(type(step), name)
    return Mark(t, label, describe_step(step))
