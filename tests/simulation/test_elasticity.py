"""Nodes that crash, grow, shrink and drain. C2 is a worked example of COMPSs's rules."""

import pytest

from support.inputs import load, refusal, steps_of
from support.running import play
from yarnsim.model.steps import AddNode, DrainNode, RemoveNode
from yarnsim.simulation import inspection
from yarnsim.simulation.player import Player

C2 = """\
- {op: add_node, node: n1, resources: "4 GiB, 4 vcores"}
- {op: network, bandwidth: 20 MB/s}
- {op: add_dataset, name: only, size: 200 MB}
- {op: submit, app: a, stages: [{count: 2, resources: "1 GiB, 2 vcores", duration: [10s, 30s]}]}
- {op: update}
- {op: heartbeat, node: n1}
- {op: heartbeat, node: n1}
- {op: run, until: 5s}
"""


def test_c2_a_reduction_waits_until_its_resources_are_free():
    played = play(C2 + "- {op: resize_node, node: n1, resources: 2 vcores}\n- {op: run}")
    assert (played.seconds("node_resized"), played.spans()) == ([10], [("n1", 0, 10), ("n1", 0, 30)])
    assert inspection.node_states(played.simulation)[0].capacity == {"memory": 4096, "vcores": 2}
    assert inspection.capacity_area(played.simulation)["vcores"] == 4 * 10_000 + 2 * 20_000


def test_c2_a_drained_node_saves_its_data_and_stops():
    played = play(C2 + "- {op: drain_node, node: n1}\n- {op: run}")
    assert [played.seconds(kind) for kind in ("node_draining", "node_saving", "node_drained")] == [[5], [30], [40]]
    assert (played.summary.nodes, played.summary.tasks.bytes_saved, played.of("lost")) == (0, 200 * 2**20, [])


def test_a_drain_can_be_put_in_while_a_run_is_under_way():
    player = Player(load(C2 + "- {op: run}").scenario)
    player.play_until(7000)
    player.inject(DrainNode(node="n1"))
    [node] = inspection.node_states(player.simulation)
    assert (node.draining, node.capacity["vcores"], node.free["vcores"]) == (True, 4, 0)
    player.play()
    assert player.now == 40_000


CLUSTER = """
cluster: {count: 3, resources: "2 GiB, 2 vcores", phase: 0}
datasets: [{name: shared, size: 1000 MiB, nodes: [n0, n1]}, {name: own, size: 200 MiB, nodes: n0}]
jobs:
  - {name: long, stages: {resources: 1 GiB, duration: 1m}}
  - {name: late, submit: 5m, stages: {resources: 1 GiB, duration: 1s, inputs: [own, shared]}}
"""


def test_only_data_without_another_replica_is_saved_and_it_stays_readable():
    played = play(CLUSTER + "events: {at: 5s, drain: n0}")
    assert (played.of("node_saving")[0]["bytes"], played.seconds("node_drained")) == (200 * 2**20, [63])
    assert played.summary.finished == 2


def test_two_nodes_that_drain_together_do_not_rely_on_each_other():
    played = play(CLUSTER + "events: [{at: 5s, drain: n0}, {at: 5s, drain: n1}]")
    assert (played.summary.finished, played.of("task_reads")[0]["bytes_moved"]) == (2, 0)


def test_nothing_is_saved_from_a_node_that_crashes_while_it_saves():
    played = play(CLUSTER + "events: [{at: 5s, drain: n0}, {at: 62s, crash: n0}]")
    assert (played.of("node_drained"), played.summary.problems[0].reason) == ([], "it waits for the dataset own")


def test_a_timeout_ends_the_containers_that_are_left():
    played = play(CLUSTER + "events: {at: 5s, drain: n0, timeout: 10s}")
    assert (played.spans()[:2], played.seconds("node_drained")) == ([("n0", 1, 15), ("n1", 15, 75)], [17])


def test_a_node_takes_more_as_soon_as_it_grows():
    played = play("""
cluster: {resources: "1 GiB, 4 vcores", phase: 0}
events: {at: 5s, resize: n0, to: 2 GiB}
jobs: {name: j, stages: {count: 2, resources: 1 GiB, duration: 1m}}
""")
    assert played.seconds("granted") == [1, 6]


def test_random_crashes_strike_nodes_that_are_up_and_follow_the_seed():
    text = CLUSTER + "crashes: {rate: 60/h, until: 2h, downtime: 10s..3m}"
    one, again, other = (load(text, seed=seed) for seed in (1, 1, 2))
    assert one.scenario == again.scenario
    assert steps_of(one, RemoveNode) != steps_of(other, RemoveNode)
    assert 80 < len(steps_of(one, RemoveNode)) == len(steps_of(one, AddNode)) - 3 < 150


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("events:\n- {at: 1s, crash: n0}\n- {at: 2s, drain: n0}", "in:9: there is no node named 'n0' at this point"),
        ("events: {at: 1s, crash: n0, drain: n1}", "an event is one of add, crash, drain and resize"),
        ("events: {at: 1s, resize: n0}", "`resize` needs the node's new amounts"),
        ("events: {at: 1s, drain: n0, downtime: 1m}", "`downtime` goes with `crash`"),
        ("crashes: {rate: 1000/s, until: 1h}", "more than 100,000 crashes"),
    ],
)
def test_mistakes_are_named(more, message):
    assert message in refusal(load, CLUSTER + more)
