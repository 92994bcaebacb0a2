"""Why capacity sat idle while work was pending, from looks at instants spread over the run."""

from collections import Counter, defaultdict
from typing import Final

from msgspec import Struct

from yarnsim.analysis.phrases import lapse, listed, percent, size
from yarnsim.analysis.playing import collector_paused
from yarnsim.analysis.span import measured_apps, measured_totals, utilization
from yarnsim.analysis.strides import place_in_stride
from yarnsim.analysis.why.causes import cause_name
from yarnsim.model.explanations import Cause
from yarnsim.model.scenario import Scenario
from yarnsim.model.states import AppState
from yarnsim.model.values import MEMORY
from yarnsim.simulation import inspection
from yarnsim.simulation.explaining.idling import idle_by_cause, rounded_up
from yarnsim.simulation.player import Player

SAMPLES: Final = 500
_APPS_NAMED: Final = 5
_IDLE_NAMES: Final[dict[Cause, str]] = {
    "no_room": "free space that lacked the {} for what was pending",
    "reserved": "nodes reserved for large containers",
    "locality": "requests that held out for other nodes",
    "turn": "the wait for the next heartbeat",
}

_Size = tuple[tuple[str, int], ...]


class Idle(Struct, frozen=True, kw_only=True):
    cause: Cause
    subject: str
    text: str
    part: dict[str, float]  # by type, of capacity x time


class Rounding(Struct, frozen=True, kw_only=True):
    """Capacity that containers held without having asked for it."""

    asked: dict[str, int]
    granted: dict[str, int]
    part: dict[str, float]
    text: str


class ClusterAnswer(Struct, frozen=True, kw_only=True):
    headline: str
    until: int
    samples: int
    utilization: dict[str, float]
    idle: list[Idle]  # the largest first
    rounding: list[Rounding]
    worst_apps: list[str]  # those that did not finish, or waited longest to start
    assumptions: tuple[str, ...] = ()


def explain_cluster(scenario: Scenario) -> ClusterAnswer:
    with collector_paused():
        whole = Player(scenario)
        whole.play()
        sim = whole.simulation
        measured, start = measured_totals(sim), sim.marks[0].t if sim.marks else 0
        times = sorted(
            {start + int((index + place_in_stride(index)) * measured.t / SAMPLES) for index in range(SAMPLES)}
        )
        idle, rounding = _sample(scenario, times)
        used = utilization(measured)
        return ClusterAnswer(
            headline=_headline(measured.t, used, idle),
            until=start + measured.t,
            samples=len(times),
            utilization=used,
            idle=idle,
            rounding=rounding,
            worst_apps=_worst(measured_apps(sim), whole.now),
        )


def _sample(scenario: Scenario, times: list[int]) -> tuple[list[Idle], list[Rounding]]:
    player = Player(scenario)
    capacity: Counter[str] = Counter()
    idle: dict[tuple[Cause, str], Counter[str]] = defaultdict(Counter)
    rounded: Counter[tuple[_Size, _Size]] = Counter()
    for time in times:
        player.play_until(time)
        capacity.update(inspection.capacity(player.simulation))
        for key, amounts in idle_by_cause(player.simulation).items():
            idle[key].update(amounts)
        for asked, granted, count in rounded_up(player.simulation):
            rounded[tuple(asked.items()), tuple(granted.items())] += count

    def parts(amounts: dict[str, int]) -> dict[str, float]:
        return {kind: amounts[kind] / whole if whole else 0.0 for kind, whole in capacity.items()}

    causes = [
        Idle(cause=cause, subject=subject, text=_idle_name(cause, subject), part=parts(amounts))
        for (cause, subject), amounts in idle.items()
    ]
    roundings = [
        Rounding(
            asked=dict(asked),
            granted=dict(granted),
            part=parts({kind: (each - dict(asked)[kind]) * count for kind, each in granted}),
            text=f"{size(dict(asked))} granted as {size(dict(granted))}",
        )
        for (asked, granted), count in rounded.items()
    ]
    causes.sort(key=lambda each: -max(each.part.values()))
    roundings.sort(key=lambda each: -max(each.part.values()))
    return causes, roundings


def _idle_name(cause: Cause, subject: str) -> str:
    return _IDLE_NAMES[cause].format(subject) if cause in _IDLE_NAMES else cause_name(cause, subject)


def _headline(length: int, utilization: dict[str, float], idle: list[Idle]) -> str:
    used = listed([f"{percent(part)} of its {kind}" for kind, part in utilization.items()], len(utilization))
    start = f"Over {lapse(length)} the cluster used {used}."
    wanted = sum(each.part[MEMORY] for each in idle)
    if not wanted:
        return f"{start} No memory sat idle while work was pending."
    first = max(idle, key=lambda each: each.part[MEMORY])
    idled = f"While work was pending, {percent(wanted)} of the memory sat idle"
    return f"{start} {idled}, above all because of {first.text}."


def _worst(apps: list[AppState], end: int) -> list[str]:
    def badness(app: AppState) -> tuple[bool, int]:
        return app.phase != "finished", (end if app.started is None else app.started) - app.submitted

    return [app.name for app in sorted(apps, key=badness, reverse=True)[:_APPS_NAMED]]
