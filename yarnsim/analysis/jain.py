"""Jain's index of how evenly the leaf queues get what they are entitled to, averaged over a run."""

from collections.abc import Sequence
from struct import unpack
from typing import Final

from yarnsim.analysis.lineage import parent_of
from yarnsim.analysis.samples import MEASURES, horizon
from yarnsim.analysis.strides import place_in_stride
from yarnsim.model.steps import Mark
from yarnsim.simulation import inspection
from yarnsim.simulation.player import Player
from yarnsim.simulation.sampling import take_sample

_LOOKS_PER_HORIZON: Final = 400


def play_measuring_jain(player: Player) -> float | None:
    """Plays to the end, and looks once in each slice of time."""
    sim, scenario = player.simulation, player.scenario
    known_span, shortest = horizon(scenario), scenario.config.scheduler.heartbeat_interval
    marks_within_span = int(any(type(step) is Mark for step in scenario.steps))
    names: tuple[str, ...] = ()
    leaves: list[int] = []
    start, looks, weighted, weights = 0, 0, 0.0, 0
    while not player.done:
        width = max(max(known_span, start) // _LOOKS_PER_HORIZON, shortest)
        looks += 1
        player.play_until(start + int(place_in_stride(looks) * width))
        start += width
        if len(sim.marks) != marks_within_span:
            continue
        queues, values = take_sample(sim)
        if queues is not names:
            names, parents = queues, {parent_of(name) for name in queues}
            leaves = [position for position, name in enumerate(names) if name not in parents]
        capacity = list(inspection.capacity(sim).values())
        index = jain_index(_satisfactions(unpack(f"<{len(values) // 4}f", values), leaves, capacity))
        if index is not None:
            weighted += index * width
            weights += width
    return weighted / weights if weights else None


def jain_index(values: Sequence[float]) -> float | None:
    """1 if all are equal, and 1/n if one has everything. None if nobody has anything."""
    squares = sum([value * value for value in values])
    return min(sum(values) ** 2 / (len(values) * squares), 1.0) if squares else None


def _satisfactions(values: Sequence[float], leaves: list[int], capacity: list[int]) -> list[float]:
    """For each leaf with demand: its dominant use ÷ the dominant share of min(fair share, demand).

    Only types in which it has a fair share count: the `fair` policy shares memory alone.
    """
    types = len(capacity)
    found = []
    for leaf in leaves:
        used = entitled = 0.0
        for at, whole in enumerate(capacity, leaf * len(MEASURES) * types):
            share = values[at + 2 * types]
            if share > 0 and whole > 0:
                used = max(used, values[at] / whole)
                entitled = max(entitled, min(share, values[at + types]) / whole)
        if entitled > 0:
            found.append(used / entitled)
    return found
