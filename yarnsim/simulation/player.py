"""Plays a scenario's steps on a simulation: whole, piecewise, or with further steps put in on the way."""

import gc
from collections.abc import Iterable
from typing import final

from mypy_extensions import i64

from yarnsim.model.errors import InputError
from yarnsim.model.limits import UNLIMITED
from yarnsim.model.scenario import Scenario, StepCheck, StepError
from yarnsim.model.states import Verdict
from yarnsim.model.steps import (
    AddDataset,
    AddNode,
    Advance,
    AnyStep,
    Ask,
    DrainNode,
    Expect,
    Finish,
    Heartbeat,
    Mark,
    Move,
    Reload,
    RemoveNode,
    ResizeNode,
    Run,
    SetNetwork,
    SetTradeoff,
    Submit,
    Update,
)
from yarnsim.scheduler.cluster import absorb_resize
from yarnsim.scheduler.tree import override_tradeoff
from yarnsim.simulation.clock import advance, run
from yarnsim.simulation.ending import run_out
from yarnsim.simulation.expectations import Examiner
from yarnsim.simulation.inspection import queue_events, totals
from yarnsim.simulation.observer import Observer
from yarnsim.simulation.simulation import Simulation


@final
class Player:
    def __init__(self, scenario: Scenario, observers: Iterable[Observer] = (), every_heartbeat: bool = False) -> None:
        """With `every_heartbeat` nothing is skipped or pruned: the same events, slowly."""
        self.scenario = scenario
        self.position = 0  # of the next step
        self.verdicts: list[Verdict] = []
        self.open_ends: dict[int, int] = {}  # when each `run` without an `until` ended, by its position
        self._steps: tuple[AnyStep, ...] = scenario.steps
        self._played: list[AnyStep] = []
        self._played_until: i64 = 0
        self._examiner = Examiner()
        watching = list(observers)
        if any(type(step) is Expect and step.events is not None for step in self._steps):
            watching.append(self._examiner)
        self.simulation = Simulation(scenario.config, scenario.resource_types(), watching, not every_heartbeat)
        self.simulation.apps.store.seed = scenario.seed
        self.simulation.apps.asked_with_places = {step.app for step in self._steps if type(step) is Ask and step.on}

    @property
    def now(self) -> int:
        return self.simulation.scheduler.now

    @property
    def done(self) -> bool:
        return self.position >= len(self._steps)

    def play(self) -> None:
        self.play_until(UNLIMITED)

    def play_until(self, time: int) -> None:
        """Plays the steps up to this time. Stopping half-way through a step changes no event."""
        collects = gc.isenabled()
        gc.disable()  # the engine makes no cyclic garbage, and looking for some doubles its time
        try:
            while self.position < len(self._steps) and self._play_next(min(time, UNLIMITED)):
                pass
        finally:
            if collects:
                gc.enable()

    def play_step(self) -> None:
        self._play_next(UNLIMITED)

    def inject(self, step: AnyStep) -> None:
        """Applies a step now."""
        if isinstance(step, (Run, Advance)) or (isinstance(step, Ask) and step.on):
            raise InputError("a step that moves the clock or names places must be in the script from the start")
        played = self._history()
        try:
            StepCheck(self.simulation.resource_types).admit([*played, step, *self._steps[self.position :]])
        except StepError as error:
            raise InputError(error.problem) from None
        self._apply(step)
        self._played, self._played_until = [*played, step], self.simulation.scheduler.now
        if self.done and self._steps and self._steps[-1] == Run():
            self.position -= 1  # there may be more to run now

    def so_far(self) -> Scenario:
        """What has happened, injected steps included. It replays to the same events."""
        return Scenario(config=self.scenario.config, steps=tuple(self._history()), seed=self.scenario.seed)

    def _history(self) -> list[AnyStep]:
        if self.now == self._played_until:
            return list(self._played)
        is_advance = isinstance(self._steps[self.position], Advance)
        return [*self._played, Advance(until=self.now) if is_advance else Run(until=self.now)]

    def _play_next(self, limit: i64) -> bool:
        """Returns whether the step was completed by the time `limit`."""
        step = self._steps[self.position]
        if isinstance(step, (Run, Advance)):
            if not self._move_clock(step, max(limit, self.simulation.scheduler.now)):
                return False
        else:
            self._apply(step)
        self._played.append(step)
        self._played_until = self.simulation.scheduler.now
        self.position += 1
        return True

    def _move_clock(self, step: Run | Advance, limit: i64) -> bool:
        simulation, until = self.simulation, step.until
        absorb_resize(simulation.scheduler)
        if until is None:
            is_over = run_out(simulation, limit)
            self.open_ends[self.position] = simulation.scheduler.now
            return is_over
        stop = min(max(until, simulation.scheduler.now), limit)  # an open-ended run may have gone past it
        if isinstance(step, Run):
            run(simulation, stop, False)
        else:
            advance(simulation, stop)
        return until <= limit

    def _apply(self, step: AnyStep) -> None:
        simulation, apps = self.simulation, self.simulation.apps
        if isinstance(step, AddNode):
            simulation.add_node(step)
            return
        absorb_resize(simulation.scheduler)
        if isinstance(step, Submit):
            apps.submit(step)
        elif isinstance(step, Ask):
            apps.ask_by_hand(step)
        elif isinstance(step, (Heartbeat, RemoveNode, ResizeNode, DrainNode)):
            self._apply_to_node(step)
        elif isinstance(step, Update):
            simulation.update()
        elif isinstance(step, AddDataset):
            apps.ledger.is_used = True
            apps.store.add(step)
        elif isinstance(step, SetNetwork):
            apps.store.network = step
        elif isinstance(step, Move):
            apps.move(step.app, step.queue)
        elif isinstance(step, Finish):
            apps.finish_by_hand(step.app)
        elif isinstance(step, Reload):
            simulation.reload(step)
        elif isinstance(step, SetTradeoff):
            override_tradeoff(simulation.scheduler, step.value)
        elif isinstance(step, Mark):
            simulation.marks.append(totals(simulation))
        elif isinstance(step, Expect):
            self.verdicts.append(self._examiner.judge(simulation, step, self.position))
        elif simulation.journal.is_watched:
            for event in queue_events(simulation):
                simulation.journal.tell(event)

    def _apply_to_node(self, step: Heartbeat | RemoveNode | ResizeNode | DrainNode) -> None:
        simulation = self.simulation
        node = simulation.scheduler.nodes.get(step.node)
        if node is None:  # it has drained and left
            return
        if isinstance(step, Heartbeat):
            simulation.extra_heartbeat(node, step.finished)
        elif isinstance(step, RemoveNode):
            simulation.remove_node(node)
        elif isinstance(step, ResizeNode):
            simulation.elasticity.resize(simulation, node, step)
        else:
            simulation.elasticity.drain(simulation, node, step)
