"""A plan steering a running job: each task asks for its planned node, in planned order. The queues still grant."""

from functools import partial
from typing import Final, final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.model.planning import Planner
from yarnsim.scheduler.amounts import fits
from yarnsim.scheduler.asks import Refusal, check_size
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.planning.donors import Balance
from yarnsim.simulation.planning.forecast import lasting_room
from yarnsim.simulation.planning.heft import Booking, Heft
from yarnsim.simulation.planning.lines import Line, Turn
from yarnsim.simulation.planning.record import UNKNOWN, PlanRecord
from yarnsim.simulation.planning.workflow import Workflow
from yarnsim.simulation.stages import StageRun
from yarnsim.simulation.tasks.guide import Guide
from yarnsim.simulation.tasks.task import RUNNING, WAITING, Task

_LOOK_EVERY: Final = 10_000
_LOOK_EVERY_TO_REBALANCE: Final = 1000
_LOOK_PER_TASK: Final = 10  # a look takes in every waiting task, so with many of them it comes less often
# A plan takes in the whole job. So that many failures do not cost quadratic time, after so many plans a retry causes
# another only once such a part of the job's tasks has run since the last.
_FREE_PLANS: Final = 10
_PARTS_BETWEEN_PLANS: Final = 20


@final
class Steering(Guide):
    def __init__(self, workflow: Workflow, planner: Planner) -> None:
        super().__init__(workflow.master)
        self._workflow = workflow
        self._planner = planner
        self._rebalances: bool = planner.rebalance
        self._look_every: i64 = _LOOK_EVERY_TO_REBALANCE if planner.rebalance else _LOOK_EVERY
        self._record = PlanRecord(0, [])
        self._begun: i64 = 0
        self._lines: dict[Node, Line] = {}
        self._turns: dict[Task, Turn] = {}
        self._stirred: dict[Line, None] = {}  # those that may have a task to call
        self._running: i64 = 0
        self._ready: i64 = 0  # turns that are ready and not over
        self._lateness: i64 = 0
        self._runs_to_wait: i64 = 0
        self._will_call = False
        self._will_replan = False
        self._will_look = False

    def begin(self) -> None:
        master = self.master
        self._begun = master.scheduler.now
        if master.job.plan is None:
            master.job.plan = PlanRecord(self._begun, [stage.count for stage in master.stages])
        self._record = master.job.plan
        for stage in master.stages:
            self._refuse_if_too_large(stage)
        self._plan("its master has started")

    def holds(self, task: Task) -> bool:
        node, turn = task.planned, self._turns.get(task)
        if node is not None and task.pin is None and not self.master.may_run_on(task, node):
            if node.name in task.failed_on and (self._record.plans < _FREE_PLANS or self._runs_to_wait <= 0):
                self._replan_soon(f"a task failed on {node.name}")
            if not self._will_replan:  # it leaves the plan, and takes any node that it may
                self._end_turn(task)
            return self._will_replan
        if turn is None or turn.is_called or turn.is_over:
            return False
        if not turn.is_ready:
            turn.is_ready = True
            self._ready += 1
        self._stir(turn.line)
        return True

    def task_started(self, task: Task) -> None:
        now, turn = self.master.scheduler.now, self._turns.get(task)
        assert task.node is not None
        self._record.actual[task.stage.position][task.index].set(task.node.name, now, UNKNOWN)
        self._running += 1
        if turn is not None and not turn.is_over:
            self._lateness = now - turn.start
            self._end_turn(task)

    def task_stopped(self, task: Task) -> None:
        self._record.actual[task.stage.position][task.index].end = self.master.scheduler.now
        self._running -= 1
        self._runs_to_wait -= 1
        self._call_soon()

    def task_ended(self, task: Task) -> None:
        self._end_turn(task)

    def nodes_changed(self) -> None:
        self._replan_soon("the nodes have changed")

    def stop(self, restarts: bool) -> None:
        for spans in self._record.actual:
            for span in spans:
                if span.start != UNKNOWN and span.end == UNKNOWN:
                    span.end = self.master.scheduler.now
        self._drop_lines()

    def _drop_lines(self) -> None:
        """Lines and turns refer to each other, and no garbage is collected during a run."""
        for line in self._lines.values():
            line.called.clear()
            line.coming.clear()
        self._turns.clear()

    # Planning

    def _refuse_if_too_large(self, stage: StageRun) -> None:
        """The scheduler would fail the app when it asks, which may be hours of work from now."""
        master = self.master
        try:
            if stage.count > 0:
                check_size(master.scheduler, stage.amounts, master.app.leaf)
        except Refusal as refusal:
            if not master.hosting.is_blocked(stage):
                master.soon(partial(master.manager.fail, master.app, f"no node can run {stage.label()!r}: {refusal}"))

    def _plan(self, reason: str) -> None:
        master, record = self.master, self._record
        heft = Heft(self._workflow, self._planner, self._begun)
        heft.plan()
        self._drop_lines()
        self._lines = {each.node: Line(each.node, each.room) for each in heft.forecast.timelines}
        self._stirred.clear()
        self._ready = self._lateness = 0
        for booking in sorted(heft.bookings, key=_start):
            self._lines[booking.node].coming.append(self._new_turn(booking))
            span = record.planned[booking.task.stage.position][booking.task.index]
            if span.start == UNKNOWN:
                span.set(booking.node.name, booking.start, booking.end)
        record.plans += 1
        self._runs_to_wait = sum([stage.count for stage in master.stages]) // _PARTS_BETWEEN_PLANS
        if record.end == UNKNOWN and heft.is_whole:
            record.end = heft.end
        elif record.plans == 1:
            record.omission = self._omission(heft)
        master.note("planned", {"tasks": len(heft.bookings), "until": heft.end, "reason": reason})

    def _omission(self, heft: Heft) -> str:
        if not heft.unplaced:
            return "its stages wait for each other's datasets in a cycle"
        stage = heft.unplaced[0]
        size = self.master.size_of(stage)
        for each in heft.forecast.timelines:
            if fits(size, each.room) and self.master.hosting.permits(stage, each.node):
                return f"{stage.label()!r} would end after more than 100 years"
        return f"no node can run {stage.label()!r}"

    def _replan_soon(self, reason: str) -> None:
        """Once for all that happens in one instant."""
        if not self._will_replan:
            self._will_replan = True
            self.master.wake_at(self.master.scheduler.now, partial(self._replan, reason))

    def _replan(self, reason: str) -> None:
        self._will_replan = False
        self._plan(reason)
        for stage in self.master.stages:
            for task in self.master.tasks_of(stage):
                if task.state < RUNNING and task not in self._turns:
                    task.planned = None
                self.master.offer(task)

    # Turns

    def _new_turn(self, booking: Booking) -> Turn:
        task = booking.task
        if task.planned is not booking.node:
            task.planned = booking.node
            self._workflow.planned_since[task] = self.master.scheduler.now
        task.priority = 0  # the plan's order takes its place
        turn = self._turns[task] = Turn(task, self._lines[booking.node], self.master.size_of(task.stage), booking.start)
        return turn

    def _end_turn(self, task: Task) -> None:
        turn = self._turns.get(task)
        if turn is not None and not turn.is_over:
            if turn.is_ready:
                self._ready -= 1
            turn.line.end(turn)
            self._stir(turn.line)

    def _stir(self, line: Line) -> None:
        self._stirred[line] = None
        self._call_soon()

    def _call_soon(self) -> None:
        if not self._will_call:
            self._will_call = True
            self.master.soon(self._call_due)

    def _call_due(self) -> None:
        self._will_call = False
        stirred, self._stirred = self._stirred, {}
        for line in stirred:
            turn = line.next_due()
            while turn is not None:
                self._call(turn)
                turn = line.next_due()
        if self._is_stalled():
            for line in self._lines.values():
                for turn in [each for each in line.ready() if not each.is_called]:
                    self._call(turn)
        self._look_later(self._look_every)

    def _call(self, turn: Turn) -> None:
        turn.line.call(turn)
        self.master.offer(turn.task)

    def _is_stalled(self) -> bool:
        """The lines wait for what no plan can foresee, such as a dataset, which a task further back may lead to."""
        if self._running > 0 or self._ready == 0 or self._will_replan:
            return False
        for line in self._lines.values():
            for turn in line.called:
                if turn.task.state == WAITING:
                    return False
        return True

    # Looking at the nodes, which other apps fill and free without a word to this one

    def _look_later(self, pause: i64) -> None:
        if self._ready > 0 and not self._will_look:
            self._will_look = True
            now = self.master.scheduler.now
            self.master.wake_at(now + max(pause, self._ready * _LOOK_PER_TASK), partial(self._look, now))

    def _look(self, last_look: i64) -> None:
        """While nothing happens the pauses double. Once nothing can, the looks cease, so that a stuck run ends."""
        self._will_look = False
        for line in self._lines.values():
            if line.called and not fits(line.called[0].size, lasting_room(line.node)):
                self._replan_soon(f"the room on {line.node.name} is taken")
        if self._rebalances and not self._will_replan:
            balance = Balance(self._workflow, self._planner.move_penalty, self._lateness)
            for booking in sorted(balance.moves(self._lines), key=_start, reverse=True):
                self._move(booking)
        last_event = self.master.journal.last_event
        if last_event > last_look or self._awaits_a_container():
            self._look_later(max(self.master.scheduler.now - last_event, self._look_every))

    def _awaits_a_container(self) -> bool:
        for line in self._lines.values():
            if line.called and any(container.end < UNLIMITED for container in line.node.running()):
                return True
        return False

    def _move(self, booking: Booking) -> None:
        task = booking.task
        nodes = {"from": self._turns[task].line.node.name, "to": booking.node.name}
        self._end_turn(task)
        self._lines[booking.node].coming.appendleft(self._new_turn(booking))
        self._record.moves += 1
        self.master.note("task_moved", task.describe() | nodes)
        self.master.offer(task)


def _start(booking: Booking) -> int:
    return booking.start
