"""The planner on its own: the worked examples, and a plain HEFT to compare with."""

from itertools import product
from random import Random

import pytest

from support.inputs import load, refusal
from support.workflows import PAPER_COSTS, PAPER_EDGES, graph, node, processors, script, stage, submit
from yarnsim.analysis.plans import plan_alone
from yarnsim.model.jobs import Stage
from yarnsim.model.planning import Planner
from yarnsim.model.queues import Config
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import AddNode, SetNetwork, Submit
from yarnsim.simulation.planning.ranks import Vertex, by_downward_rank, by_upward_rank
from yarnsim.simulation.stages import StageRun


def plan_of(nodes, stages, planner="heft", **options):
    return plan_alone(load(script(*nodes, submit(stages, planner), **options)).scenario)


def schedule(plan):
    return {task.name: (task.node, task.start, task.end) for task in plan.tasks}


@pytest.mark.parametrize(
    ("order_of", "ranks", "order"),
    [
        (
            by_upward_rank,
            [108, 77, 80, 80, 69, 63.333, 42.667, 35.667, 44.333, 14.667],
            [1, 3, 4, 2, 5, 6, 9, 7, 8, 10],
        ),
        (by_downward_rank, [0, 31, 25, 22, 24, 27, 62.333, 66.667, 63.667, 93.333], [1, 4, 5, 3, 6, 2, 7, 9, 8, 10]),
    ],
)
def test_h1_ranks(order_of, ranks, order):
    spec = Stage(resources={}, duration=0)
    vertices = [Vertex(StageRun(position, spec, ("memory", "vcores"))) for position in range(10)]
    for vertex, costs in zip(vertices, PAPER_COSTS, strict=True):
        vertex.cost = sum(costs) / 3
    for (parent, child), cost in PAPER_EDGES.items():
        vertices[child - 1].parents[vertices[parent - 1]] = float(cost)
    assert [vertex.stage.position + 1 for vertex in order_of(vertices)] == order
    assert [round(vertex.rank, 3) for vertex in vertices] == ranks


def test_h1_as_published():
    plan = plan_of(processors(3), graph(PAPER_COSTS, PAPER_EDGES))
    assert plan.makespan_s == 80
    assert schedule(plan) == {
        "T2": ("P1", 27, 40),
        "T8": ("P1", 57, 62),
        "T4": ("P2", 18, 26),
        "T6": ("P2", 26, 42),
        "T9": ("P2", 56, 68),
        "T10": ("P2", 73, 80),
        "T1": ("P3", 0, 9),
        "T3": ("P3", 9, 28),
        "T5": ("P3", 28, 38),
        "T7": ("P3", 38, 49),
    }


def test_h1_as_pegasus_plans_it():
    plan = plan_of(processors(3), graph(PAPER_COSTS, PAPER_EDGES), "pegasus")
    assert plan.makespan_s == 93
    assert schedule(plan) == {
        "T3": ("P1", 21, 32),
        "T2": ("P1", 32, 45),
        "T7": ("P1", 45, 52),
        "T9": ("P1", 52, 70),
        "T8": ("P1", 70, 75),
        "T4": ("P2", 18, 26),
        "T10": ("P2", 86, 93),
        "T1": ("P3", 0, 9),
        "T5": ("P3", 9, 19),
        "T6": ("P3", 19, 28),
    }


@pytest.mark.parametrize(("insertion", "third", "makespan"), [(True, ("P2", 0, 3), 10), (False, ("P1", 2, 12), 12)])
def test_h2_insertion(insertion, third, makespan):
    plan = plan_of(processors(2), graph([(2, 20), (30, 4), (10, 3)], {(1, 2): 4}), {"insertion": insertion})
    assert schedule(plan) == {"T1": ("P1", 0, 2), "T2": ("P2", 6, 10), "T3": third}
    assert plan.makespan_s == makespan


def test_h3_an_edge_costs_its_size_over_the_bandwidth():
    plan = plan_of(processors(2), graph([(10, 50), (5, 4)], {(1, 2): 2}), bandwidth="5 MiB/s")
    assert (schedule(plan)["T2"], plan.makespan_s) == (("P2", 10.4, 14.4), 14.4)


def test_a_node_runs_as_many_tasks_as_fit_after_rounding():
    plan = plan_of([node("n", "4 GiB, 8 vcores")], [stage("a", count=3, resources="1100 MiB, 1 vcore")])
    assert schedule(plan) == {"a[0]": ("n", 0, 10), "a[1]": ("n", 0, 10), "a[2]": ("n", 10, 20)}


def test_a_name_goes_before_a_class_and_a_class_before_the_speed():
    nodes = [node("a", node_class="gpu", speed=4), node("b", node_class="gpu", speed=4), node("c", speed=4)]
    stages = [stage(name, "40s", runs_on=[name], duration_on={"a": "1s", "gpu": "2s"}) for name in "abc"]
    assert schedule(plan_of(nodes, stages)) == {"a": ("a", 0, 1), "b": ("b", 0, 2), "c": ("c", 0, 10)}


def test_tasks_that_take_no_time_still_precede_their_children():
    stages = [stage("last", "5s", ["middle"]), stage("middle", "0s", ["first"]), stage("first", "0s")]
    assert plan_of(processors(1), stages).makespan_s == 5


