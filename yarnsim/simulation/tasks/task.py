"""One task of a stage."""

from typing import Final, final

from mypy_extensions import i64

from yarnsim.model.states import Event
from yarnsim.scheduler.entities import Container, Node
from yarnsim.simulation.stages import StageRun
from yarnsim.simulation.store import Piece

HELD: Final = 0  # its stage is not open, or a guide keeps it back
WAITING: Final = 1  # for a container, or blocked until a node could host it
RUNNING: Final = 2
ENDED: Final = 3


@final
class Task:
    def __init__(self, stage: StageRun, index: i64) -> None:
        self.stage = stage
        self.index = index
        self.state: i64 = HELD
        self.outcome = ""  # once it has ended: succeeded, failed, ignored or cancelled
        self.lane: i64 = 0  # of the pool in which it waits

        # What guides set, to say where it should run.
        self.priority = stage.priority
        self.pin: Node | None = None  # for a retry on the same node
        self.failed_on: tuple[str, ...] = ()  # nodes to avoid, unless no other could host it
        self.planned: Node | None = None
        self.places: list[str] = []  # nodes and racks to name, as Hadoop's masters do
        self.block: Piece | None = None  # data that it alone reads

        # Its present or last run.
        self.node: Node | None = None
        self.container: Container | None = None
        self.serial: i64 = -1  # of that container, whose object is used again once it has finished
        self.granted: i64 = 0
        self.time: i64 = 0
        self.will_fail = False
        self.failures: i64 = 0

    def live_container(self) -> Container | None:
        """Its container may have ended without the master having heard of it yet."""
        container = self.container
        return container if container is not None and container.serial == self.serial and container.is_alive else None

    def describe(self) -> Event:
        return {"stage": self.stage.label(), "task": self.index}
