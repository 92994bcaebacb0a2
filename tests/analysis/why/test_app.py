"""Each cause of waiting, its chain and its remedy. The casebook has more."""

import pytest

from support.explaining import SMALL, TO_THE_END, job, nodes, script, until
from support.inputs import load, refusal
from yarnsim.analysis.why.app import explain_app
from yarnsim.analysis.why.proposals import outcome_of, try_changes
from yarnsim.simulation.player import Player

ANY = "root: {queues: {a: {}, b: {}}}"
LARGE = "4 GiB, 2 vcores"
# Three apps on a node that holds two AMs and one task.
CIRCLING = """\
queues: {defaults: {policy: drf}, root: {queues: {q2: {}}}}
cluster: [{resources: "16 GiB, 4 vcores"}]
generators:
  - {name: job, queue: q2, count: 3, am: 1 GiB, stages: [{count: 20, resources: "6 GiB, 2 vcores", duration: 1m}]}
"""


def why(app, queues, *steps, at=None):
    loaded = script(queues, *steps)
    return explain_app(loaded.scenario, app, at, loaded.config_origins)


def said(answer):
    return " ".join(link.text for link in answer.chain)


def worst(answer):
    return answer.causes[0].cause, answer.causes[0].subject


def best(answer):
    assert answer.proposals[0].helps
    return answer.proposals[0].changes


def test_the_causes_follow_each_other_in_their_order():
    queues = "root: {queues: {a: {max_apps: 1, max: 2 GiB}}}"
    answer = why("y", queues, nodes(), job("x", "a"), job("y", "a", count=3), TO_THE_END)
    assert [(wait.start, wait.end, wait.cause) for wait in answer.intervals] == [
        (0, 31_000, "queue_apps"),
        (31_000, 33_000, "turn"),
        (33_000, 62_000, "queue_max"),
    ]
    assert [(each.cause, each.ms, each.before_start_ms) for each in answer.causes] == [
        ("queue_apps", 31_000, 31_000),
        ("queue_max", 29_000, 0),
        ("turn", 2000, 1000),
    ]


def test_a_users_limit():
    queues = "defaults: {max_apps_per_user: 1}\n" + ANY
    answer = why("y", queues, nodes(), job("x", "a", user="ana"), job("y", "b", user="ana"), TO_THE_END)
    assert worst(answer) == ("user_apps", "ana")
    assert "The user ana may run 1 app at once, and x has the place." in said(answer)
    assert str(answer.chain[-1].setting).startswith("defaults.max_apps_per_user (userMaxAppsDefault) is 1")
    assert best(answer) == {"users.ana.max_apps": "2"}


def test_the_maximum_of_an_ancestor():
    queues = "root: {queues: {p: {max: 25%, queues: {a: {}}}}}"
    answer = why("x", queues, nodes(), job("x", "p.a", count=4), TO_THE_END)
    assert worst(answer) == ("queue_max", "root.p")
    assert answer.chain[1].setting.value == "25% = 2 GiB, 2 vcores"
    assert answer.proposals[0].after.completion_ms < 40_000 < answer.proposals[0].before.completion_ms


def test_a_queue_made_on_demand_has_its_parents_max_child():
    queues = "root: {queues: {users: {parent: true, max_child: 1 GiB}}}"
    answer = why("x", queues, nodes(), job("x", "users.ana", count=2), TO_THE_END)
    setting = answer.chain[1].setting
    assert (setting.name, setting.origin) == ("root.users.max_child", "inherited")
    assert best(answer) == {"root.users.ana.max": "2 GiB"}


def test_an_am_limit_that_follows_the_free_vcores():
    steps = [job("hog", "b", count=3, duration="5m"), until("5s"), job("x", "a", am="1 GiB, 2 vcores"), TO_THE_END]
    answer = why("x", ANY, nodes(1, "16 GiB, 5 vcores"), steps)
    assert "allows 1 vcore for AMs = the cluster's free 2 vcores × max_am_share 0.5" in said(answer)
    assert "only memory is shared out" in said(answer)


def test_no_node_has_both_resources():
    shapes = [{"op": "add_node", "node": "n1", "resources": "8 GiB, 1 vcore"}, *nodes(2, "2 GiB, 4 vcores")[1:]]
    answer = why("x", ANY, shapes, job("x", "a", size=LARGE), TO_THE_END)
    assert (answer.outlook, answer.cause, answer.proposals) == ("never", "node_size", [])


def test_a_container_above_the_largest_allowed():
    answer = why("x", ANY, nodes(1, "32 GiB, 8 vcores"), job("x", "a", size="12 GiB, 1 vcore"), TO_THE_END)
    assert (answer.outlook, answer.chain[-1].setting.name) == ("failed", "scheduler.max_allocation")
    assert best(answer) == {"scheduler.max_allocation": "12 GiB"}


def test_a_container_above_every_node():
    answer = why("x", ANY, nodes(1, "4 GiB, 8 vcores"), job("x", "a", size="6 GiB, 1 vcore"), TO_THE_END)
    assert ("No node is large enough" in said(answer), answer.proposals) == (True, [])


def test_a_rejection_by_placement_has_only_its_reason():
    answer = why("x", "root: {queues: {p: {parent: true}}}", nodes(), job("x", "p"), TO_THE_END)
    assert (answer.outlook, said(answer)) == ("rejected", "x was rejected: root.p is not a leaf queue.")


def test_a_node_reserved_for_another():
    steps = [job("old", "a", count=6, duration="5m"), until("10s"), job("big", "b", size=LARGE), until("15s")]
    answer = why("x", ANY, nodes(), steps, job("x", "a"), TO_THE_END)
    assert worst(answer) == ("reserved", "")
    assert "reserved: 1 node, for big" in said(answer)
    assert best(answer) == {"scheduler.reservable_nodes": "0"}


