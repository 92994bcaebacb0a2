from statistics import mean, median, quantiles, stdev

import pytest

from support.inputs import load, refusal, steps_of
from yarnsim.model.steps import AddNode, Run, Submit

STAGES = "stages: [{resources: 1 GiB, duration: 5s}]"
JOB = f"jobs:\n  - {{name: a, {STAGES}}}\n"


def arrivals(loaded):
    now, times = 0, {}
    for step in loaded.scenario.steps:
        if isinstance(step, Run):
            now = step.until
        elif isinstance(step, Submit):
            times[step.app] = now
    return times


def test_jobs_are_submitted_in_order_of_time_and_the_run_goes_to_the_end():
    loaded = load(f"jobs:\n  - {{name: late, submit: 1m, {STAGES}}}\n  - {{name: early, {STAGES}}}")
    assert list(arrivals(loaded).items()) == [("early", 0), ("late", 60_000)]
    assert loaded.scenario.steps[-1] == Run()


def test_node_groups():
    cluster = """cluster:
      - {count: 4, resources: "8 GiB, 4 vcores", racks: 2}
      - {name: gpu, resources: "8 GiB, 4 vcores, 2 gpu", rack: /gpu, phase: 7ms}
      - {resources: "16 GiB, 4 vcores"}
    """
    nodes = steps_of(load(JOB + cluster), AddNode)
    assert [node.node + node.rack for node in nodes] == ["n0/r0", "n1/r0", "n2/r1", "n3/r1", "gpu0/gpu", "n4/r2"]
    assert nodes[4].phase == 7
    assert len({node.phase for node in nodes}) == 6
    assert steps_of(load(JOB, {"c": cluster}, cluster="c"), AddNode) == nodes
    assert steps_of(load(JOB, {"c": cluster.removeprefix("cluster:")}, cluster="c"), AddNode) == nodes


def test_options_replace_the_workloads_cluster():
    text = JOB + 'cluster: {count: 3, resources: "8 GiB, 4 vcores"}'
    assert [n.resources["vcores"] for n in steps_of(load(text, nodes=2), AddNode)] == [4, 4]
    assert [n.resources["vcores"] for n in steps_of(load(text, node_size="1g, 9 vcores"), AddNode)] == [9, 9, 9]


def test_defaults_suit_the_jobs_and_are_all_stated():
    loaded = load(
        """jobs:
          - {name: a, queue: ml.train, stages: [{resources: "200 GiB, 2 vcores, 1 gpu", duration: 1h}]}
          - {name: b, queue: root.etl, stages: [{resources: 1 GiB, duration: 1h}]}"""
    )
    config, node = loaded.scenario.config, steps_of(loaded, AddNode)[0].resources
    assert config.leaves() == ["root.ml.train", "root.etl"]
    assert node["gpu"] >= 1
    assert config.scheduler.max_allocation["memory"] == node["memory"] >= 200 * 1024
    for option in ("--node-size", "--nodes", "--queues", "--site", "--seed"):
        assert f"({option})" in " ".join(loaded.assumptions)


def generated(pattern, jobs=1, **options):
    text = f"generators:\n  - name: g\n    count: {jobs}\n    stages: [{{resources: 1 GiB, {pattern}}}]"
    return [step.stages[0] for step in steps_of(load(text, **options), Submit)]


def durations(distribution):
    return generated(f"count: 20000, duration_per: task, duration: {distribution}")[0].duration


def test_distributions_have_the_shapes_that_they_are_given():
    near = lambda value: pytest.approx(value, rel=0.04)  # noqa: E731
    assert set(durations("3ms..6ms")) == {3, 4, 5, 6}
    assert set(durations("[1s, 2s]")) == {1000, 2000}
    assert durations("{distribution: choice, of: [1s, 2s], weights: [3, 1]}").count(1000) == near(15_000)
    assert mean(durations("{distribution: exponential, mean: 30s}")) == near(30_000)
    normal = durations("{distribution: normal, mean: 1m, deviation: 5s}")
    assert (mean(normal), stdev(normal)) == (near(60_000), near(5000))
    skewed = durations("{distribution: lognormal, median: 10s, p95: 1m, min: 2s, max: 5m}")
    assert (median(skewed), quantiles(skewed, n=20)[-1]) == (near(10_000), near(60_000))
    assert (min(skewed), max(skewed)) == (2000, 300_000)


