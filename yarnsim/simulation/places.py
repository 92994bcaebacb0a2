"""Sets of nodes, how replicas are spread over one, and how far apart two nodes are."""

from typing import final

from mypy_extensions import i64

from yarnsim.model.places import REMOTE, SAME_DATACENTER, SAME_NODE, SAME_RACK
from yarnsim.scheduler.entities import Node


def distance(one: Node, other: Node) -> i64:
    if one is other:
        return SAME_NODE
    if one.datacenter != other.datacenter:
        return REMOTE
    if one.rack == other.rack:
        return SAME_RACK
    return REMOTE if one.datacenter is None else SAME_DATACENTER


@final
class Places:
    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = sorted(nodes, key=_rack_and_name)
        self.members = set(nodes)
        self._racks: dict[str, tuple[int, int]] = {}  # where each begins and ends among the nodes
        for position, node in enumerate(self.nodes):
            self._racks[node.rack] = (self._racks.get(node.rack, (position, 0))[0], position + 1)

    def spread(self, chosen: list[Node], chances: list[float]) -> None:
        """Adds a different node for each chance, while there is one, as HDFS places the replicas of a block.

        The first goes anywhere, the second to another rack, the third to the second's rack, and the rest anywhere.
        """
        for chance in chances:
            node: Node | None = None
            if len(chosen) == 1 or (len(chosen) == 2 and chosen[0].rack == chosen[1].rack):
                node = self._outside(chosen[0].rack, chance)
            elif len(chosen) == 2:
                first, end = self._racks.get(chosen[1].rack, (0, 0))
                node = self._among(first, end, chosen, chance)
            if node is None:
                node = self._among(0, len(self.nodes), chosen, chance)
            if node is not None:
                chosen.append(node)

    def _outside(self, rack: str, chance: float) -> Node | None:
        first, end = self._racks.get(rack, (0, 0))
        others = len(self.nodes) - (end - first)
        if others == 0:
            return None
        position = int(chance * others)
        return self.nodes[position if position < first else position + end - first]

    def _among(self, first: int, end: int, chosen: list[Node], chance: float) -> Node | None:
        """Where the chance falls on one that is chosen already, the next."""
        count = end - first
        start = int(chance * count)
        for step in range(count):
            node = self.nodes[first + (start + step) % count]
            if node not in chosen:
                return node
        return None


def _rack_and_name(node: Node) -> tuple[str, str]:
    return node.rack, node.name
