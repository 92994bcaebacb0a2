"""A master's own heartbeat: only then does it learn of containers that were granted or have ended."""

from typing import final

from mypy_extensions import i64

from yarnsim.scheduler.requests import Request
from yarnsim.simulation.master import Master


@final
class Pace:
    def __init__(self, master: Master, interval: i64) -> None:
        self.first_beat: i64 = 0
        self._master = master
        self._interval = interval
        self._news: list[tuple[Request, int, bool]] = []

    def until_beat(self, now: i64) -> i64:
        """The master's heartbeat comes before those of the nodes, so the one at this instant is over."""
        return self._interval - (now - self.first_beat) % self._interval

    def tell_later(self, now: i64, request: Request, task: i64, is_lost: bool) -> None:
        if not self._news:
            self._master.manager.wake_at(self._master.app, now + self.until_beat(now), self._beat)
        self._news.append((request, task, is_lost))

    def _beat(self) -> None:
        news, self._news = self._news, []
        for request, task, is_lost in news:
            if self._master.app.is_stopped:
                return
            if is_lost:
                self._master.task_lost(request, task)
            else:
                self._master.task_finished(request, task)
