"""A leaf's scheduling window: the next so many containers that its apps ask for, packed by one of four policies.

An update opens a window once the last is spent. The queue tree still decides whose turn it is, and all limits hold.
"""

from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.model.states import Event
from yarnsim.model.window import WindowSpec
from yarnsim.scheduler.amounts import Amounts, add, clone, fits, kinds
from yarnsim.scheduler.choice import consider
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.gates import admits, am_share, queue_max
from yarnsim.scheduler.locality import size_at
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.requests import NOWHERE, Request
from yarnsim.scheduler.state import Scheduler
from yarnsim.scheduler.switching import FIRST_FIT, MAX_GREEDYMINS, MAX_MIN, light_to_heavy, next_policy


@final
class Group:
    """The instances of one request that are in the window."""

    def __init__(self, app: App, request: Request, watts: float, left: i64) -> None:
        self.app = app
        self.request = request
        self.watts = watts
        self.left = left
        self.near: i64 = NOWHERE  # to the node for which it was last chosen


@final
class Window:
    def __init__(self, scheduler: Scheduler, leaf: Queue, spec: WindowSpec) -> None:
        self.spec = spec
        self.opened: dict[str, int] = {}  # how many windows each policy has had
        self._scheduler = scheduler
        self._leaf = leaf
        self._policy: str | None = None
        self._in_order: list[Group] = []
        self._lightest_first: list[Group] = []
        self._heaviest_first: list[Group] = []
        self._heartbeat: i64 = -1  # that of the last launch
        self._launched: i64 = 0  # in that heartbeat

    def renew(self) -> Event | None:
        """Opens the next window if nothing in this one can start any more. Returns what to tell of it."""
        if any(self._is_open(group) for group in self._in_order):
            return None
        groups = self._in_order = self._next_groups()
        self._lightest_first = sorted(groups, key=_watts)
        self._heaviest_first = sorted(groups, key=_watts, reverse=True)
        if not groups:
            return None
        ratio = light_to_heavy([(group.watts, group.left) for group in groups])
        policy = self._policy = next_policy(self.spec, self._policy, ratio)
        self.opened[policy] = self.opened.get(policy, 0) + 1
        self._scheduler.changes += 1
        size = sum([group.left for group in groups])
        return {"queue": self._leaf.name, "size": size, "groups": len(groups), "ratio": ratio, "policy": policy}

    def choose(self, node: Node, in_earnest: bool) -> Group | None:
        """The group whose instance the policy would launch next on the node."""
        scheduler = self._scheduler
        launched = self._launched if self._heartbeat == scheduler.heartbeats else i64(0)
        if self._policy == FIRST_FIT:
            groups = self._in_order if launched == 0 else []
        elif (self._policy == MAX_MIN and launched % 2 == 0) or (self._policy == MAX_GREEDYMINS and launched == 0):
            groups = self._heaviest_first
        else:
            groups = self._lightest_first
        for group in groups:
            app, request = group.app, group.request
            if self._is_open(group) and app.competes() and admits(scheduler, app, request, node):
                group.near = consider(scheduler, app, request, node, in_earnest)
                if group.near != NOWHERE and fits(size_at(request, node, group.near).amounts, node.free):
                    return group
        return None

    def launched(self, group: Group) -> None:
        group.left -= 1
        self._launched = self._launched + 1 if self._heartbeat == self._scheduler.heartbeats else i64(1)
        self._heartbeat = self._scheduler.heartbeats

    def _is_open(self, group: Group) -> bool:
        app = group.app
        if group.left <= 0 or app.leaf is not self._leaf or app.position < 0:
            return False
        return group.request.count > 0 and self._can_start(app, group.request)

    def _can_start(self, app: App, request: Request) -> bool:
        """What cannot is set aside, or it would stall everything behind it."""
        scheduler = self._scheduler
        if am_share(scheduler, app) is not None or queue_max(scheduler, self._leaf, request.size) is not None:
            return False
        for node in scheduler.nodes.values():
            if _fits_beside_masters(request.size_on(node).amounts, node) and admits(scheduler, app, request, node):
                return True
        return False

    def _next_groups(self) -> list[Group]:
        size = self.spec.size
        room: i64 = size if isinstance(size, int) else UNLIMITED
        space = None if isinstance(size, int) else self._free_space()
        groups: list[Group] = []
        for app in self._leaf.lineup.ordered():
            assert isinstance(app, App)
            for request in app.requests:
                if not self._can_start(app, request):
                    continue
                count = min(request.count, room if space is None else _instances_in(space, request.size.amounts))
                if count > 0:
                    groups.append(Group(app, request, self._watts_of(request), count))
                if count < request.count:
                    return groups
                room -= count
                if space is not None:
                    add(space, request.size.amounts, -count)
        return groups

    def _free_space(self) -> Amounts:
        """The cluster's, as far as the maxima allow. It ignores node boundaries, so it is an upper bound."""
        space = clone(self._scheduler.capacity)
        add(space, self._scheduler.root.usage, -1)
        queue: Queue | None = self._leaf
        while queue is not None:
            for kind in range(kinds(space)):
                space[kind] = min(space[kind], queue.max_share[kind] - queue.usage[kind])
            queue = queue.parent
        return space

    def _watts_of(self, request: Request) -> float:
        return float(request.size.named.get("watts", 0)) if request.watts is None else request.watts


def _fits_beside_masters(size: Amounts, node: Node) -> bool:
    """A master stays until its app has ended, and that app may be waiting behind the window."""
    if fits(size, node.free):
        return True
    space = clone(node.capacity)
    for container in node.running():
        if container.is_master:
            add(space, container.size.amounts, -1)
    return fits(size, space)


def _instances_in(space: Amounts, size: Amounts) -> i64:
    count: i64 = UNLIMITED
    for kind in range(kinds(size)):
        if size[kind] > 0:
            count = min(count, max(space[kind], 0) // size[kind])
    return count


def _watts(group: Group) -> float:
    return group.watts
