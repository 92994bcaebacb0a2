"""How a feature takes part in running a job. A job has any number of guides, and each hook is optional."""

from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from yarnsim.model.states import Blocked
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.places import Places
from yarnsim.simulation.stages import StageRun
from yarnsim.simulation.tasks.task import Task

if TYPE_CHECKING:
    from yarnsim.simulation.tasks.master import TaskMaster


@final
class Preference:
    """Other nodes than these will do only from the time `until` on, and only while none of these has room."""

    def __init__(self, places: Places, until: i64) -> None:
        self.places = places
        self.until = until


class Guide:
    def __init__(self, master: TaskMaster) -> None:
        self.master = master

    def begin(self) -> None:
        """The master is up, and has offered no task yet."""

    def restricts(self, stage: StageRun) -> bool:
        """Whether `permits` could ever say no to the stage."""
        return False

    def permits(self, stage: StageRun, node: Node) -> bool:
        """A hard constraint. While tasks of the stage wait, it may change only with the nodes."""
        return True

    def preference(self, stage: StageRun) -> Preference | None:
        """A soft one. Likewise."""
        return None

    def holds(self, task: Task) -> bool:
        """Whether to keep a task back until the guide offers it again. It may also say where the task should run.

        Guides are asked last first, and only until one holds.
        """
        return False

    def run_time(self, task: Task, node: Node, time: i64) -> i64:
        """How long this run takes, given what the earlier guides make it. It is asked once for each run."""
        return time

    def task_started(self, task: Task) -> None:
        """It was granted a container."""

    def task_stopped(self, task: Task) -> None:
        """A run has ended, in whatever way."""

    def task_failed(self, task: Task) -> None:
        """The run that stopped had `will_fail` set. The guide that set it must offer the task again, or end it."""

    def task_ended(self, task: Task) -> None:
        """For good, and with its `outcome`. If it was the last of its stage, the stage is about to close."""

    def nodes_changed(self) -> None:
        """A node has joined, left, changed its size or begun to drain."""

    def stop(self, restarts: bool) -> None:
        """The attempt has ended."""

    def obstacle(self) -> Blocked | None:
        """Why it holds tasks back, if that could be for ever."""
        return None