def test_delays_datasets_and_required_labels_are_planned_for():
    nodes = [node("P1"), node("P2", datacenter="east", machine="a")]
    data = {"op": "add_dataset", "name": "logs", "size": "7 MiB", "nodes": ["P1"]}
    east = {"datacenter": "east", "machine": "a", "mode": "require"}
    stages = [
        stage("reader", inputs=["result"], runs_on=["P1"]),
        stage("writer", inputs=["logs"], affinity=east, delay="3s", outputs=[{"name": "result", "size": 0}]),
    ]
    assert schedule(plan_of([*nodes, data], stages)) == {"writer": ("P2", 3, 20), "reader": ("P1", 20, 30)}


@pytest.mark.parametrize(
    ("stages", "cause"),
    [
        ([stage("a", after=["b"]), stage("b", receives={"a": 1})], "cycle: a -> b -> a"),
        ([stage("a", runs_on=["P11"])], "no node can run 'a' of flow: there is no node or node class named 'P11'; did"),
        ([stage("a", resources="2 GiB, 1 vcore")], "no node can run 'a' of flow: it needs 2 GiB, 1 vcore"),
        ([stage("a", affinity={"datacenter": "x", "machine": "y", "mode": "require"})], "no node can run 'a'"),
        ([stage("a", "30000d", count=2)], "'a' would end after more than 100 years"),
    ],
)
def test_refusals_name_the_task(stages, cause):
    assert cause in refusal(plan_of, processors(1), stages)


def test_a_task_above_the_largest_allowed_container_is_refused_by_name():
    nodes, stages = [node("n", "64 GiB, 8 vcores")], [stage("a"), stage("big", after=["a"], resources="9 GiB")]
    assert "no node can run 'big': it asks for 9216 MB" in refusal(plan_of, nodes, stages)


def test_a_misspelt_class_is_pointed_out():
    loaded = load(script(node("n", node_class="fast"), submit([stage("a", duration_on={"fats": "1s"})], None)))
    assert [note.message for note in loaded.notes] == [
        "there is no node or node class named 'fats'; did you mean 'fast'?"
    ]


def plain_heft(cores, needs, costs, edges, planner):
    """Straight from the definition, trying each start at which anything changes."""
    tasks = range(len(costs))
    slots = [[count // needs[task] for count in cores] for task in tasks]
    mean = [sum(map(int.__mul__, costs[task], slots[task], strict=True)) / sum(slots[task]) for task in tasks]
    rank = dict.fromkeys(tasks, 0)
    if planner.rank == "upward":
        for task in reversed(tasks):
            rank[task] = min([rank[b] - cost for (a, b), cost in edges.items() if a == task], default=0) - mean[task]
    else:
        for task in tasks:
            rank[task] = max([rank[a] + mean[a] + cost for (a, b), cost in edges.items() if b == task], default=0)
    placed = {}

    def earliest(task, host):
        parents = [(placed[a], cost) for (a, b), cost in edges.items() if b == task]
        ready = max([end + cost * (where != host) for (where, _, end), cost in parents], default=0)
        there = [(start, end, needs[other]) for other, (where, start, end) in placed.items() if where == host]
        for start in sorted({ready, *(end for _, end, _ in there if end > ready)}):
            until = start + costs[task][host] if planner.insertion else float("inf")
            times = {start, *(other for other, _, _ in there if start < other < until)}
            if all(needs[task] + sum(n for a, b, n in there if a <= time < b) <= cores[host] for time in times):
                break
        return start + costs[task][host], host, start

    for task in sorted(tasks, key=lambda task: round(rank[task], 3)):
        end, host, start = min(earliest(task, host) for host in range(len(cores)) if slots[task][host])
        placed[task] = host, start, end
    return {f"t{task}": (f"n{host}", start / 1000, end / 1000) for task, (host, start, end) in placed.items()}


@pytest.mark.parametrize(("seed", "rank", "insertion"), list(product(range(12), ["upward", "downward"], [True, False])))
def test_it_agrees_with_a_plain_heft(seed, rank, insertion):
    random, planner = Random(seed), Planner(rank=rank, insertion=insertion)
    cores = [4, *(random.choice([1, 2, 3]) for _ in range(random.randint(0, 3)))]
    needs = [random.choice([1, 1, 2, 3]) for _ in range(60)]
    costs = [[random.choice([10, 20, random.randint(1, 90)]) for _ in cores] for _ in needs]
    edges = {(a, b): random.randint(1, 70) for b in range(len(needs)) for a in range(b) if random.random() < 0.04}
    stages = tuple(
        Stage(
            name=f"t{task}",
            resources={"memory": 1024, "vcores": need},
            duration=0,
            duration_on={f"n{host}": cost for host, cost in enumerate(costs[task])},
            after=(),
            receives={f"t{a}": cost for (a, b), cost in edges.items() if b == task},
        )
        for task, need in enumerate(needs)
    )
    nodes = [AddNode(node=f"n{host}", resources={"memory": 8192, "vcores": count}) for host, count in enumerate(cores)]
    steps = (SetNetwork(bandwidth=1000), *nodes, Submit(app="flow", planner=planner, stages=stages))
    plan = plan_alone(Scenario(config=Config(), steps=steps))
    assert schedule(plan) == plain_heft(cores, needs, costs, edges, planner)
