"""The order that Hadoop's `TreeSet` gives when keys hold NaN.

A NaN ties with everything, so such an order is not transitive, and the result depends on which pairs the red-black
tree happens to compare. The only way to agree with Hadoop is to build the same tree.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from yarnsim.scheduler.contender import Contender, precedes

_NONE: Final = -1
_LEFT: Final = 0
_RIGHT: Final = 1


def tree_order(items: vec[Contender]) -> vec[Contender]:
    """The items as a red-black tree lists them after inserting them one by one."""
    tree = _Tree(items)
    for index in range(len(items)):
        tree.insert(index)
    return tree.append_in_order(vec[Contender](capacity=len(items)), tree.root)


@final
class _Tree:
    """Nodes are positions in `items`."""

    def __init__(self, items: vec[Contender]) -> None:
        self.items = items
        self.root: i64 = _NONE
        self.children = vec[i64]([_NONE] * (2 * len(items)))
        self.parent = vec[i64]([_NONE] * len(items))
        self.is_red = vec[bool]([True] * len(items))

    def insert(self, node: i64) -> None:
        above: i64 = _NONE
        side: i64 = _LEFT
        below = self.root
        item = self.items[node]
        while below != _NONE:
            above = below
            side = _LEFT if precedes(item, self.items[above]) else _RIGHT
            below = self.children[2 * above + side]
        self._attach(node, above, side)
        self._rebalance(node)

    def append_in_order(self, ordered: vec[Contender], node: i64) -> vec[Contender]:
        while node != _NONE:
            ordered = append(self.append_in_order(ordered, self.children[2 * node + _LEFT]), self.items[node])
            node = self.children[2 * node + _RIGHT]
        return ordered

    def _rebalance(self, node: i64) -> None:
        while node != self.root and self.is_red[self.parent[node]]:
            parent = self.parent[node]
            grandparent = self.parent[parent]
            side = self._side_of(parent)
            uncle = self.children[2 * grandparent + 1 - side]
            self.is_red[grandparent] = True
            if uncle != _NONE and self.is_red[uncle]:
                self.is_red[parent] = False
                self.is_red[uncle] = False
                node = grandparent
                continue
            if self._side_of(node) != side:
                self._raise(node)
                parent = node
            self.is_red[parent] = False
            self._raise(parent)
            break
        self.is_red[self.root] = False

    def _raise(self, node: i64) -> None:
        """Rotates the node into its parent's place."""
        parent, side = self.parent[node], self._side_of(node)
        self._attach(self.children[2 * node + 1 - side], parent, side)
        self._attach(node, self.parent[parent], self._side_of(parent))
        self._attach(parent, node, 1 - side)

    def _attach(self, node: i64, parent: i64, side: i64) -> None:
        if parent == _NONE:
            self.root = node
        else:
            self.children[2 * parent + side] = node
        if node != _NONE:
            self.parent[node] = parent

    def _side_of(self, node: i64) -> i64:
        parent = self.parent[node]
        return _LEFT if parent == _NONE or self.children[2 * parent + _LEFT] == node else _RIGHT
