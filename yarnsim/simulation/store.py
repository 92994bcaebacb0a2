"""Datasets, and the nodes that hold them. A crashed node's data is back when a node of its name joins."""

from collections.abc import Callable
from typing import final

from mypy_extensions import i64

from yarnsim.model.places import REMOTE, DataTraits, Labels, Network
from yarnsim.model.steps import AddDataset, AddNode
from yarnsim.scheduler.entities import Node
from yarnsim.scheduler.state import Scheduler
from yarnsim.simulation.journal import Journal
from yarnsim.simulation.places import Places, distance


@final
class Piece:
    """The part of a dataset that lies together."""

    def __init__(self, name: str, affinity: Labels | None) -> None:
        self.name = name  # of the dataset
        self.affinity = affinity
        self.size = 0
        self.holders: list[str] = []  # with none it is kept outside the cluster, and is remote to every node


@final
class Dataset:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.by_writer: dict[str, Piece] = {}
        self.is_complete = False
        self.waiters: list[Callable[[], None]] = []  # called once, when it becomes complete


@final
class Store:
    def __init__(self, scheduler: Scheduler, journal: Journal) -> None:
        self.seed = 0
        self.network = Network()
        self.described: dict[str, AddNode] = {}  # the nodes of the cluster
        self._scheduler = scheduler
        self._journal = journal
        self._datasets: dict[str, Dataset] = {}
        self._has_limits = False
        self._unplaced: list[AddDataset] = []
        self._held: dict[str, dict[Piece, None]] = {}  # by node
        self._used: dict[str, int] = {}  # likewise
        self._matching: dict[Labels | None, Places] = {}

    def chances(self, count: int, *key: object) -> list[float]:
        from yarnsim.model.draws import chances  # a script of plain stages never draws, and starts sooner without it

        return chances((self.seed, *key), count)

    # Nodes

    def node_joined(self, step: AddNode) -> None:
        self.described[step.node] = step
        self._has_limits = self._has_limits or step.storage is not None

    def nodes_changed(self) -> None:
        self._matching.clear()
        if self._unplaced:
            waiting, self._unplaced = self._unplaced, []
            for step in waiting:
                self.add(step)

    def matching(self, labels: Labels | None) -> Places:
        """The nodes with these labels, or with None all, less those that are draining."""
        places = self._matching.get(labels)
        if places is None:
            nodes = [node for node in self._scheduler.nodes.values() if not node.is_draining]
            if labels is not None:
                nodes = [node for node in nodes if labels.match(self.described[node.name])]
            places = self._matching[labels] = Places(nodes)
        return places

    def stores_for(self, size: int, labels: Labels | None) -> Places:
        """BigJob's rule, with a check of capacity: the matching nodes that have room, or else all that have."""
        for places in (self.matching(labels), self.matching(None)):
            roomy = places.nodes
            if self._has_limits:
                roomy = [node for node in roomy if self._has_room(node.name, size)]
            if roomy:
                return places if len(roomy) == len(places.nodes) else Places(roomy)
        return Places([])

    # Reading

    def dataset(self, name: str) -> Dataset:
        """One that nobody has stored yet is empty and incomplete."""
        dataset = self._datasets.get(name)
        if dataset is None:
            dataset = self._datasets[name] = Dataset()
        return dataset

    def is_readable(self, dataset: Dataset) -> bool:
        for piece in dataset.pieces:
            if piece.holders and not self.live(piece.holders):
                return False
        return dataset.is_complete

    def live(self, holders: list[str]) -> list[Node]:
        nodes = self._scheduler.nodes
        return [nodes[name] for name in holders if name in nodes]

    def distance_to(self, holders: list[str], node: Node) -> i64:
        nearest: i64 = REMOTE
        for name in holders:
            holder = self._scheduler.nodes.get(name)
            if holder is not None:
                nearest = min(nearest, distance(holder, node))
        return nearest

    # Writing

    def add(self, step: AddDataset) -> None:
        """Where no node has room, it waits for one that joins."""
        piece, named = Piece(step.name, step.affinity), list(dict.fromkeys(step.nodes))
        holders = named or self._choose(step, step.size, [], "")
        if not holders:
            self._unplaced.append(step)
            return
        self._hold(piece, holders, step.size)
        self.dataset(step.name).pieces.append(piece)
        self.complete(step.name)

    def write(self, spec: DataTraits, size: int, node: Node) -> None:
        """A task's part of an output stays on its node, if that has room and suits the output's affinity."""
        dataset = self.dataset(spec.name)
        piece = dataset.by_writer.get(node.name)
        if piece is not None and all(self._has_room(name, size) for name in piece.holders):
            self._hold(piece, piece.holders, size)
            return
        stays = self._has_room(node.name, size) and (
            spec.affinity is None or node in self.stores_for(size, spec.affinity).members
        )
        piece = dataset.by_writer[node.name] = Piece(spec.name, spec.affinity)
        dataset.pieces.append(piece)
        self._hold(piece, self._choose(spec, size, [node] if stays else [], node.name), size)

    def complete(self, name: str) -> None:
        dataset = self.dataset(name)
        dataset.is_complete = True
        dataset.by_writer.clear()
        holders = sorted({holder for piece in dataset.pieces for holder in piece.holders})
        size = sum([piece.size for piece in dataset.pieces])
        self._journal.note("dataset_stored", {"dataset": name, "bytes": size, "nodes": holders})
        waiters, dataset.waiters = dataset.waiters, []
        for waiter in waiters:
            waiter()

    def discard(self, name: str) -> None:
        """Forgets what an attempt that was cut short has written."""
        dataset = self.dataset(name)
        for piece in dataset.pieces:
            for holder in list(piece.holders):
                self._drop(piece, holder)
        dataset.pieces.clear()
        dataset.by_writer.clear()

    # Saving a node's data

    def only_on(self, node: Node) -> list[Piece]:
        """What would be out of reach without the node, and without all others that are draining."""
        held = self._held.get(node.name, {})
        return [piece for piece in held if all(holder.is_draining for holder in self.live(piece.holders))]

    def save(self, piece: Piece, node: Node) -> None:
        """Gives the piece a new home by its affinity. Where no node has room, that is outside the cluster."""
        if node.name not in piece.holders:
            return
        for holder in list(piece.holders):
            self._drop(piece, holder)
        size, piece.size = piece.size, 0
        chosen: list[Node] = []
        self.stores_for(size, piece.affinity).spread(chosen, self.chances(1, "save", piece.name, node.name))
        self._hold(piece, [each.name for each in chosen], size)

    def vacate(self, node: Node) -> None:
        """A node that leaves in good order takes no data with it."""
        for piece in list(self._held.get(node.name, {})):
            self._drop(piece, node.name)

    def _choose(self, spec: DataTraits, size: int, chosen: list[Node], writer: str) -> list[str]:
        """Replicas for which the matching nodes are too few go to others."""
        for labels in (spec.affinity, None):
            if len(chosen) < spec.replicas:
                chances = self.chances(spec.replicas, "replicas", spec.name, writer)
                self.stores_for(size, labels).spread(chosen, chances[len(chosen) :])
        return [node.name for node in chosen]

    def _has_room(self, name: str, size: int) -> bool:
        step = self.described.get(name)
        return step is not None and (step.storage is None or self._used.get(name, 0) + size <= step.storage)

    def _hold(self, piece: Piece, holders: list[str], size: int) -> None:
        piece.holders = holders
        piece.size += size
        for name in holders:
            self._held.setdefault(name, {})[piece] = None
            self._used[name] = self._used.get(name, 0) + size

    def _drop(self, piece: Piece, name: str) -> None:
        piece.holders.remove(name)
        del self._held[name][piece]
        self._used[name] -= piece.size
