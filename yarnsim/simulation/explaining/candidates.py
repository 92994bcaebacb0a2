"""Records heartbeats: who stood where before each search for a container, and who got it."""

from typing import Final, final

from mypy_extensions import i64

from yarnsim.model.explanations import HeartbeatFacts, SearchFacts, Standing
from yarnsim.model.states import Blocked, Event
from yarnsim.scheduler.amounts import FITS, MEMORY, by_name, first_short
from yarnsim.scheduler.choice import choose_request
from yarnsim.scheduler.contender import Contender
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.gates import node_size
from yarnsim.scheduler.locality import size_at
from yarnsim.scheduler.packing import NO_FIT, fitness_of
from yarnsim.scheduler.policies import NEEDY
from yarnsim.scheduler.probe import Probe
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.state import Scheduler
from yarnsim.simulation.explaining.obstacles import limit_on
from yarnsim.simulation.observer import Observer
from yarnsim.simulation.simulation import Simulation

MOST_SEARCHES: Final = 64  # recorded of one heartbeat


@final
class _Searches(Probe):
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.found: list[SearchFacts] = []
        self.grants_before: i64 = -1  # in this heartbeat, before its first search
        self.fill_a_gap = False
        self._grants_at_start = scheduler.grants

    def before_search(self, node: Node, offer: i64) -> None:
        scheduler = self.scheduler
        if self.grants_before < 0:
            self.grants_before = scheduler.grants - self._grants_at_start
            self.fill_a_gap = node.reserved_for is not None
        if node.reserved_for is not None or len(self.found) >= MOST_SEARCHES:
            return
        scheduler.packer.search += 1  # what packing remembers is about another search
        standings: list[Standing] = []
        self._line_up(scheduler.root, node, offer, 0, standings)
        self.found.append(SearchFacts(free=by_name(scheduler.resource_types, node.free), standings=standings))

    def _line_up(self, queue: Queue, node: Node, offer: i64, depth: int, standings: list[Standing]) -> None:
        queue.lineup.settle()
        offer &= queue.room
        for child in list(queue.lineup.ordered()):
            standings.append(self._standing(queue, child, node, offer, depth))
            if isinstance(child, Queue):
                self._line_up(child, node, offer, depth + 1, standings)

    def _standing(self, parent: Queue, item: Contender, node: Node, offer: i64, depth: int) -> Standing:
        scheduler = self.scheduler
        fitness = fitness_of(scheduler, item, node, offer)
        size, blocked = _put_forward(scheduler, item, node) if isinstance(item, App) else (None, None)
        is_pick: bool | None = None
        if parent.has_window:
            group = scheduler.windows[parent].choose(node, False)
            is_pick = group is not None and group.app is item
            if group is not None and is_pick:  # which need not be the request that the app would put forward
                size, blocked = size_at(group.request, node, group.near).named, None
                fitness = fitness_of(scheduler, parent, node, offer)
        return Standing(
            name=item.name,
            is_app=isinstance(item, App),
            depth=depth,
            needy=item.tier == NEEDY,
            share=_weighted_share(scheduler, parent, item),
            fitness=None if fitness == NO_FIT else fitness,
            packs=parent.tradeoff < 1.0,
            size=size,
            blocked=blocked,
            is_noticed=item.competes(),
            is_window_pick=is_pick,
        )


def _weighted_share(scheduler: Scheduler, parent: Queue, item: Contender) -> float | None:
    policy = parent.lineup.policy
    if not policy.has_shares or item.tier == NEEDY or item.weight <= 0.0:
        return None
    share = policy.weighted_share(item)
    return share if policy.uses_all_types else share / max(float(scheduler.capacity[MEMORY]), 1.0)


def _put_forward(scheduler: Scheduler, app: App, node: Node) -> tuple[dict[str, int], Blocked | None]:
    """The size that the app would ask of this node, and why it cannot have it."""
    request, near = choose_request(scheduler, app, node, False)
    if request is None:
        first = app.requests[0]
        blocked = limit_on(scheduler, app, first) or node_size(scheduler, node, first.size_on(node))
        return first.size.named, blocked or Blocked(rule="locality", owner=node.name)
    size = size_at(request, node, near)
    kind = first_short(size.amounts, node.free)
    if kind == FITS:
        return size.named, None
    unit, needed = scheduler.resource_types[kind], size.amounts[kind]
    return size.named, Blocked(rule="no_room", owner=node.name, unit=unit, needed=needed, limit=node.free[kind])


@final
class HeartbeatRecorder(Observer):
    """Records the next `most` heartbeats, of one node or of any, until it is stopped."""

    def __init__(self, simulation: Simulation, node: str | None, most: int) -> None:
        self.heartbeats: list[HeartbeatFacts] = []
        self._simulation = simulation
        self._node = node
        self._most = most
        self._searches: _Searches | None = None
        self._granted_to: list[str] = []
        simulation.journal.attach(self)
        self.keep_from_skipping()

    def keep_from_skipping(self) -> None:
        for node in self._simulation.scheduler.nodes.values():
            if self._node is None or node.name == self._node:
                node.stir()

    def stop(self) -> None:
        self._simulation.journal.detach(self)

    def before_heartbeat(self, node: str) -> None:
        if len(self.heartbeats) >= self._most or (self._node is not None and node != self._node):
            return
        scheduler = self._simulation.scheduler
        names, seen = scheduler.resource_types, scheduler.nodes[node]
        holder, size = seen.reserved_for, seen.reserved_size
        self.heartbeats.append(
            HeartbeatFacts(
                t=scheduler.now,
                node=node,
                capacity=by_name(names, seen.capacity),
                free=by_name(names, seen.free),
                held_for=None if holder is None else holder.name,
                held_size=None if holder is None or size is None else size.named,
                claimants=[claim.app.name for claim in seen.claims],
            )
        )
        self._granted_to = []
        scheduler.probe = self._searches = _Searches(scheduler)

    def event(self, event: Event) -> None:
        if self._searches is not None and event["event"] == "granted":
            self._granted_to.append(event["container"].rpartition("/")[0])

    def after_heartbeat(self, node: str) -> None:
        scheduler, searches = self._simulation.scheduler, self._searches
        if searches is None:
            return
        scheduler.probe = self._searches = None
        facts, seen = self.heartbeats[-1], scheduler.nodes.get(node)
        direct = len(self._granted_to) if searches.grants_before < 0 else searches.grants_before
        facts.direct, facts.searches = self._granted_to[:direct], searches.found
        if searches.fill_a_gap:
            facts.backfilled = self._granted_to[direct:]
        else:
            facts.winners = self._granted_to[direct:]
        if seen is not None and seen.reserved_for is not None:
            facts.holder_after = seen.reserved_for.name
