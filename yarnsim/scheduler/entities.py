"""The state of an app's attempt, of a node, and of the containers that join the two."""

from functools import cache
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import Amounts, clone, equal, filled, kinds
from yarnsim.scheduler.areas import Meter
from yarnsim.scheduler.contender import Contender
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.sizes import ATTENTION, Size

if TYPE_CHECKING:
    from yarnsim.scheduler.register import Register

END: Final = 0  # of a list in the register


@cache
def _constant(types: int, value: int) -> Amounts:
    """One for all apps, which keeps their own figures closer together in memory."""
    return filled(types, value)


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
    def __init__(self, name: str, number: i64, user: User, leaf: Queue, register: Register, now: i64) -> None:
        types = kinds(leaf.usage)
        super().__init__(name, _constant(types, 0), _constant(types, UNLIMITED), types)
        self.leaf = leaf
        self.requests = vec[Request]()  # those with a count, in the order in which they are tried
        self.newest: i64 = END  # of its containers, in the register
        self.container_count: i64 = 0
        self.reserved = vec[Node]()  # in no order
        self.fair_level = 0.0  # the level of its fair share
        self.number = number  # the same for all attempts of one app
        self.spared_in: i64 = -1  # the last victim search that found nothing to take from it
        self.meter = Meter(self.usage, now)
        self.master: object = None  # kept for the simulation, like the next
        self.granted: i64 = 0  # in all attempts
        self.next_stale_demand: App | None = None
        self.demand_is_stale = False
        self.is_runnable = False
        self.is_stopped = False
        self.lacks_min_share = False
        self.may_name_places = True  # if not, missed heartbeats can never matter to it and are not counted

        self.awaits_master = False
        self.master_is_preemptable = True
        self.master_size: Size | None = None  # once it has been granted

        self.user = user
        self._register = register
        self.request_by_key: dict[tuple[int, int], Request] = {}
        self.asked_bits: i64 = 0  # of every size that it has asked for
        self.sizes_by_class = False  # whether any request's size has depended on the node
        self.work = vec[float]()  # per type, amount x milliseconds over all its tasks; empty if unknown
        self.remaining_work = vec[float]()  # likewise over the unfinished ones; empty unless the fitness needs it

        self.fair_starvation = filled(types, 0)
        self.min_starvation = filled(types, 0)
        self.last_at_fair_share = now
        self.next_starvation_check: i64 = 0
        self.warned = filled(types, 0)  # what preemption is about to take from it

    def running(self) -> list[Container]:
        """Its containers, oldest first."""
        return self._register.listed(self.newest)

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
class Gap:
    """The idle space in front of a reservation."""

    def __init__(self, until: i64, spare: Amounts) -> None:
        self.until = until  # when the reserved container is expected to fit
        self.spare = spare  # what is left over even then


@final
class NodeGroup:
    """Nodes that heartbeat one after another, and are passed over together while none has anything to offer."""

    def __init__(self) -> None:
        self.offer: i64 = 0  # at least the bits of all of them


@final
class Node:
    def __init__(self, name: str, number: i64, rack: str, capacity: Amounts, phase: i64, register: Register) -> None:
        # Fields lie in memory in this order, so those that every heartbeat reads come first.
        self.offer: i64 = ATTENTION  # the size bits for which its next heartbeat could matter
        self.group = NodeGroup()
        self.due: Container | None = None  # the oldest container that its next heartbeat reports
        self.free = clone(capacity)
        self.capacity = capacity
        self.number = number
        self.phase = phase
        self.speed = 1.0
        self.visit_bits: i64 = 0
        self.newest: i64 = END  # of its containers, in the register
        self.container_count: i64 = 0
        self.claims = vec[Claim]()
        # What it has lost in `capacity` but still counts for in the cluster's, as containers use it.
        self.retiring: Amounts | None = None

        self.reserved_for: App | None = None
        self.reservation_is_sound = False  # it is valid until someone stirs the node
        self.reserved_request: Request | None = None
        self.reserved_size: Size | None = None
        self.reservation_slot: i64 = -1  # in the app's list
        self.announced_holder: i64 = -1  # the number of the app that held it after its last heartbeat

        self.name = name
        self.rack = rack
        self.node_class: str | None = None
        self.datacenter: str | None = None
        self.is_draining = False
        self._register = register

    def stir(self) -> None:
        """Makes sure that its next heartbeat is not skipped, and looks at its reservation again."""
        self.reservation_is_sound = False
        self.wake()

    def wake(self) -> None:
        self.offer |= ATTENTION
        self.group.offer |= ATTENTION

    def rest(self) -> None:
        self.offer &= ~ATTENTION

    def running(self) -> list[Container]:
        """Its containers, oldest first."""
        return self._register.listed(self.newest)


@final
class Container:
    """The object is used again once its task has finished."""

    def __init__(self, app: App, node: Node, request: Request, size: Size) -> None:
        self.is_alive = False
        self.is_master = False
        self.is_warned = False
        self.seat: i32 = END  # in the register
        self.next: Container | None = None  # in whichever chain it waits: just granted, due, or spare
        self.serial: i64 = 0
        self.node = node
        self.app = app
        self.request = request
        self.size = size
        self.since: i64 = 0

        # Kept for the simulation.
        self.number: i64 = 0
        self.task: i64 = 0
        self.end: i64 = UNLIMITED

    def begin(self, serial: i64, app: App, node: Node, request: Request, size: Size, now: i64) -> None:
        self.is_alive = True
        self.serial = serial
        self.node = node
        self.app = app
        self.request = request
        self.size = size
        self.since = now
        self.end = UNLIMITED


def grant_order(container: Container) -> int:
    return container.serial
