"""H-DRF (Bhattacharya and others, 2013), under which a child that hogs one resource does not starve its siblings.

Plain DRF judges a parent by the sum of its children. If one of them holds all the CPUs, the parent looks rich, and
another child that wants only GPUs loses every turn. H-DRF scales the children down to the poorest one first, and leaves
out those that cannot grow and the resources that are used up.
"""

import math
from typing import final

from librt.vecs import vec

from yarnsim.scheduler.amounts import Amounts
from yarnsim.scheduler.contender import Contender
from yarnsim.scheduler.entities import App
from yarnsim.scheduler.policies import Drf, Reordering
from yarnsim.scheduler.queue import Queue


@final
class HierarchicalDrf(Reordering):
    def __init__(self, drf: Drf, cluster_usage: Amounts) -> None:
        super().__init__("hdrf", drf)
        self.is_volatile = True
        self._cluster_usage = cluster_usage

    def reorder(self, item: Contender) -> None:
        shares, _ = self._rescaled(item)
        item.lead = self._dominant(shares) / item.weight if item.weight > 0.0 else math.inf

    def _rescaled(self, item: Contender) -> tuple[vec[float], bool]:
        """Its share of each resource, and whether it could grow."""
        capacity = self.capacity
        shares = vec[float]([0.0] * len(capacity))
        if isinstance(item, App):
            for kind in range(len(shares)):
                shares[kind] = float(item.usage[kind]) / capacity[kind] if capacity[kind] > 0.0 else 0.0
            return shares, self._can_grow(item)
        assert isinstance(item, Queue)

        growing: list[tuple[vec[float], float]] = []  # with their weighted dominant shares
        for child in item.lineup.everyone:
            if isinstance(child, Queue) and child.runnable_apps == 0:
                continue
            part, can_grow = self._rescaled(child)
            if can_grow and child.weight > 0.0:
                growing.append((part, self._dominant(part) / child.weight))
            else:
                _add_scaled(shares, part, 1.0)
        poorest = min([level for _, level in growing], default=0.0)
        for part, level in growing:
            _add_scaled(shares, part, poorest / level if level > 0.0 else 1.0)
        return shares, len(growing) > 0

    def _can_grow(self, app: App) -> bool:
        for request in app.requests:
            size = request.size.amounts
            if not any(size[kind] > 0 and self._is_used_up(kind) for kind in range(len(self.capacity))):
                return True
        return False

    def _dominant(self, shares: vec[float]) -> float:
        return max([shares[kind] for kind in range(len(shares)) if not self._is_used_up(kind)], default=0.0)

    def _is_used_up(self, kind: int) -> bool:
        return float(self._cluster_usage[kind]) >= self.capacity[kind]


def _add_scaled(total: vec[float], part: vec[float], factor: float) -> None:
    for kind in range(len(total)):
        total[kind] += part[kind] * factor
