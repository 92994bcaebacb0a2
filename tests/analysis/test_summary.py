from typing import get_args, get_type_hints

import pytest

from support.inputs import load
from yarnsim.analysis.playing import summarize_played
from yarnsim.analysis.summary import Percentiles, percentiles, summarize
from yarnsim.analysis.wording import describe_blocked, describe_event, describe_step
from yarnsim.model.states import Blocked
from yarnsim.simulation.player import Player

# One slot, on a node that heartbeats at each whole second: a runs from 1 s to 11 s, and b from 11 s to 31 s.
ONE_SLOT = """\
cluster: {resources: "1 GiB, 1 vcore", phase: 0}
jobs:
  - {name: a, queue: team.x, stages: [{resources: "1 GiB, 1 vcore", duration: 10s}]}
  - {name: b, queue: team.y, submit: 2s, stages: [{resources: "1 GiB, 1 vcore", duration: 20s}]}
"""


def summary_of(text):
    loaded = load(text)
    player = Player(loaded.scenario)
    player.play()
    return summarize_played(loaded, player)


def test_percentiles_are_by_nearest_rank():
    assert percentiles([1000 * n for n in range(100, 0, -1)]) == Percentiles(50.5, 50, 95, 99, 100)
    assert percentiles([]) is None


def test_a_run_that_outlasts_the_clock_leaves_no_app_stuck():
    summary = summary_of(ONE_SLOT.replace("10s", "30000d").replace("20s", "30000d"))
    assert [(problem.state, problem.examples) for problem in summary.problems] == [("unfinished", ["b"])]


def test_a_queues_use_and_share_are_compared_in_its_dominant_type():
    root = summary_of(ONE_SLOT.replace('cluster: {resources: "1 GiB', 'cluster: {resources: "8 GiB')).queues[0]
    assert root.dominant_type == "vcores"
    assert root.used["vcores"] / root.fair_share["vcores"] == pytest.approx(root.use_of_fair_share)


def test_figures_agree_with_a_run_worked_out_by_hand():
    summary = summary_of(ONE_SLOT)
    queues = {queue.name: queue for queue in summary.queues}
    assert (summary.apps, summary.finished, summary.containers, summary.makespan_s) == (2, 2, 2, 31)
    assert summary.utilization["memory"] * summary.simulated_s == pytest.approx(30)
    assert queues["root.team"].wait_s == Percentiles(5, 1, 9, 9, 9)
    assert queues["root.team.y"].completion_s.max == 29
    # x's share is the whole node from the first update, at 0.5 s, and half of it from 2.5 s until it ends.
    assert queues["root.team.x"].use_of_fair_share == pytest.approx(10 / (2 + 8.5 / 2), rel=0.05)
    assert summary.problems == []


def test_a_run_can_be_summarized_at_any_moment():
    player = Player(load(ONE_SLOT).scenario)
    assert summarize(player.simulation).apps == 0
    player.play_until(5000)
    summary = summarize(player.simulation)
    assert (summary.finished, summary.unfinished, summary.makespan_s) == (0, 2, 0)
    reasons = {problem.examples[0]: problem.reason for problem in summary.problems}
    assert reasons["a"] == "it has all that it asked for"
    assert reasons["b"].startswith("no node has room")


def test_apps_that_are_stuck_for_one_reason_are_counted_together():
    summary = summary_of(
        """\
queues: {root: {queues: {q: {max_am_share: 0.1}}}}
cluster: {resources: "8 GiB, 16 vcores"}
generators: [{name: g, count: 30, queue: q, am: "2 GiB, 1 vcore", stages: [{resources: 1 GiB, duration: 1s}]}]
jobs: [{name: big, queue: q, am: 9 GiB, stages: [{resources: 1 GiB, duration: 1s}]}]
"""
    )
    stuck, rejected = summary.problems
    assert (stuck.state, stuck.apps, stuck.examples) == ("stuck", 30, ["g-1", "g-2", "g-3"])
    assert stuck.reason == "with its AM, the AMs of root.q would hold 2 GiB, and may hold 820 MiB (max_am_share)"
    assert (rejected.state, rejected.examples, summary.rejected) == ("rejected", ["big"], 1)


def test_every_rule_has_its_own_words():
    rules = get_args(get_type_hints(Blocked)["rule"])
    assert len({describe_blocked(Blocked(rule=rule, owner="q", unit="gpu")) for rule in rules}) == len(rules)


def test_events_and_steps_in_words():
    assert describe_event({"t": 0, "event": "rejected", "app": "{a}", "reason": "why"}) == "{a} is rejected: why"
    assert describe_event({"t": 0, "event": "drained", "node": "n"}) == "drained node=n"
    steps = load("[{op: submit, app: a}, {op: run, until: 90s}, {op: expect, app: a, used: 1g}]").scenario.steps
    assert list(map(describe_step, steps)) == [
        "user submits a to default",
        "run until 1m30s",
        "expect app: a; used: 1 GiB",
    ]
