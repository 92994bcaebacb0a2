"""Nodes that grow, shrink and drain. None of it kills a container, unless a drain has a timeout."""

from functools import partial
from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from yarnsim.model.limits import MAX_TIME
from yarnsim.model.steps import DrainNode, ResizeNode
from yarnsim.scheduler import cluster
from yarnsim.scheduler.allocation import kill
from yarnsim.scheduler.amounts import Amounts, by_name, filled, fits, from_names
from yarnsim.scheduler.entities import Node
from yarnsim.simulation.store import Piece

if TYPE_CHECKING:
    from yarnsim.simulation.simulation import Simulation


@final
class Elasticity:
    def __init__(self) -> None:
        self.saves_until: i64 = 0
        self._shrinking: dict[Node, None] = {}  # those that still use what they are to lose

    def resize(self, simulation: Simulation, node: Node, step: ResizeNode) -> None:
        if not node.is_draining:
            names = simulation.resource_types
            self._change(simulation, node, from_names(names, by_name(names, node.capacity) | step.resources))

    def drain(self, simulation: Simulation, node: Node, step: DrainNode) -> None:
        if step.timeout is not None:
            deadline = simulation.scheduler.now + step.timeout
            simulation.apps.alarms.set(deadline, None, partial(self._evict, simulation, node))
        if not node.is_draining:
            node.is_draining = True
            simulation.journal.note("node_draining", {"node": node.name})
            self._change(simulation, node, filled(len(node.capacity), 0))

    def after_heartbeat(self, simulation: Simulation, node: Node) -> None:
        """The cluster cannot change in the midst of an instant's heartbeats, so it does straight after them."""
        if _has_freed_enough(node):
            simulation.apps.alarms.set(simulation.scheduler.now, None, partial(self.settle, simulation))

    def settle(self, simulation: Simulation) -> None:
        """Completes every reduction that can be."""
        for node in [each for each in self._shrinking if _has_freed_enough(each)]:
            del self._shrinking[node]
            if not _is_present(simulation, node):
                continue
            simulation.before_resize()
            cluster.retire(simulation.scheduler, node)
            if node.is_draining:
                self._save_and_leave(simulation, node)
            else:
                resources = by_name(simulation.resource_types, node.capacity)
                simulation.journal.note("node_resized", {"node": node.name, "resources": resources})
            simulation.after_resize()

    def _change(self, simulation: Simulation, node: Node, capacity: Amounts) -> None:
        simulation.before_resize()
        cluster.resize_node(simulation.scheduler, node, capacity)
        self._shrinking[node] = None
        simulation.after_resize()
        self.settle(simulation)

    def _evict(self, simulation: Simulation, node: Node) -> None:
        lost = node.running()
        for container in lost:
            kill(simulation.scheduler, container)
        for container in lost:
            simulation.apps.container_lost(container, False)
        self.settle(simulation)

    def _save_and_leave(self, simulation: Simulation, node: Node) -> None:
        store = simulation.apps.store
        pieces = store.only_on(node)
        if not pieces:
            store.vacate(node)
            simulation.journal.note("node_drained", {"node": node.name})
            simulation.remove_node(node)
            return
        size = sum([piece.size for piece in pieces])
        simulation.journal.note("node_saving", {"node": node.name, "bytes": size})
        end: i64 = min(simulation.scheduler.now + store.network.transfer_time(size), MAX_TIME)
        self.saves_until = max(self.saves_until, end)
        simulation.apps.alarms.set(end, None, partial(self._saved, simulation, node, pieces))

    def _saved(self, simulation: Simulation, node: Node, pieces: list[Piece]) -> None:
        """Meanwhile it may have crashed, or become the last holder of more."""
        if _is_present(simulation, node):
            ledger = simulation.apps.ledger
            ledger.is_used = True
            for piece in pieces:
                simulation.apps.store.save(piece, node)
                ledger.bytes_saved += piece.size
            simulation.after_resize()
            self._save_and_leave(simulation, node)


def _has_freed_enough(node: Node) -> bool:
    return node.container_count == 0 if node.is_draining else fits(filled(len(node.free), 0), node.free)


def _is_present(simulation: Simulation, node: Node) -> bool:
    return simulation.scheduler.nodes.get(node.name) is node
