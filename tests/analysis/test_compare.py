from importlib.resources import files

import msgspec
import pytest
from msgspec.structs import replace

import yarnsim
from support.contests import QUEUES, goals_of, rivals
from support.inputs import refusal
from yarnsim.analysis.changes import Difference
from yarnsim.analysis.compare import Comparison, compare
from yarnsim.analysis.goals import read_goals


def compared(settings, *goals, variants=None):
    variants = variants or rivals()
    return compare(variants.scenario({}), variants.scenario(settings), goals_of(*goals) if goals else ())


def queue(result, name):
    return next(each for each in result.queues if each.name == name)


def test_a_weight_moves_time_from_one_queue_to_another():
    result = compared({"web.weight": "3"})
    web = queue(result, "root.web")
    assert result.differences == [Difference("root.web.weight", "1", "3")]
    # Eight tasks of 10 s take four waves on two slots, and two waves on four.
    assert 40 < web.a.completion_s.mean < 56 and 20 < web.b.completion_s.mean < 34
    assert (web.verdict, queue(result, "root.batch").verdict) == ("gains", "same")
    assert (result.sped_up, result.slowed) == (0.75, 0)
    assert {app.name for app in result.most_sped_up} == {"page-1", "page-2", "page-3"}


def test_nothing_differs_from_itself():
    result = compared({})
    assert (result.differences, result.slowed, result.sped_up) == ([], 0, 0)
    assert {each.verdict for each in result.queues} == {"same"}


def test_an_app_that_starts_at_last_is_a_gain_even_if_it_never_finishes():
    case = files("yarnsim.examples") / "casebook" / "threshold-of-one"
    sides = (yarnsim.load(case / "scenario.yaml", queues=case / name) for name in ("queues.yaml", "fixed.yaml"))
    starved = queue(compare(*(side.scenario for side in sides)), "root.b")
    assert (starved.verdict, starved.reasons) == ("gains", ["apps that never start 1 → 0"])


def test_a_queue_with_apps_on_one_side_only_is_not_the_same():
    a = rivals().scenario({})
    moved = (replace(step, queue="new") if getattr(step, "queue", "").endswith("web") else step for step in a.steps)
    result = compare(a, replace(a, steps=tuple(moved)))
    assert [queue(result, name).verdict for name in ("root.web", "root.new")] == ["only A", "only B"]


def test_a_smaller_cluster():
    result = compared({"nodes": "2"})
    assert result.differences == [Difference("nodes", "4 × (2 GiB, 2 vcores)", "2 × (2 GiB, 2 vcores)")]
    assert result.b.makespan_s == pytest.approx(2 * result.a.makespan_s, rel=0.1)
    assert queue(result, "root.batch").verdict == "loses"


def test_preempted_work_is_the_time_that_the_victims_had_run():
    workload = """
cluster: [{resources: "2 GiB, 2 vcores", phase: 0s}]
jobs:
  - {name: hog, queue: batch, stages: [{count: 2, resources: "1 GiB, 1 vcore", duration: 10m}]}
  - {name: page, submit: 100s, queue: web, stages: [{resources: "1 GiB, 1 vcore", duration: 10s}]}
"""
    queues = "root: {queues: {web: {fair_share_timeout: 5s, fair_share_threshold: 1}, batch: {}}}"
    result = compared({"scheduler.preemption": "true"}, variants=rivals(workload, queues))
    batch = queue(result, "root.batch")
    assert (batch.a.preempted_work_s, batch.b.preempted) == (0, 1)
    assert batch.b.preempted_work_s == pytest.approx(
        100 + 5 + 15, abs=2.5
    )  # the timeout, then the wait before the kill
    assert (batch.verdict, queue(result, "root.web").verdict) == ("loses", "gains")


def test_goals_are_judged_on_both_sides():
    result = compared({"web.weight": "3"}, "queue: web, max_completion: 36s, p50_wait: 1ms", "utilization: 50%")
    assert [(a.measure, a.met, b.met) for a, b in zip(result.goals_a, result.goals, strict=True)] == [
        ("p50_wait", False, False),
        ("max_completion", False, True),
        ("utilization", True, True),
    ]
    assert result.goals[1].text == "max completion of root.web at most 36s"
    assert not result.meets_goals


@pytest.mark.parametrize("settings", [{"web.max_apps": "0"}, {"web.max": "0 GiB"}])
def test_shutting_a_queue_out_meets_no_goal(settings):
    result = compared(settings, "queue: web, p95_wait: 1h", "makespan: 1h")
    assert [(goal.met, goal.actual_text) for goal in result.goals] == [(False, "never")] * 2
    assert (queue(result, "root.web").verdict, result.slowed) == ("loses", 0.75)
    assert msgspec.json.decode(msgspec.json.encode(result), type=Comparison) == result


def test_rejected_apps_count_against_the_queue_that_they_asked_for():
    closed = QUEUES.replace("web:", "site:") + "placement: [{rule: specified, create: false}, {rule: reject}]"
    result = compare(
        rivals().given.scenario, rivals(queues=closed).given.scenario, goals_of("queue: web, p95_wait: 1h")
    )
    assert (queue(result, "root.web").b.unfinished, result.meets_goals) == (3, False)


def test_a_goal_for_a_queue_without_apps_is_a_mistake():
    message = refusal(compared, {}, "queue: wbe, p95_wait: 1m")
    assert message == "goals.yaml:1: no app goes to root.wbe; did you mean 'root.web'?"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("goals:\n- queue: web\n  p95_wait: 60", "g:3: p95_wait: 60 needs a unit of time"),
        ("goals:\n- queue: web\n  p95wait: 1m", "g:3: unknown key 'p95wait'; did you mean 'p95_wait'?"),
        ("goals:\n- queue: web", "g:2: goals: a goal needs a limit"),
        ("goals:\n- queue: web\n  makespan: 1h", "makespan is a goal for the whole cluster"),
        ("goals:\n- max_wait: 1m\n  p95_wait:", "g:3: p95_wait: a value is missing"),
        ("goals: []", "g: there are no goals"),
    ],
)
def test_mistakes_in_a_goals_file(text, message):
    assert message in refusal(read_goals, text.encode(), "g")


def test_apps_that_only_warm_up_a_window_are_not_judged():
    result = compared({"web.weight": "3"}, variants=rivals(window="40s..10m"))
    assert [(each.name, each.a.apps) for each in result.queues] == [("root", 2), ("root.web", 2)]
