"""What is kept of one run among many: small enough to store, and to send between processes."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from yarnsim.analysis.jain import play_measuring_jain
from yarnsim.analysis.playing import collector_paused, runs_out
from yarnsim.analysis.span import measured_apps
from yarnsim.analysis.summary import Summary, summarize
from yarnsim.model.queues import full_name
from yarnsim.model.scenario import Scenario
from yarnsim.model.states import AppState
from yarnsim.simulation.player import Player


class Fate(Struct, frozen=True, array_like=True, gc=False):
    """How one app fared. Times are milliseconds."""

    name: str
    queue: str  # for a rejected app, the one that it asked for
    submitted: int
    wait: int | None  # None: it never got a container
    completion: int | None  # None: it did not finish
    preempted: int
    preempted_ms: int  # how long those containers had run


class Outcome(Struct, frozen=True):
    summary: Summary
    apps: list[Fate]
    jain: float | None  # None: no queue ever had demand

    @property
    def unfinished(self) -> int:
        """Rejected and failed apps too."""
        return self.summary.apps - self.summary.finished

    @property
    def utilization(self) -> float:
        """Of the busiest resource."""
        return max(self.summary.utilization.values())


# Takes scenarios, and returns what `measure` does for each, in order.
RunMany = Callable[[Sequence[Scenario]], list[Outcome]]


def measure(scenario: Scenario) -> Outcome:
    with collector_paused():
        player = Player(scenario)
        jain = play_measuring_jain(player)
        summary = summarize(player.simulation, verdicts=player.verdicts, settled=runs_out(scenario))
        return Outcome(summary, [_fate(app) for app in measured_apps(player.simulation)], jain)


def run_in_turn(scenarios: Sequence[Scenario]) -> list[Outcome]:
    return [measure(scenario) for scenario in scenarios]


def _fate(app: AppState) -> Fate:
    queue = full_name(app.queue)
    return Fate(app.name, queue, app.submitted, app.wait, app.completion, app.preempted, app.preempted_ms)
