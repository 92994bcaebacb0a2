"""What was planned for a job and what happened, task by task. It outlives the job's attempts."""

from typing import Final, final

from mypy_extensions import i64

UNKNOWN: Final = -1


@final
class Span:
    def __init__(self) -> None:
        self.node = ""
        self.start: i64 = UNKNOWN
        self.end: i64 = UNKNOWN

    def set(self, node: str, start: i64, end: i64) -> None:
        self.node, self.start, self.end = node, start, end


@final
class PlanRecord:
    def __init__(self, made: i64, counts: list[int]) -> None:
        self.made = made
        # By stage and task.
        self.planned = [[Span() for _ in range(count)] for count in counts]  # as first planned
        self.actual = [[Span() for _ in range(count)] for count in counts]  # the last run
        self.end: i64 = UNKNOWN  # of the first plan that left no task out
        self.omission = ""  # why the first plan left tasks out
        self.plans: i64 = 0
        self.moves: i64 = 0
