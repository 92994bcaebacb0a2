"""Workflows through the whole engine, with a plan and without."""

import pytest

from support.running import play
from support.workflows import PAPER_COSTS, PAPER_EDGES, graph, node, processors, run, script, stage, submit
from yarnsim.analysis.plans import task_courses

REBALANCING = {"rebalance": True}


def courses(played):
    return {course.name: course for course in task_courses(played.simulation, "flow")}


def actual_nodes(played):
    return {name: course.actual.node for name, course in courses(played).items()}


def near(seconds, within=0.5):
    return pytest.approx(seconds + within / 2, abs=within / 2)


@pytest.mark.parametrize(("planner", "makespan"), [("heft", 80), ("pegasus", 93)])
def test_the_papers_graph_runs_as_planned(planner, makespan):
    played = play(script(*processors(3), submit(graph(PAPER_COSTS, PAPER_EDGES), planner)))
    (plan,) = played.summary.plans
    assert (plan.planned_makespan_s, plan.actual_makespan_s, plan.replans) == (makespan, near(makespan, 1), 0)
    for course in courses(played).values():
        assert course.actual.node == course.planned.node
        assert 0 <= course.actual.end - course.planned.end <= 1000


@pytest.mark.parametrize(("second", "end", "moved"), [("P1", 20, 0), ("P2", 27, 7 * 2**20)])
def test_without_a_plan_data_is_paid_for_where_it_moves(second, end, moved):
    stages = [stage("a", runs_on=["P1"]), stage("b", runs_on=[second], receives={"a": "7 MiB"})]
    summary = play(script(*processors(2), submit(stages, None))).summary
    assert (summary.makespan_s, summary.tasks.bytes_moved, summary.plans) == (near(end), moved, [])


def test_only_the_part_of_a_stages_data_that_lies_elsewhere_moves():
    stages = [stage("a", count=4), stage("b", receives={"a": "8 MiB"})]
    assert play(script(*processors(4), submit(stages, None))).summary.makespan_s == near(26)


@pytest.mark.parametrize(("planner", "end"), [("heft", 40), (None, 47)])
def test_a_plan_lets_data_travel_while_the_node_is_busy(planner, end):
    stages = [stage("a", runs_on=["P1"]), stage("busy", "30s", runs_on=["P2"])]
    stages.append(stage("b", runs_on=["P2"], receives={"a": "7 MiB"}))
    assert play(script(*processors(2), submit(stages, planner))).summary.makespan_s == near(end)


def test_a_ready_task_waits_for_the_one_planned_before_it():
    stages = [stage("a", "2s", runs_on=["P1"]), stage("b", "30s", ["a"], runs_on=["P2"]), stage("c", runs_on=["P2"])]
    played = play(script(*processors(2), submit(stages)))
    assert [event["stage"] for event in played.of("task_started")] == ["a", "b", "c"]


def test_the_queues_maximum_holds_against_the_plan():
    root = {"queues": {"default": {"max": "1 GiB, 1 vcore"}}}
    (plan,) = play(script(*processors(3), submit([stage("a", count=3)]), root=root)).summary.plans
    assert (plan.planned_makespan_s, plan.actual_makespan_s) == (10, near(30, 1))


def test_it_plans_around_masters_and_running_containers():
    other = submit([stage("long", "1000s")], None, app="other")
    played = play(script(*processors(3), other, run("1s"), submit([stage("a", count=2)], am="1 GiB, 1 vcore")))
    assert actual_nodes(played) == {"a[0]": "P3", "a[1]": "P3"}


@pytest.mark.parametrize("op", ["remove_node", "drain_node"])
def test_it_plans_again_when_a_node_leaves(op):
    nodes = [node("P1", speed=10), node("P2"), node("P3", speed=2)]
    stages = [stage("a"), stage("b", after=["a"]), stage("c", after=["b"])]
    played = play(script(*nodes, submit(stages), run("1500ms"), {"op": op, "node": "P1"}))
    assert {course.planned.node for course in courses(played).values()} == {"P1"}
    assert actual_nodes(played) == {"a": "P1", "b": "P3" if op == "remove_node" else "P1", "c": "P3"}
    assert played.summary.finished == 1
    assert played.summary.plans[0].replans >= 1