def test_arrivals():
    poisson = arrivals(load(f"generators: [{{name: g, rate: 1000/h, start: 1h, until: 3h, {STAGES}}}]"))
    assert len(poisson) == pytest.approx(2000, rel=0.07)
    assert 3_600_000 <= min(poisson.values()) < max(poisson.values()) <= 10_800_000
    regular = arrivals(load(f"generators: [{{name: g, every: 1m, until: 2m, {STAGES}}}]"))
    assert regular == {"g-1": 0, "g-2": 60_000, "g-3": 120_000}


def test_a_draw_depends_only_on_its_seed_job_and_task():
    pattern = "count: 1..1000, duration: 1s..1h"
    assert generated(pattern, jobs=9, nodes=7, tradeoff=0)[:5] == generated(pattern, jobs=5)
    assert generated(pattern, jobs=5, seed=1) != generated(pattern, jobs=5)
    few, many = (generated(f"count: {n}, duration: 1s..1h, duration_per: task")[0].duration for n in (3, 50))
    assert many[:3] == few


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("job:\n  - name: a", 1, "did you mean 'jobs'?"),
        (JOB + f"  - {{name: a, {STAGES}}}", 3, "also used on line 2"),
        (JOB.replace("e: a", "e: g-1") + f"generators: [{{name: g, count: 1, {STAGES}}}]", 3, "also used on line 2"),
        (JOB.replace("5s", "5"), 2, "duration: 5 needs a unit of time"),
        (JOB.replace("5s", "5s, name: x, after: x"), 2, "the stages form a cycle"),
        (JOB.replace("1 GiB", "1 gpu") + "cluster: [{resources: '1g, 1 vcore'}]", 2, "unknown resource type 'gpu'"),
        (JOB + "cluster:\n  - resources: {memory: 8g, cpu: 4}", 4, "a node needs memory and vcores"),
        (f"generators:\n  - {{name: g, rate: 5/h, {STAGES}}}", 2, "needs a `count`, or `until`"),
        (f"generators:\n  - {{name: g, rate: 1000/s, until: 1d, {STAGES}}}", 2, "more than 2,000,000 jobs"),
        (f"generators:\n  - {{name: g, every: 0s..0s, until: 1d, {STAGES}}}", 2, "more than 2,000,000 jobs"),
        (
            f"generators:\n  - {{name: g, count: 999, {STAGES}}}".replace("5s", "5s, count: 99999, duration_per: task"),
            2,
            "durations would be drawn",
        ),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_mistake_gives_its_line_and_cause(text, line, cause):
    message = refusal(load, text)
    assert message.startswith(f"in:{line}: ")
    assert cause in message


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (" \n", {}, "the file is empty"),
        ("Dear reader", {}, "not a script, a workload or a trace"),
        (JOB.encode("utf-16"), {}, "save it as UTF-8"),
        ("root: {queues: {a: {}}}", {}, "pass it with --queues"),
        ("<allocations/>", {}, "pass it with --queues"),
        (JOB, {"nodes": 0}, "--nodes must lie between"),
        (JOB, {"tradeoff": float("nan")}, "--tradeoff must lie between"),
        (JOB, {"node_size": "64 GiB"}, "--node-size: a node needs memory and vcores"),
        (JOB, {"nodes": 2, "cluster": "c"}, "not both"),
        (JOB, {"assume": {"am": "1g"}}, "--assume is for what a trace leaves out"),
        (JOB, {"form": "swam"}, "did you mean 'swim'?"),
    ],
)
def test_the_wrong_file_or_option_is_named_for_what_it_is(text, options, cause):
    assert cause in refusal(load, text, **options)
