"""Noticing that apps preempt each other for ever, as they can in Hadoop too."""

from collections.abc import Iterable
from typing import Final, final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.entities import App
from yarnsim.scheduler.state import Scheduler
from yarnsim.simulation.job import Job
from yarnsim.simulation.stages import tasks_done

_KILLS_BETWEEN_LOOKS: Final = 2000  # and one for each container that the cluster holds


@final
class CircleWatch:
    """Preemption circles if from one look to the next no app has ended, and no attempt has lasted and got further."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.is_circling = False
        self._scheduler = scheduler
        self._kills: i64 = 0  # since the last look
        self._grants: i64 = 0  # at that look
        self._done: dict[int, int] | None = None  # likewise, by attempt

    def start_over(self) -> None:
        """The apps, the nodes or the queues have changed."""
        self.is_circling, self._kills, self._done = False, 0, None

    def count_kill(self, live: Iterable[Job]) -> None:
        self._kills += 1
        if self._kills < _KILLS_BETWEEN_LOOKS + self._scheduler.register.seats():
            return
        masters = [job.master for job in live if job.master is not None]
        before, done = self._done, {int(each.app.serial): tasks_done(each.progress()) for each in masters}
        self.is_circling = before is not None and not (
            any(count > before.get(attempt, count) for attempt, count in done.items())
            or any(self._has_lasting_task(each.app) for each in masters)
        )
        self._kills, self._grants, self._done = 0, self._scheduler.grants, done

    def _has_lasting_task(self, app: App) -> bool:
        return any(each.serial < self._grants and each.end < UNLIMITED for each in app.running())