def test_it_plans_again_when_a_retry_excludes_a_node():
    nodes = [node("P1", speed=10), node("P2"), node("P3", speed=2)]
    stages = [stage("a", fail={"on_nodes": ["P1"]}), stage("b", "1s", receives={"a": "1 GiB"})]
    played = play(script(*nodes, submit(stages)))
    assert played.nodes() == ["P1", "P1", "P3", "P3"]
    assert [event["reason"] for event in played.of("planned")] == ["its master has started", "a task failed on P1"]


def test_it_plans_again_when_a_master_settles_on_a_planned_node():
    stages = [stage("a", runs_on=["P2"]), stage("b", after=["a"], duration_on={"P1": "1s"})]
    squatter = {"op": "submit", "app": "squatter", "am": "1 GiB, 1 vcore"}
    played = play(script(*processors(2), submit(stages), run("1s"), squatter))
    assert (courses(played)["b"].planned.node, actual_nodes(played)["b"]) == ("P1", "P2")
    assert played.of("planned")[1]["reason"] == "the room on P1 is taken"


def test_many_failures_cause_few_plans():
    stages = [stage("a", "1s", count=400, fail={"times": 1})]
    summary = play(script(*processors(8), submit(stages, retries={"per_node": 1}))).summary
    assert (summary.tasks.succeeded, summary.tasks.failed_runs) == (400, 400)
    assert 10 <= summary.plans[0].replans <= 50


def test_a_task_is_planned_once_its_node_joins():
    stages = [stage("a"), stage("b", after=["a"], runs_on=["gpu"])]
    played = play(script(node("P1"), submit(stages), run("60s"), node("G", node_class="gpu")))
    assert actual_nodes(played) == {"a": "P1", "b": "G"}
    assert (played.summary.plans[0].planned_makespan_s, played.summary.makespan_s) == (70, near(70))


def test_a_task_that_waits_for_another_job_does_not_hold_up_what_that_job_needs():
    ours = [stage("reader", "50s", inputs=["theirs"]), stage("writer", outputs=[{"name": "ours", "size": 1}])]
    theirs = [stage("between", inputs=["ours"], outputs=[{"name": "theirs", "size": 1}])]
    assert play(script(node("P1"), submit(ours), submit(theirs, None, app="other"))).summary.finished == 2


def donor_example(duration, planner):
    """n2 seems taken for long, so all is planned for n1. Then the app that holds n2 ends."""
    other = submit([stage("long", "1000s", runs_on=["n2"])], None, app="other")
    flow = submit([stage(name, duration) for name in "XYZ"], planner)
    return play(script(node("n1"), node("n2"), other, run("1s"), flow, {"op": "finish", "app": "other"}))


def test_c3_the_last_task_moves_to_the_idle_node_and_the_next_stays():
    played = donor_example("10s", REBALANCING)
    assert actual_nodes(played) == {"X": "n1", "Y": "n1", "Z": "n2"}
    assert [(event["stage"], event["from"], event["to"]) for event in played.of("task_moved")] == [("Z", "n1", "n2")]
    (plan,) = played.summary.plans
    assert (plan.planned_makespan_s, plan.actual_makespan_s, plan.moves) == (30, near(20), 1)


def test_c3_nothing_moves_without_rebalancing():
    assert donor_example("10s", "heft").summary.plans[0].actual_makespan_s == near(30)


def test_c3_short_tasks_do_not_gain_the_penalty():
    assert set(actual_nodes(donor_example("1s", REBALANCING)).values()) == {"n1"}
    assert actual_nodes(donor_example("1s", REBALANCING | {"move_penalty": "0s"}))["Z"] == "n2"


def test_a_stuck_job_that_rebalances_lets_the_run_end():
    root = {"queues": {"default": {"max": "1 GiB, 1 vcore"}}}
    nodes = [node(name, "2 GiB, 2 vcores") for name in "ab"]
    summary = play(script(*nodes, submit([stage("a", resources="2 GiB")], REBALANCING), root=root)).summary
    assert (summary.problems[0].state, summary.plans[0].actual_makespan_s) == ("stuck", None)
    assert summary.simulated_s < 10
