"""MapReduce's input: a block for each map, with replicas placed as HDFS places them."""

from typing import final

from yarnsim.model.frameworks import MapReduce
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.store import Piece
from yarnsim.simulation.tasks.guide import Guide
from yarnsim.simulation.tasks.master import TaskMaster


@final
class Blocks(Guide):
    """HDFS heals, so a block whose holders are all gone can still be read, from afar."""

    def __init__(self, master: TaskMaster, settings: MapReduce) -> None:
        super().__init__(master)
        self._settings = settings
        master.app.may_name_places = True

    def begin(self) -> None:
        master, replicas = self.master, self._settings.replicas
        maps, places = master.tasks_of(master.stages[0]), master.store.matching(None)
        chances = master.store.chances(replicas * len(maps), "blocks", master.app.name)
        for number, task in enumerate(maps):
            holders: list[Node] = []
            places.spread(holders, chances[number * replicas : (number + 1) * replicas])
            task.block = block = Piece(master.app.name, None)
            block.size = self._settings.block_size
            block.holders = [node.name for node in holders]
            task.places = list(dict.fromkeys(block.holders + [node.rack for node in holders]))
