"""run --out, and simulated against recorded."""

import csv
import json
from collections import Counter
from pathlib import Path

import pytest

from support.commands import call, in_scratch_folder  # noqa: F401 (a fixture)
from support.records import START, app, apps_dump

PREEMPTING = """\
queues:
  scheduler: {preemption: true, wait_before_kill: 1s, preemption_utilization_threshold: 0}
  root: {fair_share_timeout: 1s, fair_share_threshold: 1, queues: {a: {}, b: {}}}
cluster: {count: 2, resources: "4 GiB, 4 vcores"}
jobs:
  - {name: hog, queue: a, am: "1 GiB, 1 vcore", stages: [{count: 9, resources: "1 GiB, 1 vcore", duration: 1m}]}
  - {name: late, queue: b, submit: 20s, stages: [{count: 3, resources: "1 GiB, 1 vcore", duration: 10s}]}
  - {name: huge, queue: b, am: "1 TiB, 1 vcore", stages: [{resources: "1 GiB, 1 vcore", duration: 1s}]}
"""


def rows(name):
    with Path("out", name).open(newline="") as stream:
        return list(csv.DictReader(stream))


def export(text, *options):
    Path("in").write_text(text)
    result = call("run", "in", "--out", "out", "--format", "json", *options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_the_three_files_agree_with_each_other_and_with_the_summary():
    summary = export(PREEMPTING, "--interval", "7s")
    apps, containers = {row["app"]: row for row in rows("apps.csv")}, rows("containers.csv")
    assert summary == json.loads(call("run", "in", "--format", "json").stdout)
    assert {name: row["state"] for name, row in apps.items()} == {
        "hog": "finished",
        "late": "finished",
        "huge": "rejected",
    }
    assert summary["preempted"] > 0
    assert Counter(row["outcome"] for row in containers) == {
        "completed": 12,
        "preempted": summary["preempted"],
        "ended_with_app": 1,
    }
    root = [row for row in rows("queues.csv") if row["queue"] == "root"]
    times = [float(row["time_s"]) for row in root]
    assert (times[:3], times[-1]) == ([0, 7, 14], summary["simulated_s"])
    by_containers = sum((float(row["end_s"]) - float(row["start_s"])) * int(row["memory_mb"]) for row in containers)
    by_queues = sum(
        (b - a) * float(row["mean_used_memory_mb"]) for a, b, row in zip(times, times[1:], root[1:], strict=False)
    )
    by_apps = sum(float(row["memory_mb_seconds"]) for row in apps.values())
    assert by_apps == pytest.approx(by_containers) == pytest.approx(by_queues, abs=1)


def test_exported_apps_can_be_run_again():
    export(PREEMPTING)
    before = {row["app"]: float(row["memory_mb_seconds"]) for row in rows("apps.csv") if row["state"] == "finished"}
    export(Path("out/apps.csv").read_text())
    assert {row["app"]: float(row["memory_mb_seconds"]) for row in rows("apps.csv")} == pytest.approx(before, rel=0.1)


def test_containers_that_outlast_a_script_have_no_end():
    steps = [
        {"op": "add_node", "node": "n", "resources": {"memory": 4096, "vcores": 4}},
        {"op": "submit", "app": "a/b"},
        {"op": "ask", "app": "a/b", "count": 1, "resources": {"memory": 1024, "vcores": 1}},
        {"op": "run", "until": 3000},
    ]
    export("\n".join(map(json.dumps, steps)))
    assert [(row["app"], row["container"], row["end_s"], row["outcome"]) for row in rows("containers.csv")] == [
        ("a/b", "1", "", "running")
    ]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "a\r=1", "\uff1d1"])
def test_no_cell_is_a_formula(name):
    size = {"memory": 1024, "vcores": 1, "=gpu": 1}
    job = {"name": name, "user": name, "stages": [{"resources": size, "duration": "1s"}]}
    export(json.dumps({"cluster": [{"name": name, "resources": size}], "jobs": [job]}))
    assert rows("apps.csv")[0]["app"].endswith(name[-1])
    for path in Path("out").iterdir():
        with path.open(newline="") as stream:
            cells = [cell.strip() for row in csv.reader(stream) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@\uff1d"))]


def test_sls_inputs_also_give_jobruntime():
    jobs = [
        {"job.id": name, "job.start.ms": start, "job.end.ms": end, "job.tasks": [{"container.duration.ms": length}]}
        for name, start, end, length in [("long", 1000, 70_000, 60_000), ("short", 2000, 0, 5000)]
    ]
    export("".join(map(json.dumps, jobs)))
    header, short, long = (line.split(",") for line in Path("out/jobruntime.csv").read_text().splitlines())
    assert header == ["JobID", "real_start_time", "real_end_time", "simulate_start_time", "simulate_end_time"]
    assert (short[:4], long[:4]) == (["short", "2000", "0", "2000"], ["long", "1000", "70000", "1000"])
    assert 61_000 <= int(long[4]) <= 66_000


def test_warm_up_apps_are_marked():
    export("job,submit,duration\na,0,100\nb,60,1\nc,200,1", "--window", "1m..2m")
    assert [(row["app"], row["in_window"]) for row in rows("apps.csv")] == [("a", "False"), ("b", "True")]


def test_only_an_earlier_export_is_replaced():
    export(PREEMPTING)
    export(PREEMPTING)
    Path("out/queues.csv").write_text("mine")
    Path("out/apps.csv").unlink()
    result = call("run", "in", "--out", "out")
    assert (result.exit_code, Path("out/queues.csv").read_text()) == (2, "mine")
    assert sorted(path.name for path in Path("out").iterdir()) == ["containers.csv", "queues.csv"]


def test_a_run_that_is_refused_on_the_way_leaves_no_file():
    Path("in").write_text("job,submit,duration\na,0,1\nb,9d,1")
    result = call("run", "in", "--out", "out", "--interval", "1ms")
    assert (result.exit_code, Path("out").exists()) == (2, False)
    assert "more than 1,000,000 rows" in result.stderr


def test_simulated_is_printed_against_recorded_for_each_queue():
    waited = app(2, 10, 400, 300 * 1024, 300, queue="bi", launchTime=START + 110_000)
    summary = export(apps_dump(app(1, 0, 600, 600 * 4096, 2400), waited))
    figures = {queue["name"]: queue["against_recorded"] for queue in summary["queues"] if queue["apps"]}
    assert figures["root.etl"]["median_error"] < 0.01
    assert figures["root.bi"]["median_error"] == pytest.approx(0.25, abs=0.01)
    assert (figures["root.etl"]["wait_s"], figures["root.bi"]["recorded_wait_s"]["p50"]) == (None, 100)
    last = [line for line in call("run", "in").stdout.splitlines() if line.startswith("root.bi")][-1]
    assert "/ 1m40s" in last
    assert last.endswith("/ 6m40s     25%")
    assert "recorded" not in call("run", "in", "--scale", "2").stdout.partition("Utilization")[2]
