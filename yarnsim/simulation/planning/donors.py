"""COMPSs's load balancing: tasks that wait for the most loaded nodes move to idle ones, if they would end sooner."""

from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import fits
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.planning.forecast import Forecast
from yarnsim.simulation.planning.heft import Booking
from yarnsim.simulation.planning.lines import Line
from yarnsim.simulation.planning.timeline import Timeline
from yarnsim.simulation.planning.workflow import Workflow
from yarnsim.simulation.tasks.task import Task


@final
class Balance:
    """One pass. `lateness` is how far the run lags behind its plan."""

    def __init__(self, workflow: Workflow, penalty: i64, lateness: i64) -> None:
        self._workflow = workflow
        self._forecast = Forecast(workflow)
        self._now = workflow.master.scheduler.now
        self._penalty = penalty
        self._lateness = lateness
        self._idle: dict[Timeline, int] = {}  # until their next planned task

    def moves(self, lines: dict[Node, Line]) -> list[Booking]:
        """The task that would end last is offered first."""
        loaded: list[Timeline] = []
        for timeline in self._forecast.timelines:
            line = lines[timeline.node]
            turn = line.next_turn()
            if line.called or (turn is not None and turn.is_ready):
                loaded.append(timeline)
                continue
            self._idle[timeline] = UNLIMITED if turn is None else turn.start + self._lateness
        if not self._idle:
            return []
        waiting = [self._project(turn.task, each) for each in loaded for turn in lines[each.node].ready()]
        offers = [self._better(booking) for booking in sorted(waiting, key=_end, reverse=True)]
        return [booking for booking in offers if booking is not None]

    def _project(self, task: Task, timeline: Timeline) -> Booking:
        booking = self._earliest(task, timeline)
        if booking.end < UNLIMITED:
            timeline.book(self._forecast.size_of(task.stage), booking.start, booking.end)
        return booking

    def _better(self, present: Booking) -> Booking | None:
        task, end = present.task, present.end - self._penalty
        best: Timeline | None = None
        for timeline, idle_until in self._idle.items():
            if self._workflow.master.may_run_on(task, timeline.node):
                there = self._earliest(task, timeline).end
                if there < end and there <= idle_until and self._forecast.may_retry_on(task, timeline.node):
                    best, end = timeline, there
        return None if best is None else self._project(task, best)

    def _earliest(self, task: Task, timeline: Timeline) -> Booking:
        node, size = timeline.node, self._forecast.size_of(task.stage)
        if not fits(size, timeline.room):
            return Booking(task, node, UNLIMITED, UNLIMITED)
        duration = self._forecast.duration(task, node)
        ready = max(self._workflow.data_arrival(task, node, self._now), self._now)
        start = timeline.earliest(size, ready, duration, UNLIMITED)
        return Booking(task, node, start, start + duration)


def _end(booking: Booking) -> int:
    return booking.end
