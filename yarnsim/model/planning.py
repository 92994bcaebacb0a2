"""How a job's tasks are assigned to nodes ahead of time."""

from typing import Final, Literal

from yarnsim.model.values import Milliseconds, Record


class Planner(Record, frozen=True, kw_only=True):
    """By default HEFT as published."""

    rank: Literal["upward", "downward"] = "upward"
    insertion: bool = True  # whether a task may go into a gap between tasks that are already planned
    rebalance: bool = False  # whether waiting tasks move from the most loaded node to idle ones
    move_penalty: Milliseconds = 2500  # a move must gain more than this


PlannerChoice = Literal["heft", "pegasus"] | Planner

_NAMED: Final = {"heft": Planner(), "pegasus": Planner(rank="downward", insertion=False)}


def planner_of(choice: PlannerChoice) -> Planner:
    return _NAMED[choice] if isinstance(choice, str) else choice
