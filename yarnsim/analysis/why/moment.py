"""An app and its surroundings at one instant of a replay."""

from functools import cached_property

from yarnsim.analysis.in_force import InForce
from yarnsim.analysis.lineage import is_within
from yarnsim.model.explanations import PreemptionFacts, Situation, Terms
from yarnsim.model.queues import ROOT
from yarnsim.model.states import AppState, QueueState
from yarnsim.model.values import MEMORY
from yarnsim.simulation import inspection
from yarnsim.simulation.explaining.preempting import preemption_facts
from yarnsim.simulation.explaining.terms import terms_of
lazy from yarnsim.simulation.simulation import Simulation


class Moment:
    """For a live app that asks for something."""

    def __init__(self, sim: Simulation, in_force: InForce, app: AppState, situation: Situation) -> None:
        self.sim = sim
        self.in_force = in_force
        self.app = app
        self.situation = situation
        self.leaf = in_force.queues[app.queue]
        self.root = in_force.queues[ROOT]
        self.capacity = inspection.capacity(sim)
        self.terms: Terms = terms_of(sim, app.queue)
        blocked = situation.blocked
        self.unit = blocked.unit if blocked is not None and blocked.unit in self.capacity else MEMORY

    @cached_property
    def live_apps(self) -> list[AppState]:
        return inspection.app_states(self.sim, live_only=True)

    @cached_property
    def preemption(self) -> PreemptionFacts:
        return preemption_facts(self.sim, self.app.name)

    def apps_below(self, queue: str) -> list[AppState]:
        return [app for app in self.live_apps if is_within(app.queue, queue)]

    def too_small_maximum(self) -> tuple[QueueState, str] | None:
        """A queue whose maximum could not hold the container even if it were empty, and the resource."""
        for queue in self.in_force.lineage(self.leaf.name):
            for kind, most in queue.max.items():
                if self.situation.size[kind] > most:
                    return queue, kind
        return None

    def can_never_run(self) -> bool:
        blocked, nodes = self.situation.blocked, self.situation.nodes
        allows_no_app = blocked is not None and blocked.unit == "apps" and blocked.limit <= 0
        return allows_no_app or not (nodes.full or nodes.reserved or nodes.open) or self.too_small_maximum() is not None

    def is_owed(self) -> bool:
        """Whether it is below its fair share, or its leaf below its minimum."""
        leaf = self.leaf
        return self.situation.is_below_share or any(leaf.used[kind] < least for kind, least in leaf.min.items())