@pytest.mark.parametrize(("relax", "words"), [(True, "in the hope of n1"), (False, "will run only at n1")])
def test_locality(relax, words):
    queues = "scheduler: {node_locality_threshold: 1, rack_locality_threshold: 1}\n" + ANY
    cluster = [nodes(1, SMALL)[0] | {"rack": "/near"}, *nodes(8)[1:]]
    ask = {"op": "ask", "app": "x", "count": 1, "resources": SMALL, "on": {"n1": 1, "/near": 1}, "relax": relax}
    steps = [job("old", "b", duration="5m"), until("2s"), {"op": "submit", "app": "x", "queue": "a"}, ask, until("1m")]
    answer = why("x", queues, cluster, steps, at=3000)
    assert (answer.cause, worst(answer)) == ("locality", ("locality", ""))
    assert words in said(answer)
    assert [each.helps for each in answer.proposals] == [True] * relax


def test_a_master_that_starts_up():
    answer = why("x", ANY, nodes(), job("x", "a", am=SMALL, am_startup="20s"), TO_THE_END)
    assert (answer.cause, answer.causes[0].ms, answer.causes[0].before_start_ms) == ("dependencies", 20_000, 0)
    assert "does not hold it back" in said(answer)


def test_a_dataset_that_comes_late():
    reader = job("x", "a")
    reader["stages"][0]["inputs"] = ["logs"]
    writer = job("w", "b", duration="5m")
    writer["stages"][0]["outputs"] = [{"name": "logs", "size": "1 MiB"}]
    answer = why("x", ANY, nodes(), writer, reader, TO_THE_END)
    assert (worst(answer), "it waits for the dataset logs" in said(answer)) == (("dependencies", "logs"), True)


def test_tasks_that_no_node_could_host():
    answer = why("x", ANY, nodes(1, SMALL), job("x", "a", size=LARGE, wait_for_nodes=True), TO_THE_END)
    assert (answer.outlook, answer.cause, worst(answer)[0]) == ("stuck", "no_host", "no_host")


def test_one_container_for_each_heartbeat():
    answer = why("x", ANY, nodes(1, "64 GiB, 64 vcores"), job("x", "a", count=60, duration="5m"), TO_THE_END)
    assert [(each.cause, each.ms) for each in answer.causes] == [("turn", 60_000)]
    assert best(answer) == {"scheduler.containers_per_heartbeat": "dynamic"}


def test_preemption_on_its_way_and_a_protected_queue():
    queues = "scheduler: {preemption: true}\nroot: {fair_share_timeout: 20s, queues: {a: {}, b: {preemptable: %s}}}"
    steps = [nodes(), job("hog", "b", count=8, duration="5m"), until("10s"), job("x", "a"), TO_THE_END]
    early, marked = (why("x", queues % "true", *steps, at=at) for at in (15_000, 35_000))
    assert [each.name for each in early.preemption if not each.passed] == ["timeout"]
    assert "of which 5s has passed" in early.preemption[3].text
    assert "is marked for it" in marked.preemption[-1].text
    protected = why("x", queues % "false", *steps)
    assert [each.name for each in protected.preemption if not each.passed] == ["victims"]
    assert "its queue is not preemptable (set at q.yaml:2)" in protected.spared[0]


def test_preemption_is_proposed_where_it_is_off():
    answer = why("x", ANY, nodes(), job("hog", "b", count=8, duration="1h"), until("10s"), job("x", "a"), TO_THE_END)
    assert best(answer) == {"scheduler.preemption": "true", "root.a.fair_share_timeout": "30s"}
    assert (answer.proposals[0].after.wait_ms, answer.proposals[0].after.preempted) == (45_000, 1)


def test_a_proposal_outlasts_a_reload():
    reload = {"op": "reload", "queues": {"root": {"queues": {"a": {"max_apps": 1}}}}}
    answer = why("y", ANY, nodes(), reload, job("x", "a"), job("y", "a"), TO_THE_END)
    assert answer.chain[1].setting.location is None  # the lines of the first file no longer hold
    assert best(answer) == {"root.a.max_apps": "2"}


@pytest.mark.parametrize(
    ("at", "words"), [(0, "has not been submitted yet"), (20_000, "Nothing holds x back"), (10**9, "has finished")]
)
def test_moments_without_a_wait(at, words):
    answer = why("x", ANY, nodes(), until("5s"), job("x", "a"), TO_THE_END, at=at)
    assert (words in said(answer), answer.cause, answer.proposals) == (True, None, [])


def test_a_name_that_is_used_twice():
    steps = [job("x", "a", duration="1h"), until("10s"), {"op": "finish", "app": "x"}, job("x", "b"), TO_THE_END]
    assert [why("x", ANY, nodes(), steps, at=at).queue for at in (500, 10_500, None)] == ["root.a", "root.b", "root.b"]


def test_an_unknown_app():
    assert "did you mean 'report'" in refusal(why, "reprot", ANY, nodes(), job("report", "a"))


def test_a_proposal_that_makes_preemption_circle_is_stopped():
    loaded = load(CIRCLING)
    before = Player(loaded.scenario)
    before.play()
    changes = {"scheduler.preemption": "true", "root.q2.fair_share_timeout": "30s", "root.q2.fair_share_threshold": "1"}
    (proposal,) = try_changes(loaded.scenario, 0, outcome_of(before, 0), [changes])
    assert "goes round in circles" in proposal.text and not proposal.helps
    assert proposal.after.finished < proposal.before.finished
