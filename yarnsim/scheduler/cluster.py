"""Nodes joining, changing size and leaving."""

from yarnsim.scheduler.allocation import kill
from yarnsim.scheduler.amounts import Amounts, add, clone, copy, filled, kinds
from yarnsim.scheduler.asks import judge_size
from yarnsim.scheduler.entities import Container, Node
from yarnsim.scheduler.masks import refresh_node
from yarnsim.scheduler.quotas import refresh_everything
from yarnsim.scheduler.reservations import quota, unreserve
from yarnsim.scheduler.state import Scheduler


def add_node(scheduler: Scheduler, node: Node) -> None:
    """Call `absorb_resize` before anything but another `add_node`."""
    scheduler.nodes[node.name] = node
    scheduler.racks.setdefault(node.rack, []).append(node)
    add(scheduler.capacity, node.capacity, 1)
    refresh_node(scheduler, node)
    scheduler.was_resized = True


def remove_node(scheduler: Scheduler, node: Node) -> list[Container]:
    """Returns the containers that it takes with it, oldest first."""
    lost = node.running()
    for container in lost:
        kill(scheduler, container)
    if node.reserved_for is not None:
        unreserve(scheduler, node.reserved_for, node)
    del scheduler.nodes[node.name]
    scheduler.racks[node.rack].remove(node)
    if not scheduler.racks[node.rack]:
        del scheduler.racks[node.rack]
    retire(scheduler, node)
    add(scheduler.capacity, node.capacity, -1)
    scheduler.was_resized = True
    absorb_resize(scheduler)
    return lost


def resize_node(scheduler: Scheduler, node: Node, capacity: Amounts) -> None:
    """The node's free space may fall below zero. The cluster gains at once, but loses only with `retire`."""
    retiring = node.retiring = node.retiring or filled(kinds(capacity), 0)
    for kind in range(kinds(capacity)):
        counted = node.capacity[kind] + retiring[kind]
        scheduler.capacity[kind] += max(capacity[kind] - counted, 0)
        retiring[kind] = max(counted - capacity[kind], 0)
        node.free[kind] += capacity[kind] - node.capacity[kind]
    node.capacity = clone(capacity)  # nodes of one size share theirs
    refresh_node(scheduler, node)
    node.stir()
    scheduler.changes += 1
    scheduler.was_resized = True


def retire(scheduler: Scheduler, node: Node) -> None:
    if node.retiring is not None:
        add(scheduler.capacity, node.retiring, -1)
        node.retiring = None
        scheduler.was_resized = True


def absorb_resize(scheduler: Scheduler) -> None:
    """Works out all that follows from the cluster's size: once, however many nodes have joined."""
    if not scheduler.was_resized:
        return
    scheduler.was_resized = False
    scheduler.steady_shares_are_stale = True
    scheduler.node_count = len(scheduler.nodes)
    scheduler.reservation_quota = quota(scheduler, scheduler.node_count)
    for kind in range(kinds(scheduler.capacity)):
        scheduler.capacity_as_floats[kind] = float(scheduler.capacity[kind])
    for policy in scheduler.policies.values():
        policy.resized()
    _cap_containers_by_largest_node(scheduler)
    for size in scheduler.sizes.all:
        judge_size(scheduler, size)
    refresh_everything(scheduler)


def _cap_containers_by_largest_node(scheduler: Scheduler) -> None:
    largest, configured = scheduler.largest_container, scheduler.tuning.max_allocation
    nodes = [node for node in scheduler.nodes.values() if not node.is_draining]
    if not nodes:
        copy(largest, configured)
        return
    for kind in range(kinds(largest)):
        largest[kind] = 0
        for node in nodes:
            largest[kind] = max(largest[kind], min(node.capacity[kind], configured[kind]))
