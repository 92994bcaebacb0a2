"""Affinity, datasets and transfers. B1 to B3 are worked examples of BigJob's rules."""

import pytest

from support.inputs import load, refusal
from support.running import play
from yarnsim.model.places import Labels

MIB = 2**20


def node(name, vcores=1, more=""):
    return f"- {{op: add_node, node: {name}, resources: '16 GiB, {vcores} vcores', {more}}}\n"


def candidates(affinity, slots):
    """The nodes that would take a task of so many slots, each asked in a run of its own."""
    nodes = node("n1", 2, "datacenter: east, machine: a") + node("n2", 4, "datacenter: east, machine: b")
    nodes += node("n3", 4, "datacenter: west, machine: a") + node("n4", 8, "datacenter: east, machine: a")
    nodes += "- {op: remove_node, node: n4}\n"
    stage = f"{{resources: '1 GiB, {slots} vcores', duration: 1s, affinity: {affinity}}}"
    job = f"- {{op: submit, app: a, wait_for_nodes: true, stages: [{stage}]}}\n- {{op: update}}\n"
    queues = "queues: {scheduler: {max_allocation: 8 vcores}}\nsteps:\n"
    return {n for n in ("n1", "n2", "n3") if play(f"{queues}{nodes}{job}- {{op: heartbeat, node: {n}}}").nodes()}


@pytest.mark.parametrize(
    ("affinity", "slots", "expected"),
    [
        ("{datacenter: east, machine: a}", 1, {"n1"}),
        ("{datacenter: east, machine: a}", 3, {"n2", "n3"}),
        ("{datacenter: east, machine: a}", 5, set()),
        ("{datacenter: east}", 1, {"n1", "n2", "n3"}),
        ("{datacenter: east, machine: any}", 1, {"n1", "n2"}),
        ("{datacenter: east, machine: a, mode: require}", 3, set()),
    ],
)
def test_b1_candidates(affinity, slots, expected):
    assert candidates(affinity, slots) == expected


STORES = node("s1", 1, "datacenter: east, machine: a") + node("s2", 1, "datacenter: west, machine: a") + node("s3")


@pytest.mark.parametrize(("machine", "expected"), [("a", {"s2"}), ("b", {"s1", "s2", "s3"})])
def test_b2_data(machine, expected):
    store = play(STORES).simulation.apps.store
    assert {each.name for each in store.stores_for(1, Labels(datacenter="west", machine=machine)).nodes} == expected
    step = f"- {{op: add_dataset, name: d, size: 1 MiB, affinity: {{datacenter: west, machine: {machine}}}}}"
    assert {play(STORES + step, seed=seed).of("dataset_stored")[0]["nodes"][0] for seed in range(20)} == expected


B3 = (
    node("n1", 1, "datacenter: west, machine: a")
    + node("n2", 1, "datacenter: east, machine: a")
    + """\
- {op: network, bandwidth: 20 MB/s}
- {op: add_dataset, name: logs, size: 100 MB, affinity: {datacenter: east, machine: a}}
- op: submit
  app: scan
  stages: [{count: 2, resources: "1 GiB, 1 vcore", duration: 10s, inputs: logs, affinity: AFFINITY}]
- {op: update}
- {op: heartbeat, node: n1}
- {op: heartbeat, node: n2}
- {op: run}
"""
)


@pytest.mark.parametrize("labels", ["datacenter: east, machine: a,", ""], ids=["by labels", "by input"])
@pytest.mark.parametrize(
    ("mode", "second", "moved"),
    [("wait: 0", ("n1", 1, 16), 100), ("wait: 3s", ("n1", 3, 18), 100), ("mode: require", ("n2", 10, 20), 0)],
)
def test_b3_prefer_wait_and_require(labels, mode, second, moved):
    played = play(B3.replace("AFFINITY", f"{{{labels} {mode}}}"))
    assert played.spans() == [("n2", 0, 10), second]
    totals = played.summary.tasks
    assert (totals.bytes_moved, totals.locality["node"]) == (moved * MIB, 1 if moved else 2)


def test_a_full_store_is_passed_over_and_a_dataset_waits_for_room():
    played = play(
        node("small", 1, "datacenter: east, machine: a, storage: 1 GiB")
        + node("other", 1, "storage: 1 GiB")
        + "".join(
            f"- {{op: add_dataset, name: {name}, size: 1 GiB, affinity: {{datacenter: east, machine: a}}}}\n"
            for name in "abc"
        )
        + "- {op: submit, app: j, stages: [{resources: 1 GiB, duration: 1s, inputs: c}]}\n- {op: run, until: 60s}\n"
        + node("late")
        + "- {op: run}"
    )
    assert [event["nodes"] for event in played.of("dataset_stored")] == [["small"], ["other"], ["late"]]
    assert (played.seconds("blocked"), played.seconds("unblocked")) == ([0], [60])
    assert played.spans() == [("late", 61, 62)]


