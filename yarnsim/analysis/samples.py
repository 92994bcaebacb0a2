"""Samples: the few numbers per queue that charts are drawn from, taken at chosen instants of a run."""

import struct
from collections.abc import Iterator, Sequence
from typing import Final, Literal, get_args

from msgspec import Struct

from yarnsim.analysis.playing import collector_paused
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import Advance, Run
from yarnsim.simulation import inspection
from yarnsim.simulation.player import Player
from yarnsim.simulation.sampling import take_sample

Measure = Literal["used", "demand", "fair_share"]
MEASURES: Final[tuple[Measure, ...]] = get_args(Measure)

_SAMPLES_PER_RUN: Final = 300
_SHORTEST_GAP_MS: Final = 100
_VALUE: Final = struct.Struct("<f")


class Sample(Struct, frozen=True, array_like=True):
    t: int
    queues: tuple[str, ...]
    values: bytes  # float32s: by queue, then by measure, then by resource type
    capacity: dict[str, int]  # every resource type, in the order of `values`
    preempted: int  # since the start
    digest: int  # of all events so far

    def amount(self, queue: int, measure: int, kind: int) -> float:
        """Takes positions in `queues`, MEASURES and `capacity`."""
        offset = (queue * len(MEASURES) + measure) * len(self.capacity) + kind
        return float(_VALUE.unpack_from(self.values, offset * _VALUE.size)[0])


def sample_now(player: Player) -> Sample:
    sim = player.simulation
    queues, values = take_sample(sim)
    return Sample(sim.now, queues, values, inspection.capacity(sim), sim.preempted, sim.digest)


def horizon(scenario: Scenario) -> int:
    """The last time that the steps name. A run that waits for its jobs to end goes on beyond it."""
    return max((step.until or 0 for step in scenario.steps if type(step) is Run or type(step) is Advance), default=0)


def next_sample_time(now: int, horizon: int) -> int:
    """Evenly spaced up to the horizon, and ever wider after it, as nobody knows how long the rest will take."""
    return now + max(max(horizon, now) // _SAMPLES_PER_RUN, _SHORTEST_GAP_MS)


def play_sampled(player: Player, horizon: int) -> Iterator[Sample]:
    """Plays to the end, at full speed."""
    target, last = player.now, -1
    with collector_paused():  # or it would go through the whole simulation between samples
        while True:
            player.play_until(target)
            if player.now > last:
                last = player.now
                yield sample_now(player)
            if player.done:
                return
            target = next_sample_time(target, horizon)


def thinned(times: Sequence[int], count: int) -> list[int]:
    """At most `count` of the ascending times, spread evenly, with the first and the last among them."""
    if len(times) <= count:
        return list(times)
    slots = max(count - 1, 1)
    span = times[-1] - times[0]
    earliest_in_slot = {(t - times[0]) * slots // span: t for t in reversed(times)}
    return sorted(earliest_in_slot.values())
