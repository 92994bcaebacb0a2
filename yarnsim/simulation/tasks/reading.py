"""What it costs a task to fetch its data. Datasets and MapReduce's blocks share this one account."""

from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import MAX_TIME
from yarnsim.model.places import DISTANCES, SAME_NODE
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.store import Piece, Store
from yarnsim.simulation.tasks.master import TaskMaster
from yarnsim.simulation.tasks.task import Task


def pieces_of(store: Store, task: Task) -> list[Piece]:
    pieces = [piece for name in task.stage.spec.inputs for piece in store.dataset(name).pieces]
    if task.block is not None:
        pieces.append(task.block)
    return pieces


@final
class Reading:
    """A task's pieces come one after another, each from its nearest holder. Working that out changes nothing."""

    def __init__(self, store: Store, task: Task, node: Node) -> None:
        self.bytes_by_distance = [0] * len(DISTANCES)
        for piece in pieces_of(store, task):
            self.bytes_by_distance[store.distance_to(piece.holders, node)] += piece.size
        time = 0
        for distance, size in enumerate(self.bytes_by_distance):
            if size > 0 and distance != SAME_NODE:
                time += store.network.transfer_time(size, distance)
        self.time: i64 = min(time, MAX_TIME)

    def record(self, master: TaskMaster, task: Task) -> None:
        """A run's locality is the distance from which most of its bytes come."""
        sizes = self.bytes_by_distance
        if sum(sizes) == 0:
            return
        distance, moved = sizes.index(max(sizes)), sum(sizes) - sizes[SAME_NODE]
        master.ledger.runs_by_distance[distance] += 1
        master.ledger.bytes_moved += moved
        if master.journal.is_watched:
            master.note("task_reads", task.describe() | {"locality": DISTANCES[distance], "bytes_moved": moved})
