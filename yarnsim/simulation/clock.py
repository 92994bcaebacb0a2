"""Moving virtual time. At each instant: kills and wake-ups that are due, then the update, then heartbeats.

`_run_everything` is that rule as it reads. `_Skipper` gives the same events and leaves out what cannot matter:
heartbeats of nodes that offer nothing that the queues want, updates with nothing to restate, and, once a whole round
of heartbeats has changed nothing, all rounds until a container is due.
"""

from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.sizes import ATTENTION
from yarnsim.simulation.prefetch import CONTAINERS_IN_CACHE, NODES_AT_ONCE, prefetch
from yarnsim.simulation.simulation import Simulation


def advance(simulation: Simulation, until: i64) -> None:
    """Moves the clock without heartbeats or updates."""
    scheduler = simulation.scheduler
    while True:
        wake = simulation.apps.alarms.next
        if simulation.next_kill <= min(until, wake):
            simulation.kill_next()
        elif wake <= until:
            scheduler.now = max(wake, scheduler.now)
            scheduler.changes += 1
            simulation.apps.alarms.ring_next()
        else:
            break
        simulation.journal.changed()
    scheduler.now = until


def run(simulation: Simulation, until: i64, stops_when_idle: bool) -> None:
    """Moves the clock through (now, until], or if so asked only until no app is left that can end."""
    if simulation.skips:
        _Skipper(simulation).run(until, stops_when_idle)
    else:
        _run_everything(simulation, until, stops_when_idle)


def _run_everything(simulation: Simulation, until: i64, stops_when_idle: bool) -> None:
    while not (stops_when_idle and has_no_app_to_wait_for(simulation)):
        update = _update_after(simulation, simulation.scheduler.now)
        beat = simulation.next_heartbeat()
        now = min(update, _next_alarm(simulation), UNLIMITED if beat is None else beat)
        if now > until:
            advance(simulation, until)
            return
        advance(simulation, now)
        if now == update:
            simulation.update()
        simulation.wheel.open(now // simulation.period)
        rota, phase = simulation.rota(), now % simulation.period
        for position in range(rota.first_from(phase), rota.first_from(phase + 1)):
            simulation.heartbeat(rota.nodes[position])


def has_no_app_to_wait_for(simulation: Simulation) -> bool:
    return simulation.apps.live_count == 0 or simulation.apps.circles.is_circling


def _update_after(simulation: Simulation, time: i64) -> i64:
    every = simulation.update_interval
    return i64(UNLIMITED) if every == 0 else time - time % every + every


def _next_alarm(simulation: Simulation) -> i64:
    """The next kill or wake-up. One that was set without delay waits for the heartbeats of its own instant."""
    return max(min(simulation.next_kill, simulation.apps.alarms.next), simulation.scheduler.now + 1)


@final
class _Skipper:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._rota = simulation.rota()
        self._round_start: i64 = -UNLIMITED
        self._position: i64 = 0  # in the rota: the heartbeats before it are done in this round
        self._fetched: i64 = 0  # likewise for those whose data was fetched ahead
        self._fetched_sum: i64 = 0
        self._calm_since: i64 = 0  # heartbeats from this instant on have seen the present state
        self._next_update = _update_after(simulation, simulation.scheduler.now)

    def run(self, until: i64, stops_when_idle: bool) -> None:
        simulation, scheduler = self._simulation, self._simulation.scheduler
        self._resume_at(scheduler.now + 1)
        while not (stops_when_idle and has_no_app_to_wait_for(simulation)):
            rota = self._rota
            position = rota.next_offering(self._position, scheduler.root.mask | ATTENTION)
            is_heartbeat = position < len(rota.phases)
            due = self._round_start + rota.phases[position] if is_heartbeat else self._next_round_start(until)
            pause = _next_alarm(simulation)
            if self._next_update <= due:
                pause = min(pause, self._next_needed_update())
            if pause <= min(due, until):
                self._pause_at(pause)
            elif due > until:
                self._skip_updates(until)
                advance(simulation, until)
                return
            elif is_heartbeat:
                self._heartbeat(position, due)
            else:
                self._skip_updates(due)
                self._enter_round(due)

    def _heartbeat(self, position: i64, now: i64) -> None:
        scheduler = self._simulation.scheduler
        self._skip_updates(now)
        scheduler.now = now
        if position >= self._fetched and scheduler.register.seats() > CONTAINERS_IN_CACHE:
            self._fetched, self._fetched_sum = position + NODES_AT_ONCE, prefetch(self._rota.nodes, position)
        changes = scheduler.changes
        self._simulation.heartbeat(self._rota.nodes[position])
        self._position = position + 1
        if scheduler.changes != changes:
            self._calm_since = now + 1

    def _pause_at(self, now: i64) -> None:
        simulation = self._simulation
        self._skip_updates(now - 1)
        advance(simulation, now)
        self._rota = simulation.rota()  # a drained node may have left
        if now == self._next_update:
            simulation.update()
            self._next_update += simulation.update_interval
        self._resume_at(now)

    def _resume_at(self, time: i64) -> None:
        period = self._simulation.period
        if time >= self._round_start + period:
            self._enter_round(time - time % period)
        self._position = self._rota.first_from(time - self._round_start)
        self._calm_since = time

    def _enter_round(self, start: i64) -> None:
        self._round_start = start
        self._position = self._fetched = 0
        self._simulation.wheel.open(start // self._simulation.period)

    def _next_round_start(self, until: i64) -> i64:
        period = self._simulation.period
        if self._calm_since > self._round_start:
            return self._round_start + period
        return self._simulation.wheel.next_round(max(until, self._round_start) // period + 1) * period

    def _next_needed_update(self) -> i64:
        needed = self._simulation.updater.needed_from()
        return self._next_update if needed <= self._next_update else _update_after(self._simulation, needed - 1)

    def _skip_updates(self, through: i64) -> None:
        if self._next_update <= through:
            self._next_update = _update_after(self._simulation, through)
            self._simulation.updater.skip(self._next_update - self._simulation.update_interval)
