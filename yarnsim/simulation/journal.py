"""Where events go. With nobody watching, the frequent ones are not even built."""

from typing import Final, final

from mypy_extensions import i64

from yarnsim.model.states import Event
from yarnsim.scheduler.entities import Container, Node
from yarnsim.scheduler.state import Scheduler
from yarnsim.simulation.observer import Observer

_DIGEST_BITS: Final = (1 << 42) - 1
_DIGEST_STEP: Final = 1_000_003


def container_name(container: Container) -> str:
    return f"{container.app.name}/{container.number}"


@final
class Journal:
    def __init__(self, scheduler: Scheduler, observers: list[Observer]) -> None:
        self.scheduler = scheduler
        self.observers = observers
        self.is_watched = len(observers) > 0
        self.last_event: i64 = 0
        self.digest: i64 = 0  # a checksum of who got and lost which node when

    def attach(self, observer: Observer) -> None:
        self.observers = [*self.observers, observer]
        self.is_watched = True

    def detach(self, observer: Observer) -> None:
        self.observers = [each for each in self.observers if each is not observer]
        self.is_watched = len(self.observers) > 0

    def note(self, kind: str, fields: Event) -> None:
        self.last_event = self.scheduler.now
        if self.is_watched:
            self.tell({"t": self.scheduler.now, "event": kind, **fields})

    def tell(self, event: Event) -> None:
        for observer in self.observers:
            observer.event(event)

    def granted(self, container: Container) -> None:
        self._absorb(container)
        if self.is_watched:
            name, node, size = container_name(container), container.node.name, container.size.named
            self.tell({"t": self.scheduler.now, "event": "granted", "container": name, "node": node, "resources": size})

    def container(self, kind: str, container: Container) -> None:
        self._absorb(container)
        if self.is_watched:
            self.tell({"t": self.scheduler.now, "event": kind, "container": container_name(container)})

    def heartbeat_begins(self, node: Node) -> None:
        for observer in self.observers:
            observer.before_heartbeat(node.name)

    def holder_after_heartbeat(self, node: Node) -> None:
        holder = node.reserved_for
        if holder is not None and holder.number != node.announced_holder:
            self.tell({"t": self.scheduler.now, "event": "reserved", "app": holder.name, "node": node.name})
        node.announced_holder = i64(-1) if holder is None else holder.number

    def heartbeat_ends(self, node: Node) -> None:
        for observer in self.observers:
            observer.after_heartbeat(node.name)

    def changed(self) -> None:
        for observer in self.observers:
            observer.after_change()

    def _absorb(self, container: Container) -> None:
        self.last_event = self.scheduler.now
        facts = self.last_event + (container.app.number << 17) + (container.node.number << 7)
        self.digest = (self.digest * _DIGEST_STEP + facts) & _DIGEST_BITS
