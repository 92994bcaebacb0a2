"""Wake-ups: things to be done at a later virtual time."""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.entities import App


@final
class Alarms:
    """Those of one instant ring in the order in which they were set."""

    def __init__(self) -> None:
        self.next: i64 = UNLIMITED
        self.last: i64 = 0  # of all that were set
        self._count: i64 = 0
        self._heap: list[tuple[int, int, App | None, Callable[[], None]]] = []

    def set(self, time: i64, app: App | None, action: Callable[[], None]) -> None:
        """An app's alarms lapse with its attempt."""
        self._count += 1
        heappush(self._heap, (time, self._count, app, action))
        self.next = min(self.next, time)
        self.last = max(self.last, time)

    def ring_next(self) -> None:
        _, _, app, action = heappop(self._heap)
        self.next = self._heap[0][0] if self._heap else UNLIMITED
        if app is None or not app.is_stopped:
            action()
