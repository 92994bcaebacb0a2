"""Watching a simulation."""

from collections.abc import Callable
from typing import final

from mypy_extensions import mypyc_attr

from yarnsim.model.states import Event


@mypyc_attr(allow_interpreted_subclasses=True)
class Observer:
    """Subclass it in plain Python. An observer may inspect the simulation, but must not change it."""

    def event(self, event: Event) -> None:
        """Called for every event, in order."""

    def before_heartbeat(self, node: str) -> None:
        """Called once the node has reported its finished containers. Skipped heartbeats are not seen."""

    def after_heartbeat(self, node: str) -> None:
        """Called once the apps have reacted to the heartbeat."""

    def after_change(self) -> None:
        """Called after whatever else the clock sets off: an update that was not skipped, a kill or a wake-up."""


@final
class EventBuffer(Observer):
    """Hands events to a sink in batches. Call `flush` at the end."""

    def __init__(self, sink: Callable[[list[Event]], object], size: int = 4096) -> None:
        self._sink = sink
        self._size = size
        self._events: list[Event] = []

    def event(self, event: Event) -> None:
        self._events.append(event)
        if len(self._events) >= self._size:
            self.flush()

    def flush(self) -> None:
        events, self._events = self._events, []
        if events:
            self._sink(events)
