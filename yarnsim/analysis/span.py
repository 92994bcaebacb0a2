"""The part of a run that its figures cover: all of it, or what lies between its first two marks."""

from msgspec.structs import replace

from yarnsim.model.queues import ROOT
from yarnsim.model.states import AppState, QueueState, Totals
from yarnsim.simulation import inspection
lazy from yarnsim.simulation.simulation import Simulation


def measured_positions(sim: Simulation) -> range:
    """Of the apps that were submitted in it, among all apps."""
    counts = [mark.submitted for mark in sim.marks] or [0]
    return range(*[*counts, sim.submitted][:2])


def measured_apps(sim: Simulation) -> list[AppState]:
    positions = measured_positions(sim)
    return inspection.app_states(sim)[positions.start : positions.stop]


def measured_totals(sim: Simulation) -> Totals:
    """What was added up in it. `t` is its length."""
    now = inspection.totals(sim)
    if not sim.marks:
        return now
    start, end = (*sim.marks, now)[:2]
    before, after = ({queue.name: queue for queue in totals.queues} for totals in (start, end))
    return Totals(
        t=end.t - start.t,
        submitted=end.submitted - start.submitted,
        granted=end.granted - start.granted,
        preempted=end.preempted - start.preempted,
        capacity_area=_less(end.capacity_area, start.capacity_area),
        queues=[_between(queue, before.get(queue.name), after.get(queue.name)) for queue in now.queues],
    )


def utilization(totals: Totals) -> dict[str, float]:
    used = next(queue for queue in totals.queues if queue.name == ROOT).used_area
    return {kind: used[kind] / area if area else 0.0 for kind, area in totals.capacity_area.items()}


def _between(queue: QueueState, start: QueueState | None, end: QueueState | None) -> QueueState:
    """A queue may not have existed at either time."""
    nothing = dict.fromkeys(queue.used_area, 0.0)
    areas = {
        name: _less(getattr(end, name), getattr(start, name, nothing)) if end else nothing
        for name in ("used_area", "fair_share_area")
    }
    return replace(queue, **areas)


def _less(later: dict[str, float], earlier: dict[str, float]) -> dict[str, float]:
    return {kind: area - earlier[kind] for kind, area in later.items()}
