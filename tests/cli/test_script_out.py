"""yarnsim run --script-out"""

import json

import pytest
from click.testing import CliRunner

import yarnsim
from support.inputs import load, refusal
from yarnsim.cli import run as run_module
from yarnsim.formats.oracle_case import check_sayable
from yarnsim.model.errors import InputError

WORKLOAD = """
queues:
  scheduler: {preemption: true}
  root: {fair_share_timeout: 5s, queues: {a: {weight: 3}, b: {policy: fifo}}}
cluster: {count: 4, resources: "8 GiB, 8 vcores, 2 gpu", datacenter: east}
events: {at: 40s, crash: n1, downtime: 30s}
generators:
  - name: g
    count: 6
    every: 10s
    queue: [a, b]
    am: 1 GiB
    stages:
      - {name: one, count: 5..20, resources: 2 GiB, duration: 10s..1m}
      - {resources: "1 GiB, 1 gpu", duration: 5s, after: one}
"""


@pytest.fixture
def write_case(tmp_path, monkeypatch):
    monkeypatch.setattr(run_module, "exit_at_once", lambda status: None)
    monkeypatch.setattr("gc.disable", lambda: None)

    def write(text, *options):
        (tmp_path / "in.yaml").write_text(text)
        arguments = [str(tmp_path / "in.yaml"), "--script-out", str(tmp_path / "case"), *options]
        CliRunner().invoke(run_module.run, arguments, catch_exceptions=False)
        return tmp_path / "case"

    return write


def replayed(case):
    return yarnsim.replay(case / "script.jsonl", queues=case / "fair-scheduler.xml", site=case / "yarn-site.xml")


@pytest.mark.parametrize("more", ["", "    am_heartbeat: 0\n    mapreduce: {slow_start: 1, block_size: 0}"])
def test_the_case_replays_to_the_same_events(write_case, tmp_path, more):
    case = write_case(WORKLOAD + more)
    events = [event for event in yarnsim.replay(tmp_path / "in.yaml") if not event["event"].startswith("task_")]
    assert replayed(case) == events
    steps = [json.loads(line) for line in (case / "script.jsonl").read_text().splitlines()]
    assert steps[-1] == {"op": "run", "until": events[-1]["t"]}
    stages = [stage for step in steps for stage in step.get("stages", ())]
    assert {tuple(stage) for stage in stages} == {("count", "resources", "duration", "priority")}


def test_reloads_become_files(write_case, tmp_path):
    case = write_case(
        """
queues: {tradeoff: 0.5}
steps:
  - {op: add_node, node: n, resources: "8 GiB, 8 vcores"}
  - {op: reload, queues: {root: {queues: {new: {min: "2 GiB, 1 vcore"}}}}}
  - {op: reload, queues: null}
  - {op: show}
""",
        "--tradeoff",
        "1",
    )
    events = replayed(case)
    assert [event.get("queue", event["event"]) for event in events] == ["reload_refused", "root", "root.new"]


def test_a_folder_with_files_in_it_is_left_alone(write_case, tmp_path):
    (tmp_path / "case").mkdir()
    (tmp_path / "case/fair-scheduler.xml").write_text("mine")
    with pytest.raises(InputError, match="not an empty folder"):
        write_case(WORKLOAD)
    assert [path.read_text() for path in (tmp_path / "case").iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("am: 1 GiB", "am_startup: 1s", "`am_startup` (g-1)"),
        ("am: 1 GiB", "mapreduce: {}", "`mapreduce` (g-1)"),
        ("after: one", "after: []", "stages that are not a chain (g-1)"),
        ("after: one", "fail: {}", "`fail` (g-1)"),
        ("10s..1m", "10s..1m, duration_per: task", "tasks of one stage with different durations (g-1)"),
        ("crash: n1, downtime: 30s", "drain: n1", "a `drain_node` step (n1)"),
        ("datacenter: east", "speed: 2", "`speed` (n0)"),
        ("queues:\n", "queues:\n  tradeoff: 0.5\n", "tradeoff"),
    ],
)
def test_what_the_oracle_cannot_say_is_named(old, new, named):
    assert named in refusal(check_sayable, load(WORKLOAD.replace(old, new)).scenario)


def test_a_traces_queues_can_be_said_if_the_rules_lead_to_them():
    script = "steps: [{op: submit, app: a, queue: default, placed: true}]\nqueues: {root: {queues: {default: {}}}%s}"
    check_sayable(load(script % "").scenario)
    ruled = load(script % ", placement: [{rule: user}]").scenario
    assert "the placement rules or ACLs would not give (a)" in refusal(check_sayable, ruled)
