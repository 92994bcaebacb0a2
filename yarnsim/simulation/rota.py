"""The order in which nodes heartbeat, and the search for the next one whose heartbeat could matter."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.scheduler.entities import Node, NodeGroup

_GROUP_SHIFT: Final = 4
_GROUP_SIZE: Final = 1 << _GROUP_SHIFT


@final
class Rota:
    """Nodes by phase, and within one phase as they were added."""

    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = vec[Node](sorted(nodes, key=_phase))
        self.phases = vec[i64]([node.phase for node in self.nodes])
        self._groups = vec[NodeGroup]([NodeGroup() for _ in range(0, len(nodes), _GROUP_SIZE)])
        for position in range(len(self.nodes)):
            node = self.nodes[position]
            node.group = self._groups[position >> _GROUP_SHIFT]
            node.group.offer |= node.offer

    def first_from(self, phase: i64) -> i64:
        """The position of the first node with this phase or a later one."""
        low: i64 = 0
        high = len(self.phases)
        while low < high:
            middle = (low + high) >> 1
            if self.phases[middle] < phase:
                low = middle + 1
            else:
                high = middle
        return low

    def next_offering(self, position: i64, wanted: i64) -> i64:
        """The first position from this one on whose node offers any of the bits, or the number of nodes."""
        nodes = self.nodes
        while position < len(nodes):
            end = min((position | (_GROUP_SIZE - 1)) + 1, len(nodes))
            if self._groups[position >> _GROUP_SHIFT].offer & wanted != 0:
                offered: i64 = 0
                for each in range(position, end):
                    offer = nodes[each].offer
                    if offer & wanted != 0:
                        return each
                    offered |= offer
                if position & (_GROUP_SIZE - 1) == 0:
                    self._groups[position >> _GROUP_SHIFT].offer = offered
            position = end
        return position


def _phase(node: Node) -> int:
    return node.phase
