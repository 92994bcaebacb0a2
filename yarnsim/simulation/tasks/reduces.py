"""When MapReduce asks for its reduces, and gives them up again for its maps, as Hadoop's RMContainerAllocator does.

Hadoop looks at every heartbeat of the master. This looks when one of the job's tasks starts or stops, when the nodes
change, and when maps have waited too long.
"""

import math
from typing import Final, final

from mypy_extensions import i64

from yarnsim.model.frameworks import MapReduce
from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import MEMORY, VCORES, Amounts, add, clone, filled
from yarnsim.scheduler.arithmetic import f32
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.job import NEVER
from yarnsim.simulation.tasks.guide import Guide
from yarnsim.simulation.tasks.master import TaskMaster
from yarnsim.simulation.tasks.task import Task

_PAUSE: Final = 1000  # after giving reduces up, before giving up more


@final
class Reduces(Guide):
    def __init__(self, master: TaskMaster, settings: MapReduce) -> None:
        super().__init__(master)
        self._settings = settings
        self._maps, self._reduces = master.stages[0], master.stages[1]
        self._slow_start: i64 = math.ceil(f32(f32(settings.slow_start) * f32(float(self._maps.count))))
        self._running_maps: i64 = 0
        self._waiting_maps: dict[Task, int] = {}  # since when, the longest first
        self._unasked: dict[Task, None] = {}  # the next to be asked for last
        self._asked: dict[Task, None] = {}
        self._running: dict[Task, None] = {}
        self._has_started = False
        self._paused_until: i64 = 0
        self._alarm: i64 = NEVER

    def begin(self) -> None:
        self.master.soon(self._review)

    def holds(self, task: Task) -> bool:
        if task.stage is self._maps:
            task.priority = MapReduce.failed_map_priority if task.failures > 0 else MapReduce.map_priority
            self._waiting_maps.setdefault(task, self.master.scheduler.now)
            return False
        task.priority = MapReduce.reduce_priority
        if self._maps.unfinished == 0 or task in self._asked:
            return False
        self._unasked[task] = None
        return True

    def run_time(self, task: Task, node: Node, time: i64) -> i64:
        if task.stage is self._maps:
            return time
        shuffled: i64 = min(round(float(time) * self._settings.shuffle), self.master.scheduler.now - task.granted)
        return time - shuffled

    def task_started(self, task: Task) -> None:
        if task.stage is self._maps:
            self._running_maps += 1
            self._waiting_maps.pop(task, None)
            if self._waiting_maps:
                return
        else:
            self._asked.pop(task, None)
            self._running[task] = None
        if self._maps.unfinished > 0:
            self.master.soon(self._review)

    def task_stopped(self, task: Task) -> None:
        if task.stage is self._maps:
            self._running_maps -= 1
        else:
            del self._running[task]
        self.master.soon(self._review)

    def task_ended(self, task: Task) -> None:
        self._waiting_maps.pop(task, None)

    def nodes_changed(self) -> None:
        self.master.soon(self._review)

    def _review(self) -> None:
        maps = self._maps
        if maps.unfinished == 0 or self._reduces.unfinished == 0 or maps.count - maps.unfinished < self._slow_start:
            return
        if not self._has_started:
            self._has_started = True
            self.master.open_early(self._reduces)
            self._unasked = dict.fromkeys(reversed(list(self._unasked)))
        if self._running_maps > 0 or not self._waiting_maps:
            self._ramp()
            return
        now = self.master.scheduler.now
        deadline: i64 = next(iter(self._waiting_maps.values())) + self._settings.preemption_delay
        room = self._headroom()
        add(room, self.master.size_of(self._reduces), -len(self._asked))
        if now >= deadline or _fitting(room, self.master.size_of(maps)) <= 0:
            self._make_room()
            deadline = self._paused_until
        else:
            self._ramp()
        if (self._asked or self._running) and not now < self._alarm <= deadline:
            self._alarm = deadline
            self.master.wake_at(deadline, self._review)

    def _ramp(self) -> None:
        """Reduces get as large a part of the job's resources as the maps have done, and what the maps cannot use."""
        if not self._waiting_maps:
            self._ask_for(len(self._unasked))
            return
        maps, limit = self._maps, self._limit()
        map_size, reduce_size = self.master.size_of(maps), self.master.size_of(self._reduces)
        done = float(maps.count - maps.unfinished) / float(maps.count)
        for_reduces = _part_of(limit, min(done, self._settings.ramp_up_limit))
        add(limit, for_reduces, -1)
        if _fitting(limit, map_size) >= maps.unfinished:
            add(for_reduces, limit, 1)
            add(for_reduces, map_size, -maps.unfinished)
        add(for_reduces, reduce_size, -len(self._asked) - len(self._running))
        more = _fitting(for_reduces, reduce_size)
        self._ask_for(more)
        self._unask(-more)

    def _make_room(self) -> None:
        """No map runs, and reduces may be why. The newest have made the least progress, and go first."""
        master = self.master
        self._unask(len(self._asked))
        if master.scheduler.now < self._paused_until:
            return
        self._paused_until = master.scheduler.now + _PAUSE
        map_size, reduce_size = master.size_of(self._maps), master.size_of(self._reduces)
        all_maps = filled(len(map_size), 0)
        add(all_maps, map_size, len(self._waiting_maps))
        usual = _covering(_part_of(self._limit(), self._settings.preemption_limit), reduce_size)
        count = min(max(_covering(map_size, reduce_size), usual), _covering(all_maps, reduce_size))
        for task in list(reversed(self._running))[: max(count, 1)]:
            master.interrupt(task)

    def _ask_for(self, count: i64) -> None:
        for _ in range(min(count, len(self._unasked))):
            task = self._unasked.popitem()[0]
            self._asked[task] = None
            self.master.offer(task)

    def _unask(self, count: i64) -> None:
        for _ in range(min(count, len(self._asked))):
            self.master.offer(self._asked.popitem()[0])

    def _headroom(self) -> Amounts:
        """Hadoop's `getHeadroom`: what is left of the queue's fair share and maximum, and of the cluster."""
        scheduler, leaf = self.master.scheduler, self.master.app.leaf
        room = filled(len(leaf.usage), 0)
        for kind in range(VCORES + 1):
            used = leaf.usage[kind]
            room[kind] = min(scheduler.capacity[kind] - scheduler.root.usage[kind], leaf.max_share[kind] - used)
            if kind == MEMORY or leaf.lineup.policy.uses_all_types:
                room[kind] = min(room[kind], max(leaf.fair_share[kind] - used, 0))
        return room

    def _limit(self) -> Amounts:
        limit = self._headroom()
        add(limit, self.master.size_of(self._maps), self._running_maps)
        add(limit, self.master.size_of(self._reduces), len(self._running))
        return limit


def _part_of(amounts: Amounts, part: float) -> Amounts:
    result = clone(amounts)
    for kind in range(len(result)):
        result[kind] = int(float(amounts[kind]) * part)
    return result


def _fitting(space: Amounts, size: Amounts) -> i64:
    """How many containers fit by memory and vcores, or if negative, how many too many there are."""
    count: i64 = UNLIMITED
    for kind in range(VCORES + 1):
        if size[kind] > 0:
            count = min(count, int(float(space[kind]) / float(size[kind])))
    return count


def _covering(space: Amounts, size: Amounts) -> i64:
    """How many containers it takes to make up the space."""
    count: i64 = 0
    for kind in range(VCORES + 1):
        if size[kind] > 0:
            count = max(count, (space[kind] + size[kind] - 1) // size[kind])
    return count
