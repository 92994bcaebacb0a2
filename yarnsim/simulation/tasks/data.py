"""Tasks and their data: waiting for inputs, running near them or by label, paying for transfers, writing outputs."""

from functools import partial
from typing import final

from mypy_extensions import i64

from yarnsim.model.places import Affinity, Labels
from yarnsim.model.states import Blocked
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.job import NEVER
from yarnsim.simulation.places import Places
from yarnsim.simulation.stages import StageRun
from yarnsim.simulation.tasks.guide import Guide, Preference
from yarnsim.simulation.tasks.master import TaskMaster
from yarnsim.simulation.tasks.reading import Reading
from yarnsim.simulation.tasks.task import Task


@final
class _Needs:
    """What one stage wants of the nodes and the datasets."""

    def __init__(self, stage: StageRun) -> None:
        affinity = stage.spec.affinity or Affinity()
        self.is_required: bool = affinity.mode == "require"
        self.wait: i64 = affinity.wait
        self.labels: Labels | None = None
        if affinity.datacenter is not None and affinity.machine is not None:
            self.labels = Labels(datacenter=affinity.datacenter, machine=affinity.machine)
        self.places: Places | None = None
        self.are_places_known = False
        self.is_open = False
        self.missing: str | None = None  # an input that cannot be read now
        self.ready_since: i64 = NEVER
        self.lacks_output = False


@final
class Data(Guide):
    def __init__(self, master: TaskMaster) -> None:
        super().__init__(master)
        self._needs = [_Needs(stage) for stage in master.stages]
        self._open: dict[StageRun, None] = {}

    def restricts(self, stage: StageRun) -> bool:
        return self._needs[stage.position].is_required

    def permits(self, stage: StageRun, node: Node) -> bool:
        places = self._places(stage) if self.restricts(stage) else None
        return places is None or node in places.members

    def preference(self, stage: StageRun) -> Preference | None:
        needs = self._needs[stage.position]
        places = None if needs.is_required else self._places(stage)
        return None if places is None else Preference(places, needs.ready_since + needs.wait)

    def holds(self, task: Task) -> bool:
        needs = self._needs[task.stage.position]
        if not needs.is_open:
            needs.is_open = True
            self._open[task.stage] = None
            self._check_inputs(task.stage)
        return needs.missing is not None

    def run_time(self, task: Task, node: Node, time: i64) -> i64:
        master, labels = self.master, self._needs[task.stage.position].labels
        if labels is not None and node in master.store.matching(labels).members:
            master.ledger.affinity_met += 1
        elif labels is not None:
            master.ledger.affinity_missed += 1
        if task.block is None and not task.stage.spec.inputs:
            return time
        reading = Reading(master.store, task, node)
        reading.record(master, task)
        return time + reading.time

    def task_ended(self, task: Task) -> None:
        """A task whose failure is ignored writes nothing, but its output counts as complete."""
        stage, store, needs = task.stage, self.master.store, self._needs[task.stage.position]
        needs.lacks_output = needs.lacks_output or task.outcome in ("failed", "cancelled")
        for output in stage.spec.outputs:
            if store.dataset(output.name).is_complete:  # by an earlier attempt
                continue
            if task.outcome == "succeeded" and task.node is not None:
                index, count = int(task.index), int(stage.count)
                store.write(output, output.size * (index + 1) // count - output.size * index // count, task.node)
            if stage.unfinished == 0 and not needs.lacks_output:
                store.complete(output.name)
        if stage.unfinished == 0:
            self._open.pop(stage, None)

    def nodes_changed(self) -> None:
        for needs in self._needs:
            needs.are_places_known = False
        for stage in list(self._open):
            self._look_again(stage)

    def stop(self, restarts: bool) -> None:
        for stage in self.master.stages:
            for output in stage.spec.outputs:
                if not self.master.store.dataset(output.name).is_complete:
                    self.master.store.discard(output.name)

    def obstacle(self) -> Blocked | None:
        for stage in self._open:
            missing = self._needs[stage.position].missing
            if missing is not None:
                return Blocked(rule="data", owner=missing)
        return None

    def _places(self, stage: StageRun) -> Places | None:
        """The nodes with its labels. Without labels, those that hold the most of its inputs."""
        needs, store = self._needs[stage.position], self.master.store
        if needs.labels is not None:
            return store.matching(needs.labels)
        if needs.ready_since == NEVER or not stage.spec.inputs:
            return None
        if not needs.are_places_known:
            held: dict[Node, int] = {}
            for name in stage.spec.inputs:
                for piece in store.dataset(name).pieces:
                    for node in store.live(piece.holders):
                        held[node] = held.get(node, 0) + piece.size
            most = max(held.values(), default=0)
            needs.places = Places([node for node, size in held.items() if size == most]) if held else None
            needs.are_places_known = True
        return needs.places

    def _look_again(self, stage: StageRun) -> None:
        was_ready = self._needs[stage.position].missing is None
        if stage.unfinished > 0 and self._check_inputs(stage) != was_ready:
            for task in self.master.tasks_of(stage):
                self.master.offer(task)

    def _check_inputs(self, stage: StageRun) -> bool:
        master, needs = self.master, self._needs[stage.position]
        store, before = master.store, needs.missing
        unreadable = [name for name in stage.spec.inputs if not store.is_readable(store.dataset(name))]
        missing = needs.missing = unreadable[0] if unreadable else None
        if missing is None:
            self._note_ready(needs)
            if before is not None:
                master.note("unblocked", {"stage": stage.label()})
        elif missing != before:
            master.note("blocked", {"stage": stage.label(), "reason": f"it waits for the dataset {missing}"})
            store.dataset(missing).waiters.append(partial(self._input_stored, stage))
        return missing is None

    def _note_ready(self, needs: _Needs) -> None:
        if needs.ready_since == NEVER:
            needs.ready_since = self.master.scheduler.now
            if needs.wait > 0:
                self.master.wake_at(needs.ready_since + needs.wait, _let_heartbeats_look)

    def _input_stored(self, stage: StageRun) -> None:
        self.master.wake_at(self.master.scheduler.now, partial(self._look_again, stage))


def _let_heartbeats_look() -> None:
    """The wake-up itself is what matters: without one, the heartbeats after a wait has run out would be skipped."""
