"""Elektron's scheduling window."""

import pytest

from support.inputs import load, refusal
from support.random_runs import events_of
from yarnsim.model.window import WindowSpec
from yarnsim.scheduler.switching import light_to_heavy, next_policy

SHAPES = {"M": (2, 2, 30), "H": (2, 4, 60), "L": (4, 1, 10)}  # count, vcores, watts


def script(window, node, jobs, rest="", leaf=""):
    submits = "".join(f"  - {{op: submit, app: {app}, queue: q, stages: [{stage}]}}\n" for app, stage in jobs.items())
    return load(f"""
queues:
  scheduler: {{containers_per_heartbeat: unlimited, min_allocation: 512 MiB, increment: 512 MiB}}
  root: {{queues: {{q: {{policy: fifo, window: {window}{leaf}}}}}}}
steps:
  - {{op: add_node, node: n1, {node}}}
{submits}  - {{op: update}}
{rest}""").scenario


def stage(count, vcores, watts=None, memory=512, more=""):
    draw = "" if watts is None else f", watts: {watts}"
    return f"{{count: {count}, resources: {{memory: {memory}, vcores: {vcores}}}, duration: 10s{draw}{more}}}"


def of_kind(kind, scenario):
    return [event for event in events_of(scenario) if event["event"] == kind]


@pytest.mark.parametrize(
    ("vcores", "memory", "window"),
    [(10, 8192, (4, 2)), (8, 8192, (3, 1)), (10, 2048, (2, 1)), (16, 9216, (9, 3)), (1, 8192, None)],
)
def test_a_window_is_sized_to_fill_the_free_space(vcores, memory, window):
    # One large node, of which a guest in another queue holds all but the space that is to be free.
    jobs = {"a": stage(3, 2, memory=1024), "b": stage(2, 3, memory=2048), "c": stage(4, 1)}
    submits = "".join(f"  - {{op: submit, app: {app}, queue: q, stages: [{each}]}}\n" for app, each in jobs.items())
    scenario = load(f"""
queues:
  scheduler: {{min_allocation: 512 MiB, increment: 512 MiB}}
  root: {{queues: {{q: {{policy: fifo, window: {{size: fill}}}}}}}}
steps:
  - {{op: add_node, node: n1, resources: {{memory: {memory + 4096}, vcores: {vcores + 4}}}}}
  - {{op: submit, app: guest, queue: other, stages: [{stage(1, 4, memory=4096)}]}}
  - {{op: run, until: 1s}}
{submits}  - {{op: update}}
""").scenario
    opened = [(event["size"], event["groups"]) for event in of_kind("window", scenario)]
    assert opened == ([window] if window else [])


@pytest.mark.parametrize(
    ("policy", "watts", "order"),
    [
        ("first-fit", "", "M"),
        ("bin-packing", "", "LLLLMM"),
        ("max-min", "", "HLHL"),
        ("max-greedymins", "", "HLLLLM"),
        ("first-fit", ", watts: 100", "M"),
        ("bin-packing", ", watts: 100", "LLLLMM"),
        ("max-min", ", watts: 100", "HLM"),
        ("max-greedymins", ", watts: 100", "HLLLL"),
    ],
)
def test_what_each_policy_launches_on_one_offer(policy, watts, order):
    node = f"resources: {{memory: 65536, vcores: 10{watts}}}"
    jobs = {app: stage(*shape) for app, shape in SHAPES.items()}
    scenario = script(f"{{size: 200, policy: {policy}}}", node, jobs, "  - {op: heartbeat, node: n1}")
    assert "".join(event["container"][0] for event in of_kind("granted", scenario)) == order


@pytest.mark.parametrize(
    ("groups", "ratio", "policy"),
    [
        ([(10, 2), (60, 4)], 0.5, "max-min"),
        ([(10, 7), (60, 2)], 3.5, "max-min"),
        ([(10, 4), (30, 2), (60, 1)], 6, "max-greedymins"),
        ([(10, 9), (60, 1)], 9, "bin-packing"),
        ([(10, 5)], None, "bin-packing"),
        ([(10, 5), (10, 1)], None, "bin-packing"),
    ],
)
def test_the_task_distribution_chooses_the_policy(groups, ratio, policy):
    assert light_to_heavy([(float(watts), count) for watts, count in groups]) == ratio
    assert next_policy(WindowSpec(switch="task-distribution"), None, ratio and float(ratio)) == policy


@pytest.mark.parametrize(
    ("ratio", "policy"),
    [(3.5414, "max-min"), (3.5416, "max-greedymins"), (8.3334, "max-greedymins"), (8.3336, "bin-packing")],
)
def test_the_boundaries_lie_half_way(ratio, policy):
    assert next_policy(WindowSpec(switch="task-distribution"), None, ratio) == policy


@pytest.mark.parametrize(
    ("settings", "policies"),
    [
        ("switch: round-robin", ["max-min", "max-greedymins", "bin-packing", "max-min"]),
        ("switch: reverse-round-robin", ["bin-packing", "max-greedymins", "max-min", "bin-packing"]),
        ("switch: round-robin, policy: bin-packing", ["bin-packing", "max-min", "max-greedymins", "bin-packing"]),
        ("switch: round-robin, ratios: {first-fit: 1, max-min: 2}", ["first-fit", "max-min"] * 2),
    ],
)
def test_windows_rotate_through_the_policies_and_are_a_quota(settings, policies):
    scenario = script(f"{{size: 2, {settings}}}", "resources: '64 GiB, 64 vcores'", {"a": stage(8, 1)}, "  - op: run")
    events = [event for event in events_of(scenario) if event["event"] in ("window", "granted", "finished")]
    assert [event["event"] for event in events] == ["window", "granted", "granted"] * 4 + ["finished"]
    assert [event["policy"] for event in events if event["event"] == "window"] == policies


def test_a_head_that_can_never_start_is_set_aside():
    jobs = {"huge": stage(1, 4), "small": stage(3, 1)}
    scenario = script("{}", "resources: '64 GiB, 64 vcores'", jobs, "  - op: run", leaf=", max: 2 vcores")
    assert [event["app"] for event in of_kind("finished", scenario)] == ["small"]


def test_a_task_draws_the_watts_of_its_nodes_class():
    rest = """
  - {op: add_node, node: n2, node_class: B, resources: {memory: 65536, vcores: 64, watts: 100}}
  - {op: add_node, node: n3, resources: {memory: 65536, vcores: 64, watts: 100}}
  - {op: run, until: 5s}"""
    node = "node_class: A, resources: {memory: 65536, vcores: 64, watts: 100}"
    jobs = {"a": stage(20, 1, 30, more=", watts_by_class: {A: 60, B: 45}")}
    granted = of_kind("granted", script("{size: 200, policy: bin-packing}", node, jobs, rest))
    draws = [(event["node"], event["resources"]["watts"]) for event in granted]
    assert draws == [("n1", 60), ("n2", 45), ("n2", 45), ("n3", 30), ("n3", 30), ("n3", 30)]


def test_a_table_of_watts_needs_a_figure_for_other_classes():
    jobs = {"a": stage(1, 1, more=", watts_by_class: {A: 60}")}
    assert "`watts_by_class` needs `watts`" in refusal(script, "{}", "resources: '1 GiB, 1 vcore'", jobs)
