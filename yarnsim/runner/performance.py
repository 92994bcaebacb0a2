"""Plays one stored run at the pace that its viewers set. It has a process to itself."""

import gc
import time
from typing import Final

from yarnsim.analysis.playing import collector_paused
from yarnsim.analysis.samples import next_sample_time, sample_now
from yarnsim.model.errors import InputError
from yarnsim.model.limits import MAX_TIME
from yarnsim.model.steps import AnyStep
from yarnsim.runner.history import History
from yarnsim.runner.recording import Recorder
from yarnsim.store.claims import Claim, Controls
from yarnsim.store.commands import Injection, Outcome
from yarnsim.store.store import Store

_TICK_SECONDS: Final = 0.25  # between reports
_POLL_SECONDS: Final = 0.05
_PARK_AFTER_SECONDS: Final = 20.0
_SNAPSHOT_SHARE: Final = 0.1  # of the time, at most, goes into snapshots of a large run


class Performance:
    def __init__(self, store: Store, claim: Claim) -> None:
        self._store = store
        self._claim = claim
        run_id = claim.run_id
        self._history = History.load(store, run_id)
        self._start = store.runs.get(run_id).now
        times = store.results.sample_times(run_id)
        known = max([0, *times[-1:], *(each.t for each in self._history.injections[-1:])])
        self._player = self._history.replay(store, run_id, known)
        self._recorder = Recorder(self._history, self._player, store.runs.assumptions(run_id), times)
        if not times:
            self._recorder.keep(sample_now(self._player))
        self._orders = -1
        self._snapshot_due = 0.0

    def play(self) -> None:
        """Returns when the run has finished, or has been paused for so long that it is parked."""
        while self._player.now < self._start and not self._player.done:
            self._play_to(min(next_sample_time(self._player.now, self._start), self._start))
        owed = 0.0  # virtual milliseconds
        while True:
            began = time.monotonic()
            controls = self._store.claims.controls(self._claim)
            has_orders, self._orders = controls.orders != self._orders, controls.orders
            outcomes = self._obey() if has_orders else []
            if not controls.paused:
                due = MAX_TIME if controls.speed is None else int(owed)
                self._advance(self._player.now + due, began + _TICK_SECONDS)
            self._report(has_orders, outcomes)
            if self._player.done or (controls.paused and self._rests(controls)):
                return
            if controls.paused or controls.speed is None:
                owed = 0.0
            else:
                self._await_orders(began + _TICK_SECONDS)
                # Time that the engine could not keep up with is let go, not made up for later.
                owed = owed % 1 + min(time.monotonic() - began, 4 * _TICK_SECONDS) * controls.speed * 1000

    def _advance(self, until: int, deadline: float) -> None:
        player = self._player
        gc.collect()  # quick, since only what was made after the last stretch is not frozen
        with collector_paused():
            while player.now < until and not player.done:
                self._play_to(min(next_sample_time(player.now, self._recorder.horizon), until))
                if time.monotonic() > deadline:
                    break
            gc.freeze()  # the simulation makes no cyclic garbage, and going through it adds a fifth to its time

    def _play_to(self, t: int) -> None:
        """Samples an instant only on arriving there, before any step is injected: replays count on that."""
        before = self._player.now
        self._player.play_until(t)
        if self._player.now > before:
            self._recorder.keep(sample_now(self._player))

    def _obey(self) -> list[Outcome]:
        outcomes = []
        for command_id, step in self._store.commands.pending(self._claim.run_id):
            try:
                self._apply(step)
            except InputError as error:
                outcomes.append(Outcome(command_id, "refused", error=str(error)))
            else:
                outcomes.append(Outcome(command_id, "applied", self._player.now))
        return outcomes

    def _apply(self, step: AnyStep | None) -> None:
        player = self._player
        if player.done:
            raise InputError("the run has finished")
        if step is not None:
            player.inject(step)
            self._history.injections.append(Injection(player.now, step))
            return
        heartbeat = player.simulation.next_heartbeat()
        if heartbeat is None:
            raise InputError("the cluster has no nodes, so there is no next heartbeat")
        self._play_to(heartbeat)

    def _report(self, has_orders: bool, outcomes: list[Outcome]) -> None:
        began = time.monotonic()
        with_snapshot = has_orders or began >= self._snapshot_due
        cost_before = time.process_time()
        with collector_paused():
            self._store.claims.report(self._claim, self._recorder.report(with_snapshot, outcomes))
        if with_snapshot:
            self._snapshot_due = began + (time.process_time() - cost_before) / _SNAPSHOT_SHARE

    def _rests(self, controls: Controls) -> bool:
        has_orders = self._await_orders(time.monotonic() + _PARK_AFTER_SECONDS)
        return not has_orders and self._store.claims.park(self._claim, controls.orders)

    def _await_orders(self, deadline: float) -> bool:
        while (left := deadline - time.monotonic()) > 0:
            time.sleep(min(left, _POLL_SECONDS))
            if self._store.claims.controls(self._claim).orders != self._orders:
                return True
        return False
