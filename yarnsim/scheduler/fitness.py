"""How well a container suits a node. Higher is better."""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.model.queues import Packing
from yarnsim.scheduler.amounts import Amounts, kinds
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.sizes import Size

_LEAST_WORK: Final = 1e-12  # for an app whose tasks take no time


class Fitness:
    """`dot`: the sum of ask x free, each as a part of the node's capacity."""

    def __init__(self) -> None:
        self.depends_on_app = False
        self.is_pure = True

    def of_size(self, size: Amounts, node: Node) -> float:
        return _product(size, node.free, node.capacity)

    def of_request(self, size: Size, penalty: float, app: App, node: Node) -> float:
        """`size.fitness` holds what `of_size` gave. The penalty is the part lost for being away from the data."""
        return size.fitness * (1.0 - penalty)

    def learn(self, size: Size, app: App, node: Node) -> None:
        """Hears of each container that is about to be granted, if it depends on the app."""


@final
class Cosine(Fitness):
    def of_size(self, size: Amounts, node: Node) -> float:
        lengths = math.sqrt(_product(size, size, node.capacity) * _product(node.free, node.free, node.capacity))
        return _product(size, node.free, node.capacity) / lengths if lengths > 0.0 else 0.0


@final
class Short(Fitness):
    """`dot` over the app's total work. An app whose work is unknown counts as endless."""

    def __init__(self, cluster: vec[float]) -> None:
        super().__init__()
        self.depends_on_app = True
        self._cluster = cluster

    def of_request(self, size: Size, penalty: float, app: App, node: Node) -> float:
        if len(app.work) == 0:
            return 0.0
        return size.fitness * (1.0 - penalty) / max(_cluster_time(app.work, self._cluster), _LEAST_WORK)


@final
class Tetris(Fitness):
    """`dot` less the app's remaining work, scaled so that both weigh the same on average over the grants so far."""

    def __init__(self, cluster: vec[float]) -> None:
        super().__init__()
        self.depends_on_app = True
        self._cluster = cluster
        self._all_dot = 0.0
        self._all_work = 0.0

    def of_request(self, size: Size, penalty: float, app: App, node: Node) -> float:
        scale = self._all_dot / self._all_work if self._all_work > 0.0 else 0.0
        return size.fitness * (1.0 - penalty) - scale * _cluster_time(app.remaining_work, self._cluster)

    def learn(self, size: Size, app: App, node: Node) -> None:
        self._all_dot += self.of_size(size.amounts, node)
        self._all_work += _cluster_time(app.remaining_work, self._cluster)


def _cluster_time(work: vec[float], cluster: vec[float]) -> float:
    """Tasks x duration x their share of the cluster, over all types."""
    total = 0.0
    for kind in range(len(work)):
        if cluster[kind] > 0.0:
            total += work[kind] / cluster[kind]
    return total


def _product(one: Amounts, other: Amounts, capacity: Amounts) -> float:
    total = 0.0
    for kind in range(kinds(capacity)):
        whole = float(capacity[kind])
        if whole > 0.0:
            total += float(one[kind]) * float(other[kind]) / (whole * whole)
    return total


@final
class Packer:
    """The packing settings, unboxed."""

    def __init__(self, packing: Packing, fitness: Fitness, search: i64) -> None:
        self.fitness = fitness
        self.backfills = packing.backfill
        self.by_rank = packing.shortlist == "rank"
        self.lookahead: i64 = packing.lookahead
        self.remote_penalty = packing.remote_penalty
        self.search = search  # numbers the searches, each for one container on one node
        self.scored_in: i64 = -1
        self.bar = 0.0  # the best fitness that the search has found
        self.hopeful: i64 = 0  # the size bits that could clear it
