"""Why capacity is idle at one instant.

The pending requests are laid, in thought, into the free space of the nodes: first those that no limit holds back,
then the others. Each takes the space that it would fill, and gives it its cause. Space that nobody wants has none.
"""

from typing import final

from mypy_extensions import i64

from yarnsim.model.explanations import Cause
from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import (
    Amounts,
    add,
    by_name,
    clone,
    equal,
    filled,
    first_short,
    fits,
    from_names,
    is_zero,
)
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.sizes import Size
from yarnsim.simulation.explaining.obstacles import held_by_limit
from yarnsim.simulation.explaining.survey import would_take
from yarnsim.simulation.simulation import Simulation

Key = tuple[Cause, str]


def idle_by_cause(simulation: Simulation) -> dict[Key, dict[str, int]]:
    laying = _Laying(simulation)
    names = simulation.resource_types
    return {key: by_name(names, amounts) for key, amounts in laying.lay_all().items() if not is_zero(amounts)}


def rounded_up(simulation: Simulation) -> list[tuple[dict[str, int], dict[str, int], int]]:
    """The running containers that are larger than was asked for: as asked, as granted, and how many."""
    names = simulation.resource_types
    found: list[tuple[dict[str, int], dict[str, int], int]] = []
    for job in simulation.apps.live.values():
        if job.master is None:
            continue
        app = job.master.app
        if app.master_size is not None and job.step.am is not None:
            asked = from_names(names, job.step.am)
            if not equal(asked, app.master_size.amounts):
                found.append((by_name(names, asked), app.master_size.named, 1))
        counts = {each: 0 for each in app.request_by_key.values() if not equal(each.asked, each.size.amounts)}
        if counts:
            for container in app.running():
                if container.request in counts and container.size is container.request.size and not container.is_master:
                    counts[container.request] += 1
            found += [(by_name(names, each.asked), each.size.named, count) for each, count in counts.items() if count]
    return found


@final
class _Laying:
    def __init__(self, simulation: Simulation) -> None:
        self._scheduler = simulation.scheduler
        self._types: i64 = len(simulation.resource_types)
        self._apps = [job.master.app for job in simulation.apps.live.values() if job.master is not None]
        self._nodes: list[Node] = []
        self._left: list[Amounts] = []  # of each of them
        self._first_with_room: dict[Size, int] = {}
        self._headroom: dict[Queue, Amounts] = {}
        self._unplaced = filled(self._types, 0)  # of what no limit holds back
        self._unplaced_size: Size | None = None
        self._idle: dict[Key, Amounts] = {}

    def lay_all(self) -> dict[Key, Amounts]:
        scheduler = self._scheduler
        nothing = filled(self._types, 0)
        held: list[tuple[Key, App, Request, int]] = []
        for node in scheduler.nodes.values():
            if not fits(nothing, node.free):  # it is shrinking, and holds more than it will have
                continue
            if node.reserved_for is not None:
                self._charge(("reserved", ""), node.free, 1)
            elif not is_zero(node.free):
                self._nodes.append(node)
                self._left.append(clone(node.free))
        for app in self._apps:
            for request in app.requests:
                limit = held_by_limit(scheduler, app, request)
                if limit is None:
                    allowed, bound = self._under_maximums(app.leaf, request.size, request.count)
                    self._note_unplaced(request.size, self._lay(None, app, request, allowed))
                    if bound is not None:
                        held.append((("queue_max", bound.name), app, request, request.count - allowed))
                else:
                    # Nobody knows yet how much an app will want once its master may start.
                    is_unknown = app.awaits_master and limit[0] != "queue_max"
                    held.append((limit, app, request, UNLIMITED if is_unknown else request.count))
        self._strand()
        for key, app, request, count in held:
            self._lay(key, app, request, count)
        return self._idle

    def _under_maximums(self, leaf: Queue, size: Size, count: i64) -> tuple[i64, Queue | None]:
        """How many of the containers the maximums leave room for, and the queue that allows no more."""
        bound: Queue | None = None
        rooms: list[Amounts] = []
        queue: Queue | None = leaf
        while queue is not None:
            if queue.has_max:
                if queue not in self._headroom:
                    self._headroom[queue] = clone(queue.headroom)
                rooms.append(self._headroom[queue])
                most = _how_many(size.amounts, rooms[-1], count)
                if most < count:
                    count, bound = most, queue
            queue = queue.parent
        for room in rooms:
            add(room, size.amounts, -count)
        return count, bound

    def _lay(self, key: Key | None, app: App, request: Request, count: i64) -> i64:
        """Returns how many containers find no room."""
        size = request.size.amounts
        if is_zero(size):
            return 0
        index = self._first_with_room.get(request.size, 0)
        while count > 0 and index < len(self._nodes):
            left = self._left[index]
            if fits(size, left):
                laid = _how_many(size, left, count)
                add(left, size, -laid)
                count -= laid
                if key is not None:
                    self._charge(key, size, laid)
                elif would_take(self._scheduler, app, request, self._nodes[index]):
                    self._charge(("turn", ""), size, laid)
                else:
                    self._charge(("locality", ""), size, laid)
            if count > 0:
                index += 1
        self._first_with_room[request.size] = index
        return count

    def _note_unplaced(self, size: Size, count: i64) -> None:
        if count > 0:
            add(self._unplaced, size.amounts, count)
            if self._unplaced_size is None or fits(size.amounts, self._unplaced_size.amounts):
                self._unplaced_size = size

    def _strand(self) -> None:
        """The pieces that are too small for what is left, as far as it would fill them if they were joined."""
        smallest = self._unplaced_size
        if smallest is None:
            return
        piece = filled(self._types, 0)
        for left in self._left:
            scarce = self._scheduler.resource_types[first_short(smallest.amounts, left)]
            for kind in range(self._types):
                piece[kind] = max(min(left[kind], self._unplaced[kind]), 0)
            self._charge(("no_room", scarce), piece, 1)
            add(self._unplaced, piece, -1)
            add(left, piece, -1)

    def _charge(self, key: Key, amounts: Amounts, times: i64) -> None:
        if key not in self._idle:
            self._idle[key] = filled(self._types, 0)
        add(self._idle[key], amounts, times)


def _how_many(size: Amounts, space: Amounts, most: i64) -> i64:
    for kind in range(len(size)):
        if size[kind] > 0:
            most = min(most, max(space[kind], 0) // size[kind])
    return most
