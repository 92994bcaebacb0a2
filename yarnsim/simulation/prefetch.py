"""Fetches into the processor's cache what the next heartbeats will read. It changes nothing.

On a large cluster a heartbeat mostly waits for memory: for the node, then its container, then that one's app. A short
loop over many nodes has all such reads under way at once, so each pass here follows the references one step further.
Every function returns the sum of what it read, or the C compiler would drop the reads.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.scheduler.entities import Container, Node
from yarnsim.simulation.master import Master
from yarnsim.simulation.stages import StageRun

NODES_AT_ONCE: Final = 32
CONTAINERS_IN_CACHE: Final = 65_536  # with fewer running, fetching ahead costs more than it saves


def prefetch(nodes: vec[Node], first: i64) -> i64:
    end = min(first + NODES_AT_ONCE, len(nodes))
    read: i64 = 0
    for position in range(first, end):
        node = nodes[position]
        read += node.offer + node.container_count + node.reservation_slot
    for position in range(first, end):
        node = nodes[position]
        read += node.free.memory + (0 if node.due is None else node.due.task)
    for step in range(3):
        for position in range(first, end):
            container = nodes[position].due
            while container is not None:
                read += _app(container) if step == 0 else _app_parts(container) if step == 1 else _leaf_parts(container)
                container = container.next
    return read


def prefetch_containers(containers: list[Container]) -> i64:
    read: i64 = 0
    for container in containers:
        read += container.serial + container.task
    return read


def _app(container: Container) -> i64:
    app = container.app
    return app.mask + app.position + app.newest + app.granted + container.request.count


def _app_parts(container: Container) -> i64:
    app = container.app
    read = app.usage.memory + app.demand.memory + app.meter.since + app.leaf.position + app.leaf.room
    read += app.requests[0].count if len(app.requests) > 0 else 0
    return read + i64(isinstance(container.request.owner, StageRun)) + i64(isinstance(app.master, Master))


def _leaf_parts(container: Container) -> i64:
    leaf = container.app.leaf
    return leaf.usage.memory + len(leaf.lineup.members)
