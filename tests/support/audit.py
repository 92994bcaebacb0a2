"""Recomputes the scheduler's running totals and orders from scratch, after every heartbeat."""

from itertools import pairwise

from yarnsim.scheduler.amounts import kinds
from yarnsim.scheduler.contender import precedes
from yarnsim.scheduler.entities import App
from yarnsim.simulation.observer import Observer
from yarnsim.simulation.player import Player


def listed(amounts):
    return [amounts[kind] for kind in range(kinds(amounts))]


def total(vectors, like):
    return [sum(vector[kind] for vector in vectors) for kind in range(kinds(like))]


def audit(scheduler):
    on_nodes = []
    for node in scheduler.nodes.values():
        containers = node.running()
        on_nodes += containers
        assert len(containers) == node.container_count
        assert total([node.free, *(each.size.amounts for each in containers)], node.free) == listed(node.capacity)
        assert node.free.memory >= 0, node.name
        assert node.reserved_for is None or node.reserved_for.reserved[node.reservation_slot] is node
    in_apps = []
    for queue in scheduler.queues.values():
        children = list(queue.lineup.everyone)
        assert listed(queue.usage) == total([child.usage for child in children], queue.usage), queue.name
        _audit_lineup(queue, children)
        for app in children:
            if isinstance(app, App):
                in_apps += app.running()
                assert listed(app.usage) == total([each.size.amounts for each in app.running()], app.usage), app.name
    assert sorted(each.serial for each in in_apps) == sorted(each.serial for each in on_nodes)
    assert all(each.is_alive for each in in_apps)
    assert len({each.seat for each in in_apps}) == len(in_apps)


def _audit_lineup(queue, children):
    members = list(queue.lineup.members)
    asking = [each for each in children if len(each.requests if queue.is_leaf else each.lineup.members) > 0]
    assert {id(each) for each in members} == {id(each) for each in asking}, queue.name
    assert [each.position for each in members] == list(range(len(members)))
    assert all(each.mask & ~queue.inner_mask == 0 for each in members), queue.name
    if queue.lineup.is_total and not any(each.is_stale for each in members):
        assert all(precedes(one, other) for one, other in pairwise(members)), queue.name


class Auditor(Observer):
    """Plays a scenario, and calls each check with the scheduler after every heartbeat that is not skipped."""

    def __init__(self, scenario, *checks):
        self.checks = [audit, *checks]
        self.heartbeats = 0
        self.player = Player(scenario, [self])
        self.player.play()

    def after_heartbeat(self, node):
        self.heartbeats += 1
        for check in self.checks:
            check(self.player.simulation.scheduler)
