"""Failures, retries and profiles. C1 and C2 are worked examples of COMPSs's rules."""

import pytest

from support.inputs import load
from support.running import Played, play
from yarnsim.simulation import inspection
from yarnsim.simulation.ledger import Profile
from yarnsim.simulation.player import Player


def workload(stage, nodes=3, job="", more=""):
    steps = [f'op: add_node, node: n{number + 1}, resources: "4 GiB, 4 vcores"' for number in range(nodes)]
    steps.append(f"op: submit, app: job, {job} stages: [{{resources: 1 GiB, duration: 5s, {stage}}}]")
    return "".join(f"- {{{step}}}\n" for step in steps) + more + "- {op: run}"


@pytest.mark.parametrize(
    ("fail", "nodes", "runs", "end"),
    [
        ("{}", 3, "n1 n1 n2 n2", "failed"),
        ("{on_nodes: n1}", 3, "n1 n1 n2", "finished"),
        ("{}", 1, "n1 n1 n1 n1", "failed"),
    ],
)
def test_c1_retries(fail, nodes, runs, end):
    played = play(workload(f"fail: {fail}", nodes))
    assert (played.nodes(), played.events[-1]["event"]) == (runs.split(), end)


@pytest.mark.parametrize(
    ("mode", "end", "outcomes"),
    [
        ("fail", "failed", "failed cancelled cancelled cancelled"),
        ("ignore", "finished", "ignored succeeded succeeded succeeded"),
        ("cancel_successors", "finished", "failed cancelled cancelled succeeded"),
    ],
)
def test_c1_the_other_modes_run_it_once(mode, end, outcomes):
    played = play(f"""
jobs:
  name: job
  stages:
    - {{name: a, resources: 1 GiB, duration: 5s, fail: {{}}, on_failure: {mode}}}
    - {{name: child, resources: 1 GiB, duration: 5s}}
    - {{name: grandchild, resources: 1 GiB, duration: 5s}}
    - {{name: aside, resources: 1 GiB, duration: 1m, after: []}}
""")
    ended = {event["stage"]: event["outcome"] for event in played.of("task_ended")}
    assert [ended[name] for name in ("a", "child", "grandchild", "aside")] == outcomes.split()
    assert (len(played.of("task_started", stage="a")), played.events[-1]["event"]) == (1, end)


def test_tries_and_placements_can_be_set():
    played = play(workload("fail: {after: 40%}", job="retries: {per_node: 1, placements: 3},"))
    assert played.spans() == [("n1", 1, 3), ("n2", 3, 5), ("n3", 5, 7)]
    assert played.of("failed")[0]["reason"] == "a task of stage 1 failed 3 times"


def test_a_retry_whose_node_has_gone_is_placed_afresh():
    played = play(workload("fail: {times: 1}", more="- {op: run, until: 6200}\n- {op: remove_node, node: n1}\n"))
    assert (played.nodes(), played.summary.finished) == (["n1", "n2"], 1)


def test_a_retry_does_not_wait_for_a_node_that_its_own_master_fills():
    played = play(workload("fail: {times: 2}", nodes=2, job="am: 4 GiB,"))
    assert (played.nodes(), played.summary.finished) == (["n1", "n2", "n2", "n2"], 1)


def test_scripted_failures_name_their_tasks():
    played = play(workload("count: 6, fail: {tasks: [1, 4], times: 2}"))
    assert sorted(event["task"] for event in played.of("run_failed")) == [1, 1, 4, 4]


def test_every_configuration_meets_the_same_failures():
    def failures(nodes, seed):
        scenario = load(workload("count: 400, fail: {probability: 10%}", nodes), seed=seed).scenario
        return {(event["task"], event["failures"]) for event in Played(scenario).of("run_failed")}

    assert failures(3, seed=1) == failures(11, seed=1) != failures(3, seed=2)
    assert 25 < len(failures(3, seed=1)) < 65


LARGE = """
queues: {scheduler: {max_allocation: 32 GiB}}
cluster: {resources: "4 GiB, 4 vcores", phase: 0}
jobs: {name: job, wait_for_nodes: true, stages: {name: big, resources: 16 GiB, duration: 5s}}
"""


@pytest.mark.parametrize(
    ("event", "node"), [("add: {resources: '16 GiB, 1 vcore', phase: 0}", "n1"), ("resize: n0, to: 16 GiB", "n0")]
)
def test_a_blocked_task_returns_when_a_node_joins_or_grows(event, node):
    played = play(LARGE + f"events: {{at: 1m, {event}}}")
    assert (played.seconds("blocked"), played.seconds("unblocked"), played.spans()) == ([0], [60], [(node, 61, 66)])


def test_a_run_with_only_blocked_tasks_ends_and_says_so():
    played = play(LARGE)
    assert played.summary.problems[0].reason == "no node could host the tasks of its stage big"
    assert inspection.app_state(played.simulation, "job").demand["memory"] == 0


@pytest.mark.parametrize(("old", "new"), [("wait_for_nodes: true", "am_startup: 0"), ("16 GiB", "33 GiB")])
def test_otherwise_an_ask_that_is_too_large_fails_the_app(old, new):
    assert play(LARGE.replace(old, new)).summary.failed == 1


def test_c2_profiles():
    merged = Profile([100, 200])
    merged.merge(Profile([600]))
    assert (merged.count, merged.least, merged.mean(), merged.most) == (3, 100, 300, 600)
    assert Profile([10, 11, 11, 11]).mean() == 10.75


def test_requests_expect_the_declared_duration_until_one_is_learned():
    player = Player(
        load("""
cluster: {resources: "1 GiB, 1 vcore", phase: 0}
events: [{at: 1m, crash: n0, downtime: 1s}]
jobs:
  - {name: first, stages: {count: 2, resources: 1 GiB, duration: [4s, 10s], profile: sort, fail: {times: 1, after: 0}}}
  - {name: second, submit: 2m, stages: {resources: 1 GiB, duration: 30s, profile: sort}}
  - {name: plain, submit: 2m, stages: {resources: 1 GiB, duration: 20s}}
""").scenario
    )

    def expected(app, at):
        player.play_until(at)
        return player.simulation.apps.attempt_of(app).requests[0].expected_duration

    assert [expected("first", 0), expected("second", 120_000), expected("plain", 120_000)] == [10_000, 7000, 20_000]
    player.play()
    learned = inspection.task_totals(player.simulation).profiles["sort"]
    assert (learned.count, learned.min_s, learned.max_s) == (3, 4, 30)
