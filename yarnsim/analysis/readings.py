"""One run of a sweep as a few numbers, against its baseline under the same seed."""

from math import isfinite

from msgspec import Struct

from yarnsim.analysis.outcome import Outcome
from yarnsim.analysis.slowdowns import Yardstick, slowdown


class Reading(Struct, frozen=True, kw_only=True):
    """`sweep.Point` has the same fields, over several seeds."""

    makespan_s: float
    makespan_bound_s: float
    completion_s: float
    utilization: float
    makespan_change: float
    completion_change: float
    utilization_change: float
    slowed: float
    noise: float
    worst_slowdown: float
    longest_wait_s: float
    jain: float
    unfinished: int
    stranded: int


def read(outcome: Outcome, base: Outcome, chance: Outcome, yardstick: Yardstick, bound_s: float) -> Reading:
    """`chance` is the baseline with other heartbeat phases."""
    slowed, apps = yardstick.slowed(base, outcome), max(len(outcome.apps), 1)
    return Reading(
        makespan_s=outcome.summary.makespan_s,
        makespan_bound_s=bound_s,
        completion_s=_mean_completion(outcome),
        utilization=outcome.utilization,
        makespan_change=_change(base.summary.makespan_s, outcome.summary.makespan_s),
        completion_change=_change(_mean_completion(base), _mean_completion(outcome)),
        utilization_change=_change(base.utilization, outcome.utilization),
        slowed=len(slowed) / apps,
        noise=len(yardstick.slowed(base, chance)) / apps,
        worst_slowdown=max(filter(isfinite, (slowdown(*pair) for pair in slowed)), default=1.0),
        longest_wait_s=max((fate.wait or 0 for fate in outcome.apps), default=0) / 1000,
        jain=1.0 if outcome.jain is None else outcome.jain,
        unfinished=outcome.unfinished,
        stranded=sum(after.completion is None for _, after in slowed),
    )


def _change(old: float, new: float) -> float:
    return new / old - 1 if old else 0.0


def _mean_completion(outcome: Outcome) -> float:
    times = [fate.completion for fate in outcome.apps if fate.completion is not None]
    return sum(times) / max(len(times), 1) / 1000
