"""Idle capacity by cause, on runs that stay in one state for nearly all their time."""

import pytest

from support.explaining import SMALL, job, nodes, script, until
from yarnsim.analysis.why.cluster import explain_cluster

ANY = "root: {queues: {a: {}, b: {}}}"


def long(name, queue, count, size=SMALL, **more):
    return job(name, queue, count, size, duration="2h", **more)


@pytest.mark.parametrize(
    ("queues", "steps", "expected"),
    [
        (ANY, [long("x", "a", 2)], {}),
        ("root: {queues: {a: {max: 2 GiB}}}", [long("x", "a", 5)], {("queue_max", "root.a"): 3 / 8}),
        ("root: {max_apps: 1}", [long("x", "a", 1), long("y", "a", 1, am=SMALL)], {("queue_apps", "root"): 7 / 8}),
        ("defaults: {max_am_share: 0.01}", [long("x", "a", 1, am=SMALL)], {("am_share", "root.a"): 1}),
        (ANY, [long("x", "a", 9, "1 GiB, 2 vcores")], {("no_room", "vcores"): 4 / 8}),
        (ANY, [long("x", "a", 6), until("9s"), long("y", "b", 1, "3 GiB, 1 vcore")], {("reserved", ""): 2 / 8}),
        ("scheduler: {heartbeat_interval: 2h}", [long("x", "a", 3)], {("turn", ""): 3 / 8}),
    ],
    ids=["nothing pending", "maximum", "apps", "AM share", "pieces", "reserved", "turn"],
)
def test_idle_memory(queues, steps, expected):
    answer = explain_cluster(script(queues, nodes(), steps, until("1h")).scenario)
    found = {(each.cause, each.subject): each.part["memory"] for each in answer.idle if each.part["memory"] > 0.01}
    assert found == pytest.approx(expected, abs=0.01)


def test_nodes_that_a_request_passes_over():
    cluster = [nodes(1, SMALL)[0] | {"rack": "/near"}, *nodes(2, "7 GiB, 7 vcores")[1:]]
    ask = {"op": "ask", "app": "x", "count": 3, "resources": SMALL, "on": {"n1": 3, "/near": 3}, "relax": False}
    answer = explain_cluster(script(ANY, cluster, {"op": "submit", "app": "x"}, ask, until("1h")).scenario)
    assert (answer.idle[0].cause, answer.idle[0].part["memory"]) == ("locality", pytest.approx(2 / 8, abs=0.01))


def test_a_run_with_no_time_or_nodes():
    answer = explain_cluster(script(ANY, job("x", "a")).scenario)
    assert (answer.until, answer.idle, answer.worst_apps) == (0, [], ["x"])
