"""MapReduce: blocks, locality, slow start, and the deadlock that early reduces can cause."""

import gc
from collections import Counter

import pytest

from support.inputs import load
from support.running import Played, play
from yarnsim.simulation.observer import Observer
from yarnsim.simulation.player import Player


def job(settings, maps=20, reduces=4, cluster="{count: 2, resources: '4 GiB, 4 vcores', phase: 0}", more=""):
    return f"""
cluster: {cluster}
jobs:
  name: job
  am_heartbeat: 0
  mapreduce: {{{settings}}}
  stages:
    - {{name: map, count: {maps}, resources: 1 GiB, duration: 10s}}
    - {{name: reduce, count: {reduces}, resources: 1 GiB, duration: 30s}}
{more}"""


RACKS = "{count: 24, racks: 4, resources: '2 GiB, 2 vcores'}"


def blocks(seed):
    player = Player(load(job("", maps=600, cluster=RACKS), seed=seed).scenario)
    player.play_until(0)
    master, nodes = player.simulation.apps.live["job"].master, player.simulation.scheduler.nodes
    return [[(name, nodes[name].rack) for name in task.block.holders] for task in master.tasks_of(master.stages[0])]


def test_replicas_lie_as_in_hdfs():
    placed = blocks(seed=1)
    for first, second, third in placed:
        assert first[1] != second[1] == third[1]
        assert second != third
    load_by_node = Counter(name for block in placed for name, _ in block)
    assert len(load_by_node) == 24
    assert 45 < min(load_by_node.values()) <= max(load_by_node.values()) < 110
    assert placed == blocks(seed=1) != blocks(seed=2)


class RowChecker(Observer):
    player = None
    checked = 0

    def after_heartbeat(self, node):
        live = self.player.simulation.apps.live.get("job")
        for request in (each for each in live.master.app.requests if each.priority == 20) if live else ():
            waiting = request.owner.tasks()
            assert request.count == len(waiting)
            rows = {place: row.count for place, row in request.rows.items()}
            assert rows == Counter(place for task in waiting for place in task.places)
            self.checked += 1


@pytest.mark.parametrize("per_heartbeat", ["1", "unlimited"])
def test_node_and_rack_requests_are_those_of_the_waiting_maps(per_heartbeat):
    more = f"queues: {{scheduler: {{containers_per_heartbeat: {per_heartbeat}}}}}\nevents: {{at: 15s, crash: n3}}"
    checker = RowChecker()
    checker.player = Player(load(job("", maps=150, cluster=RACKS, more=more)).scenario, [checker])
    checker.player.play()
    assert checker.checked > 50
    assert checker.player.simulation.finished == 1


def test_delay_scheduling_buys_locality():
    def local_maps(threshold):
        more = f"queues: {{scheduler: {{node_locality_threshold: {threshold}, rack_locality_threshold: {threshold}}}}}"
        return play(job("", maps=8, cluster=RACKS, more=more)).summary.tasks.locality["node"]

    assert local_maps(-1) < 6 < local_maps(1)


def test_reduces_start_after_the_slow_start_and_end_after_the_maps():
    played = play(job("block_size: 0, slow_start: 50%", maps=40))
    maps = played.seconds("task_ended", stage="map")
    assert maps[19] <= played.seconds("task_started", stage="reduce")[0] < maps[-1]
    # One that has held its container for long enough has shuffled, which is a third of its 30 seconds.
    assert played.seconds("task_ended", stage="reduce")[0] == maps[-1] + 20


def test_reduces_get_at_most_half_while_maps_wait():
    played = play(job("block_size: 0", maps=200, reduces=50))
    starts = played.seconds("task_started", stage="map")
    assert sum(start < starts[-9] for start in played.seconds("task_started", stage="reduce")) == 4


DEADLOCK = {"maps": 2, "reduces": 8, "cluster": "{count: 2, resources: '1 GiB, 1 vcore', phase: 0}"}


def test_reduces_make_way_for_a_map_that_was_lost():
    text = job("block_size: 0", **DEADLOCK, more="events: {at: 30s, crash: n1}")
    played = play(text.replace("duration: 10s", "duration: [10s, 1m]"))
    assert (played.seconds("released"), played.summary.finished) == ([30], 1)


def test_they_do_so_after_five_minutes_even_if_there_seems_to_be_room():
    """The free memory is spread over nodes that are each too small for a map."""
    cluster = "[{count: 2, resources: '2 GiB, 4 vcores', phase: 0}, {count: 4, resources: '1 GiB, 4 vcores', phase: 0}]"
    text = job("block_size: 0", 2, 1, cluster, "events: {at: 30s, crash: n1}")
    played = play(
        text.replace("1 GiB, duration: 10s", "1 GiB, duration: [10s, 1m]").replace("resources: 1", "resources: 2")
    )
    assert (played.seconds("released"), played.summary.finished) == ([330], 1)


def test_without_delays_it_is_a_chain_of_stages():
    text = """
queues: {scheduler: {preemption: true}, root: {fair_share_timeout: 5s, queues: {a: {}, b: {}}}}
cluster: {count: 6, resources: "8 GiB, 8 vcores"}
crashes: {rate: 60/h, until: 10m, downtime: 30s}
generators:
  name: g
  count: 20
  every: 20s
  queue: [a, b]
  am: 1 GiB
  stages:
    - {count: 5..40, resources: [1 GiB, 2 GiB], duration: 10s..1m, priority: 20}
    - {count: 1..5, resources: 4 GiB, duration: 1m, priority: 10}
"""
    idle = "  am_heartbeat: 0\n  mapreduce: {slow_start: 100%, block_size: 0}"
    plain, mapreduce = (Played(load(text + more).scenario) for more in ("", idle))
    assert plain.of("preempted") and plain.of("reserved") and plain.of("lost")
    assert plain.events == [event for event in mapreduce.events if not event["event"].startswith("task_")]


def test_the_tasks_of_a_finished_job_are_freed_without_the_garbage_collector():
    player = Player(load(job("", maps=2000, cluster=RACKS)).scenario)
    Player(player.scenario).play()  # for what it imports
    gc.collect()
    gc.disable()
    try:
        player.play()
        assert gc.collect() < 100
    finally:
        gc.enable()
