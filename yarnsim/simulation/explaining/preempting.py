"""What preemption did to an app or for it, and how its conditions stand."""

from typing import Literal, final

from msgspec.structs import replace

from yarnsim.model.explanations import Kill, PreemptionFacts, Spared
from yarnsim.model.states import Event
from yarnsim.scheduler.amounts import Amounts, add, by_name, clear, clone, deduct, filled, is_zero
from yarnsim.scheduler.entities import App, Container
from yarnsim.scheduler.preemption import needs_of
from yarnsim.scheduler.probe import Probe
from yarnsim.scheduler.sizes import Size
from yarnsim.scheduler.starvation import fair_share_due, min_share_lack, utilization
from yarnsim.scheduler.state import Scheduler
from yarnsim.scheduler.victims import VictimSearch, is_protected
from yarnsim.simulation.journal import container_name
from yarnsim.simulation.observer import Observer
from yarnsim.simulation.simulation import Simulation

_Reason = Literal["queue", "master", "share"]


@final
class _Marks(Probe):
    def __init__(self, number: int) -> None:
        self.by_container: dict[str, Kill] = {}
        self._number = number

    def victims_marked(self, app: App, size: Size, place: str | None, victims: list[Container]) -> None:
        for victim in victims:
            if self._number in (app.number, victim.app.number):
                self.by_container[container_name(victim)] = Kill(
                    t=0,
                    container=container_name(victim),
                    app=victim.app.name,
                    node=victim.node.name,
                    is_master=victim.is_master,
                    for_app=app.name,
                    for_size=size.named,
                    for_place=place,
                )


@final
class KillWatch(Observer):
    """Notes the containers that the app submitted last loses to preemption, and those that die for it."""

    def __init__(self, simulation: Simulation) -> None:
        self.kills: list[Kill] = []
        self._marks = _Marks(len(simulation.apps.jobs) - 1)
        if simulation.scheduler.tuning.preempts:
            simulation.scheduler.probe = self._marks
            simulation.journal.attach(self)

    def event(self, event: Event) -> None:
        if self._marks.by_container and event["event"] == "preempted":
            kill = self._marks.by_container.pop(event["container"], None)
            if kill is not None:
                self.kills.append(replace(kill, t=event["t"]))


def preemption_facts(simulation: Simulation, name: str) -> PreemptionFacts:
    """For a live app with a request. Each condition is judged as if those before it held."""
    scheduler, app = simulation.scheduler, simulation.apps.attempt_of(name)
    assert app is not None
    names, leaf, now = scheduler.resource_types, app.leaf, scheduler.now
    due, min_lack = filled(len(names), 0), filled(len(names), 0)
    fair_share_due(app, due)
    min_share_lack(leaf, min_lack)
    is_below = leaf.lineup.policy.level(app.usage) < leaf.lineup.policy.level(due)
    lack = _lack(app, due, is_below, min_lack)
    search = VictimSearch(scheduler)
    takeable, spared = _candidates(scheduler, search, app)
    return PreemptionFacts(
        utilization=utilization(scheduler),
        is_busy=utilization(scheduler) > scheduler.tuning.utilization_threshold,
        due=by_name(names, due),
        below_fair_for=now - app.last_at_fair_share if is_below else None,
        below_min_for=None if is_zero(min_lack) else now - leaf.last_at_min_share,
        lack=by_name(names, lack),
        covers_container=len(needs_of(scheduler, app, lack)) > 0,
        paused_until=app.next_starvation_check if app.next_starvation_check > now else None,
        claimed=by_name(names, _claimed(scheduler, app)),
        has_victims=len(search.best(app.requests[0].size, None, app.requests[0].filter)) > 0,
        takeable=takeable,
        spared=spared,
    )


def _lack(app: App, due: Amounts, is_below: bool, min_lack: Amounts) -> Amounts:
    """The starvation that Hadoop has on record, or else what the app is short of."""
    lack = clone(app.fair_starvation)
    add(lack, app.min_starvation, 1)
    if is_zero(lack) or not (is_below or app.lacks_min_share):
        clear(lack)
        if is_below:
            add(lack, due, 1)
            deduct(lack, app.usage, 1)
        for kind in range(len(lack)):
            lack[kind] = max(lack[kind], min_lack[kind])
    return lack


def _claimed(scheduler: Scheduler, app: App) -> Amounts:
    claimed = filled(len(scheduler.resource_types), 0)
    for node in scheduler.nodes.values():
        for claim in node.claims:
            if claim.app is app:
                add(claimed, claim.amounts, 1)
    return claimed


def _candidates(scheduler: Scheduler, search: VictimSearch, starved: App) -> tuple[int, list[Spared]]:
    takeable = 0
    counts: dict[tuple[App, _Reason], int] = {}
    for node in scheduler.nodes.values():
        for container in node.running():
            app = container.app
            if container.is_warned or app is starved:
                continue
            if search.may_take(container):
                takeable += 1
                continue
            reason: _Reason = "share"
            if is_protected(container):
                reason = "master" if app.leaf.is_preemptable else "queue"
            counts[app, reason] = counts.get((app, reason), 0) + 1
    names = scheduler.resource_types
    return takeable, [
        Spared(
            app=key[0].name,
            queue=key[0].leaf.name,
            reason=key[1],
            containers=count,
            used=by_name(names, key[0].usage),
            fair_share=by_name(names, key[0].fair_share),
        )
        for key, count in counts.items()
    ]
