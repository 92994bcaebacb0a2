"""The tasks that are planned for one node, in the order in which they are to start."""

from collections import deque
from typing import final

from mypy_extensions import i64

from yarnsim.scheduler.amounts import Amounts, add, clone, fits
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.tasks.task import Task


@final
class Turn:
    """A task's place in a line."""

    def __init__(self, task: Task, line: Line, size: Amounts, start: i64) -> None:
        self.task = task
        self.line = line
        self.size = size
        self.start = start  # as planned
        self.is_ready = False  # only the plan holds the task back
        self.is_called = False  # it may be asked for
        self.is_over = False  # it has started, ended or gone to another line


@final
class Line:
    """A task is called once it is ready and all before it are called. The scheduler tries them in that order."""

    def __init__(self, node: Node, room: Amounts) -> None:
        self.node = node
        self.called: list[Turn] = []
        self.coming: deque[Turn] = deque()  # turns that are over stay here until they come up
        self._room = clone(room)  # less what is called: asking for more than a nodeful would only slow the scheduler

    def next_turn(self) -> Turn | None:
        coming = self.coming
        while coming and (coming[0].is_over or coming[0].is_called):
            coming.popleft()
        return coming[0] if coming else None

    def next_due(self) -> Turn | None:
        turn = self.next_turn()
        if turn is None or not turn.is_ready or (self.called and not fits(turn.size, self._room)):
            return None
        return turn

    def call(self, turn: Turn) -> None:
        turn.is_called = True
        self.called.append(turn)
        add(self._room, turn.size, -1)

    def end(self, turn: Turn) -> None:
        if turn.is_called and not turn.is_over:
            self.called.remove(turn)
            add(self._room, turn.size, 1)
        turn.is_over = True

    def ready(self) -> list[Turn]:
        """Those that wait for nothing but the node, in order."""
        return self.called + [turn for turn in self.coming if turn.is_ready and not (turn.is_over or turn.is_called)]
