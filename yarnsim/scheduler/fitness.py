"""How well a container suits a node. Higher is better."""

import math
from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.model.queues import Packing
from yarnsim.scheduler.amounts import Amounts, kinds
from yarnsim.scheduler.entities import App, Node


class Fitness:
    """`dot`: the sum of ask x free, each as a part of the node's capacity."""

    def __init__(self) -> None:
        self.depends_on_app = False

    def of_size(self, size: Amounts, node: Node) -> float:
        return _product(size, node.free, node.capacity)

    def of_app(self, size_fitness: float, app: App, cluster: vec[float]) -> float:
        return size_fitness


@final
class Cosine(Fitness):
    def of_size(self, size: Amounts, node: Node) -> float:
        lengths = math.sqrt(_product(size, size, node.capacity) * _product(node.free, node.free, node.capacity))
        return _product(size, node.free, node.capacity) / lengths if lengths > 0.0 else 0.0


@final
class Short(Fitness):
    """`dot` over the app's total work. An app whose work is unknown counts as endless."""

    def __init__(self) -> None:
        super().__init__()
        self.depends_on_app = True

    def of_app(self, size_fitness: float, app: App, cluster: vec[float]) -> float:
        if len(app.work) == 0:
            return 0.0
        work = 0.0
        for kind in range(len(cluster)):
            if cluster[kind] > 0.0:
                work += app.work[kind] / cluster[kind]
        return size_fitness / work if work > 0.0 else math.inf


def _product(one: Amounts, other: Amounts, capacity: Amounts) -> float:
    total = 0.0
    for kind in range(kinds(capacity)):
        whole = float(capacity[kind])
        if whole > 0.0:
            total += float(one[kind]) * float(other[kind]) / (whole * whole)
    return total


FITNESS_BY_NAME: dict[str, type[Fitness]] = {"dot": Fitness, "cosine": Cosine, "short": Short}


@final
class Packer:
    """The packing settings, unboxed."""

    def __init__(self, packing: Packing) -> None:
        self.fitness = FITNESS_BY_NAME[packing.fitness]()
        self.by_rank = packing.shortlist == "rank"
        self.lookahead: i64 = packing.lookahead
        self.remote_factor = 1.0 - packing.remote_penalty
        self.search: i64 = 0  # numbers the searches, each for one container on one node
        self.scored_in: i64 = -1
        self.bar = 0.0  # the best fitness that the search has found
        self.hopeful: i64 = 0  # the size bits that could clear it