@pytest.mark.parametrize(
    ("reader", "locality", "seconds"), [("r0", "rack", 1), ("d0", "datacenter", 4), ("w0", "remote", 10)]
)
def test_each_distance_has_its_bandwidth(reader, locality, seconds):
    played = play(f"""
cluster:
  - {{name: h, rack: /a, datacenter: east, machine: h0, resources: "1 GiB, 1 vcore", phase: 0}}
  - {{name: r, rack: /a, datacenter: east, machine: r0, resources: "1 GiB, 1 vcore", phase: 0}}
  - {{name: d, rack: /b, datacenter: east, machine: d0, resources: "1 GiB, 1 vcore", phase: 0}}
  - {{name: w, rack: /a, datacenter: west, machine: w0, resources: "1 GiB, 1 vcore", phase: 0}}
network: {{bandwidth: 10 MiB/s, datacenter_bandwidth: 25 MiB/s, rack_bandwidth: 100 MiB/s}}
datasets: {{name: d, size: 100 MiB, nodes: h0}}
jobs:
  name: j
  stages: {{resources: 1 GiB, duration: 5s, inputs: d, affinity: {{datacenter: any, machine: {reader}}}}}
""")
    assert played.spans() == [(reader, 1, 6 + seconds)]
    assert played.of("task_reads", locality=locality, bytes_moved=100 * MIB)


PIPELINE = """
cluster: {count: 3, resources: "4 GiB, 4 vcores", phase: 0}
jobs:
  - {name: reader, stages: {resources: 1 GiB, duration: 5s, inputs: made}}
  - {name: writer, submit: 10s, stages: {resources: 1 GiB, duration: 20s, outputs: {name: made, size: 1 GiB}}}
"""


def test_a_task_waits_for_another_jobs_output_and_runs_beside_it():
    assert play(PIPELINE).spans() == [("n0", 11, 31), ("n0", 32, 37)]


def test_data_is_out_of_reach_while_its_only_node_is_down():
    crash = "events: {at: 31500ms, crash: n0%s}"
    assert play(PIPELINE + crash % ", downtime: 1m").spans()[1] == ("n0", 92, 97)
    [problem] = play(PIPELINE + crash % "").summary.problems
    assert (problem.state, problem.reason) == ("stuck", "it waits for the dataset made")


def test_each_generated_job_has_its_own_outputs():
    played = play("""
generators:
  name: g
  count: 2
  stages:
    - {count: 3, resources: 1 GiB, duration: 5s, outputs: {name: part, size: 100 B}}
    - {resources: 1 GiB, duration: 5s, inputs: part}
""")
    assert {(e["dataset"], e["bytes"]) for e in played.of("dataset_stored")} == {("g-1/part", 100), ("g-2/part", 100)}
    assert played.summary.finished == 2


def test_preemption_makes_room_only_where_the_task_may_run():
    played = play("""
queues:
  scheduler: {preemption: true, wait_before_kill: 1s}
  root: {queues: {a: {}, b: {fair_share_timeout: 1s}}}
cluster:
  - {name: w, resources: "4 GiB, 4 vcores", datacenter: west, machine: m}
  - {name: e, resources: "4 GiB, 4 vcores", datacenter: east, machine: m}
jobs:
  - {name: hog, queue: a, stages: {count: 8, resources: 1 GiB, duration: 10m}}
  - name: picky
    queue: b
    submit: 1m
    stages: {resources: 1 GiB, duration: 5s, affinity: {datacenter: east, machine: m, mode: require}}
""")
    [victim] = played.of("preempted")
    assert played.of("granted", container=victim["container"], node="e0")
    assert played.seconds("finished", app="picky") < [80]


def test_one_label_alone_is_pointed_out():
    job = "jobs:\n  name: j\n  stages:\n    resources: 1 GiB\n    duration: 1s\n    affinity: {datacenter: east%s}"
    assert str(load(job % "").notes[0]).startswith(
        "in:6: affinity: one label alone matches no node; add `machine: any`"
    )
    assert "one label alone" in refusal(load, job % ", mode: require")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            PIPELINE.replace("inputs: made", "inputs: mode"),
            "in:4: there is no dataset named 'mode'; did you mean 'made'?",
        ),
        (PIPELINE + "datasets: {name: made, size: 1}", "in:5: there already is a dataset named 'made'"),
        (PIPELINE + "datasets: {name: d, size: 1, nodes: n7}", "in:6: there is no node named 'n7'"),
        (PIPELINE + "network: {bandwidth: 1 Gb/s}", "in:6: bandwidth: '1 Gb/s' is not a bandwidth such as"),
    ],
)
def test_mistakes_are_named(text, message):
    assert refusal(load, text).startswith(message)
