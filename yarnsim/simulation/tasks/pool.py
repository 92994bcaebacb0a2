"""Waiting tasks that are alike in size, priority and where they may run, and so share one request."""

from collections import deque
from typing import final

from mypy_extensions import i64

from yarnsim.scheduler.amounts import fits
from yarnsim.scheduler.entities import Node
from yarnsim.scheduler.requests import NodeFilter, Request
from yarnsim.scheduler.state import Scheduler
from yarnsim.simulation.stages import StageRun
from yarnsim.simulation.tasks.guide import Preference
from yarnsim.simulation.tasks.hosting import Hosting
from yarnsim.simulation.tasks.task import Task

# The stage, the priority, the one node that will do, and the nodes where the tasks have failed.
PoolKey = tuple[StageRun, int, Node | None, tuple[str, ...]]


@final
class Pool(NodeFilter):
    def __init__(self, scheduler: Scheduler, hosting: Hosting, key: PoolKey, lane: i64) -> None:
        self.key = key
        self.stage = key[0]
        self.only = key[2]
        self.lane = lane
        self.request: Request | None = None
        self.count: i64 = 0
        self.wanted: dict[str, int] = {}  # how many of its tasks name each node and rack
        self.is_blocked = False
        self._scheduler = scheduler
        self._hosting = hosting
        self._is_choosy = len(key[3]) > 0 or hosting.restricts(self.stage)
        self._names_places = self.only is None and not key[3]
        # Tasks that have left stay in these lines until they come up.
        self._line: deque[Task] = deque()
        self._near: dict[str, deque[Task]] = {}
        self._avoided: tuple[str, ...] = ()
        self._preference: Preference | None = None
        self._preferred: list[Node] = []  # less those that could not host the tasks
        self._roomy: i64 = 0  # where among them room was last found

    # Nodes

    def review(self) -> None:
        """Works out what follows from the nodes that there are."""
        hosting, stage = self._hosting, self.stage
        if self.only is not None:
            return
        self.is_blocked = hosting.is_blocked(stage)
        avoided = self._avoided = hosting.avoided(stage, self.key[3])
        preference = hosting.preference(stage)
        nodes = [] if preference is None else preference.places.nodes
        self._preferred = [node for node in nodes if node.name not in avoided and hosting.can_host(stage, node)]
        self._preference = preference if self._preferred else None

    def accepts(self, node: Node) -> bool:
        if self.only is not None:
            return node is self.only
        if node.is_draining:
            return False
        if self._is_choosy and (node.name in self._avoided or not self._hosting.permits(self.stage, node)):
            return False
        preference = self._preference
        if preference is None or node in preference.places.members:
            return True
        return self._scheduler.now >= preference.until and not self._preferred_has_room()

    def _preferred_has_room(self) -> bool:
        size, count = self._hosting.size_of(self.stage), len(self._preferred)
        for step in range(count):
            position = (self._roomy + step) % count
            node = self._preferred[position]
            if fits(size, node.free) and (node.reserved_for is None or node.reserved_request is self.request):
                self._roomy = position
                return True
        return False

    # Tasks

    def tasks(self) -> list[Task]:
        return list(dict.fromkeys([task for task in self._line if task.lane == self.lane]))

    def add(self, task: Task) -> None:
        task.lane = self.lane
        self.count += 1
        self._line.append(task)
        if self._names_places:
            for place in task.places:
                self.wanted[place] = self.wanted.get(place, 0) + 1
                if place not in self._near:
                    self._near[place] = deque()
                self._near[place].append(task)

    def remove(self, task: Task) -> None:
        task.lane = 0
        self.count -= 1
        if self._names_places:
            for place in task.places:
                self.wanted[place] -= 1
                if self.wanted[place] == 0:
                    del self.wanted[place], self._near[place]

    def take(self, node: Node, request: Request) -> Task:
        """The task for a container on this node: one that names it, else its rack, else the longest waiting.

        The scheduler has counted the grant against the node and its rack. The task's other places are put right here.
        """
        line = self._near.get(node.name) or self._near.get(node.rack) or self._line
        task = line.popleft()
        while task.lane != self.lane:
            task = line.popleft()
        self.remove(task)
        if self._names_places and task.places:
            for place in (*task.places, node.name, node.rack):
                request.set_row(place, self.wanted.get(place, 0))
        return task
