"""The state of an app's attempt, of a node, and of the containers that join the two."""

from typing import final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import Amounts, clone, equal, filled
from yarnsim.scheduler.contender import Contender
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.sizes import ATTENTION, Size


@final
class User:
    def __init__(self, name: str, max_apps: i64) -> None:
        self.name = name
        self.groups: tuple[str, ...] | None = None
        self.max_apps = max_apps
        self.runnable_apps: i64 = 0
        self.waiting: list[Contender] = []


@final
class App(Contender):
    def __init__(self, name: str, number: i64, user: User, leaf: Queue, now: i64) -> None:
        types = len(leaf.usage)
        super().__init__(name, types, filled(types, 0), filled(types, UNLIMITED))
        self.number = number  # the same for all attempts of one app
        self.user = user
        self.leaf = leaf
        self.is_runnable = False
        self.is_stopped = False
        self.demand_is_stale = False

        self.awaits_master = False
        self.master_size: Size | None = None  # once it has been granted
        self.master_is_preemptable = True

        self.requests = vec[Request]()  # those with a count, in the order in which they are tried
        self.request_by_key: dict[tuple[int, int], Request] = {}
        self.may_name_places = True  # if not, missed heartbeats can never matter to it and are not counted
        self.containers = vec[Container]()  # in no order
        self.reserved = vec[Node]()  # likewise
        self.work = vec[float]()  # per type, amount x milliseconds over all its tasks; empty if unknown

        self.fair_level = 0.0  # the level of its fair share
        self.fair_starvation = filled(types, 0)
        self.min_starvation = filled(types, 0)
        self.lacks_min_share = False
        self.last_at_fair_share = now
        self.next_starvation_check: i64 = 0
        self.warned = filled(types, 0)  # what preemption is about to take from it

    def competes(self) -> bool:
        """Hadoop's demand filter compares live usage with cached demand, so a new ask waits for the next update."""
        return not equal(self.demand, self.usage)

    def is_starved(self) -> bool:
        return self.lacks_min_share or self.leaf.lineup.policy.level(self.usage) < self.fair_level


@final
class Claim:
    """Space on a node that preemption frees for an app."""

    def __init__(self, app: App, amounts: Amounts) -> None:
        self.app = app
        self.amounts = amounts


@final
class NodeGroup:
    """Nodes that heartbeat one after another, and are passed over together while none has anything to offer."""

    def __init__(self) -> None:
        self.offer: i64 = 0  # at least the bits of all of them


@final
class Node:
    def __init__(self, name: str, number: i64, rack: str, capacity: Amounts, phase: i64) -> None:
        self.name = name
        self.number = number
        self.rack = rack
        self.capacity = capacity
        self.phase = phase
        self.node_class: str | None = None
        self.speed = 1.0
        self.free = clone(capacity)
        self.containers = vec[Container]()
        self.is_in_grant_order = True

        self.reserved_for: App | None = None
        self.reserved_request: Request | None = None
        self.reserved_size: Size | None = None
        self.reservation_slot: i64 = -1  # in the app's list
        self.announced_holder: i64 = -1  # the number of the app that held it after its last heartbeat
        self.claims: list[Claim] = []

        self.visit_bits: i64 = 0
        self.offer: i64 = ATTENTION  # the size bits for which its next heartbeat could matter
        self.group = NodeGroup()
        self.due: Container | None = None  # the oldest container that its next heartbeat reports

    def stir(self) -> None:
        """Makes sure that its next heartbeat is not skipped."""
        self.offer |= ATTENTION
        self.group.offer |= ATTENTION

    def rest(self) -> None:
        self.offer &= ~ATTENTION

    def oldest_first(self) -> "vec[Container]":
        containers = self.containers
        if not self.is_in_grant_order:
            self.is_in_grant_order = True
            for slot, container in enumerate(sorted(containers, key=grant_order)):
                container.node_slot = slot
                containers[slot] = container
        return containers


@final
class Container:
    def __init__(self, serial: i64, app: App, node: Node, request: Request, size: Size, now: i64) -> None:
        self.serial = serial
        self.app = app
        self.node = node
        self.request = request
        self.size = size
        self.since = now  # when it began to count towards its present queue
        self.is_alive = True
        self.is_master = False
        self.is_warned = False
        self.app_slot = len(app.containers)
        self.node_slot = len(node.containers)

        # Kept for the simulation.
        self.number: i64 = 0
        self.task: i64 = 0
        self.end: i64 = UNLIMITED
        self.next_due: Container | None = None

    def attach(self) -> None:
        self.app.containers = append(self.app.containers, self)
        self.node.containers = append(self.node.containers, self)

    def detach(self) -> None:
        """Leaves both lists in constant time: their last containers take its slots."""
        app, node = self.app, self.node
        app.containers, last = pop(app.containers)
        if last is not self:
            last.app_slot = self.app_slot
            app.containers[self.app_slot] = last
        node.containers, last = pop(node.containers)
        if last is not self:
            last.node_slot = self.node_slot
            node.containers[self.node_slot] = last
            node.is_in_grant_order = False


def grant_order(container: Container) -> int:
    return container.serial
