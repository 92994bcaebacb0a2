"""SLS JSON, SYNTH, Rumen and nodes files."""

import json
from statistics import mean, stdev

import pytest

from support.inputs import load, refusal, steps_of, submitted
from yarnsim.model.jobs import Recorded
from yarnsim.model.steps import AddNode


def task(start, end, kind="map", host="/r1/a", **more):
    return {"container.host": host, "container.start.ms": start, "container.end.ms": end, "container.type": kind} | more


def job(name, *tasks, **more):
    return {"job.id": name, "job.start.ms": 1000, "job.queue.name": "etl", "job.tasks": list(tasks)} | more


def stream(*objects):
    return "\n".join(json.dumps(each, indent=1) for each in objects)


def shape(step):
    return [(stage.name, stage.count, stage.duration, stage.after) for stage in step.stages]


def test_reduces_follow_all_maps_and_the_hosts_are_the_cluster():
    tasks = task(9, 20, "reduce"), task(0, 5), task(1, 8, host="/r2/b"), task(0, 3, **{"container.memory-mb": "2048"})
    loaded = load(stream(job("j1", *tasks, **{"job.end.ms": 9000, "job.user": "ana", "am.vcores": 2})))
    [(time, step)] = submitted(loaded)
    assert (loaded.kind, time, step.app, step.user, step.queue) == ("sls", 1000, "j1", "ana", "etl")
    assert shape(step) == [("map", 2, (5, 7), ()), ("map-2", 1, 3, ()), ("reduce", 1, 11, ("map", "map-2"))]
    assert [stage.resources["memory"] for stage in step.stages] == [1024, 2048, 1024]
    assert (step.am, step.recorded) == ({"memory": 1024, "vcores": 2}, Recorded(completion=8000))
    nodes = steps_of(loaded, AddNode)
    assert [(node.rack, node.resources["memory"]) for node in nodes] == [("/r1", 10_240), ("/r2", 10_240)]


def test_counts_durations_and_numbers_in_quotes():
    tasks = {"count": "500", "container.duration.ms": "40"}, {"duration.ms": 7}
    loaded = load(stream({"num.nodes": 6, "num.racks": 2}, job("j", *tasks, **{"job.count": 2, "job.end.ms": 0})))
    assert [(step.app, step.user, step.recorded) for _, step in submitted(loaded)] == [
        ("0", "default", None),
        ("1", "default", None),
    ]
    assert shape(submitted(loaded)[0][1]) == [("map", 500, 40, ()), ("map-2", 1, 7, ())]
    assert [node.rack for node in steps_of(loaded, AddNode)] == ["/rack0"] * 3 + ["/rack1"] * 3


def test_dag_and_stream_masters():
    dag = job("d", task(0, 5), task(0, 6, "reduce", **{"container.request.delay": 1500}), **{"yarn.sls.am.type": "dag"})
    streaming = job("s", task(0, 5), task(0, 9), **{"am.type": "stream", "job.end.ms": 61_000})
    (_, first), (_, second) = submitted(load(stream(dag, streaming)))
    assert [(stage.delay, stage.after) for stage in first.stages] == [(0, ()), (1500, ())]
    assert shape(second) == [("stream", 2, 60_000, ())]


def test_what_is_left_out_is_counted_where_it_first_happens():
    loaded = load(stream(job("a", task(0, 5), task(9, 2), task(7, 1)), job("b"), job("a", task(0, 1))))
    assert [step.app for _, step in submitted(loaded)] == ["a", "a#2"]
    assert [str(note) for note in loaded.notes] == [
        "in:1: skipped a task with no duration, and 1 more",
        "in:26: skipped a job with no tasks",
        "in:32: numbered a job whose name was taken, as in NAME#2",
    ]
    assert any("skipped a task with no duration (2)" in line for line in loaded.assumptions)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (job("b", task("soon", 5)), "container.start.ms"),
        (job("b", task(0, 5), **{"am.type": "tez"}), "'tez' is not one of"),
        (job("b", task(0, 10**20)), "too long"),
        (job("b", task(0, 5), **{"job.count": 10**9}), "more than 2,000,000 jobs"),
        (job("b", task(0, 5, **{"container.vcores": -1})), "vcores is negative"),
    ],
)
def test_a_bad_job_gives_its_line_and_cause(bad, cause):
    message = refusal(load, json.dumps(job("a", task(0, 1))) + "\n" + json.dumps(bad))
    assert message.startswith("in:2: ")
    assert cause in message


def synth(*classes, jobs=400, periods=((10, 1), (20, 0), (30, 3), (40, 0))):
    times = [{"time": time, "weight": weight} for time, weight in periods]
    workload = {"workload_weight": 1, "queue_name": "q", "job_classes": list(classes), "time_distribution": times}
    return json.dumps({"num_nodes": 8, "nodes_per_rack": 4, "num_jobs": jobs, "rand_seed": 2, "workloads": [workload]})


OLDER = {"class_name": "c", "class_weight": 1, "mtasks_avg": 20, "mtasks_stddev": 6, "rtasks_avg": 1, "mtime_avg": 9}


def test_synth_draws_with_the_given_means_and_periods():
    loaded = load(synth(OLDER, OLDER | {"class_name": "never", "class_weight": 0}))
    jobs = submitted(loaded)
    maps = [step.stages[0].count for _, step in jobs]
    assert (mean(maps), stdev(maps)) == (pytest.approx(20, abs=1), pytest.approx(6, abs=1))
    assert {time // 10_000 for time, _ in jobs} == {1, 3}
    assert sum(time >= 30_000 for time, _ in jobs) == pytest.approx(300, abs=30)
    assert {(step.app[:2], step.stages[0].duration, step.stages[0].resources["memory"]) for _, step in jobs} == {
        ("c_", 9, 1024)
    }
    assert [node.rack for node in steps_of(loaded, AddNode)] == ["/r0"] * 4 + ["/r1"] * 4
    assert load(synth(OLDER), seed=1).scenario.steps != load(synth(OLDER)).scenario.steps


def test_synths_newer_form():
    samples = {"count": {"discrete": ["2", "3"], "weights": [0, 1]}, "time": {"val": 5}}
    tasks = [{"type": "x", "max_memory": {"val": 4096}, "max_vcores": {"val": 2}} | samples]
    kind = {"class_weight": 1, "type": "dag", "tasks": tasks}
    [(_, step)] = submitted(load(synth(kind, jobs=1), assume={"task_time_unit": "1s"}))
    assert (shape(step), step.stages[0].resources) == ([("dag", 3, 5000, ())], {"memory": 4096, "vcores": 2})
    assert "class_weight" in refusal(load, synth(kind | {"class_weight": 0}))


def rumen(**properties):
    def attempts(*spans):
        start = 1_600_000_000_000
        runs = [
            {"startTime": start + a, "finishTime": start + b, "result": how, "hostName": "/r/h"} for a, b, how in spans
        ]
        return {"attempts": runs}

    maps = [attempts((5, 6, "FAILED"), (7, 20, "SUCCESS"), (9, 21, "KILLED")), attempts((5, 50, "SUCCESS")), attempts()]
    record = {"jobID": "job_1", "user": "ana", "queue": "etl", "submitTime": 1_600_000_000_000}
    record |= {"finishTime": 1_600_000_000_090, "mapTasks": maps, "reduceTasks": [attempts((25, 80, "SUCCESS"))]}
    return json.dumps(record | {"jobProperties": properties})


def test_rumen_takes_the_attempt_that_succeeded():
    loaded = load(rumen())
    [(time, step)] = submitted(loaded)
    assert (loaded.kind, time, step.mapreduce, step.recorded) == ("rumen", 0, None, Recorded(completion=90))
    assert [stage.duration for stage in step.stages] == [(13, 45), (55,)]
    assert "skipped a task's further attempt (2); skipped a task that never ran (1)" in loaded.assumptions


def test_rumen_takes_a_jobs_own_settings_unless_told_to_do_as_sls():
    text = rumen(**{"mapreduce.map.memory.mb": "3072", "mapreduce.job.reduce.slowstart.completedmaps": "0.5"})
    [(_, step)] = submitted(load(text))
    assert (step.mapreduce.slow_start, step.stages[0].resources["memory"], step.stages[1].duration) == (
        0.5,
        3072,
        (30,),
    )
    assert load(text, assume={"job_properties": "false"}).scenario == load(rumen()).scenario


def test_a_nodes_file_is_a_cluster_and_no_workload():
    nodes = stream({"rack": "r1", "nodes": [{"node": "a"}, {"node": "b", "memory-mb": 2048, "vcores": "6"}]})
    loaded = load(stream(job("j", task(0, 1))), {"n": nodes}, cluster="n", assume={"node": "20 GiB, 8 vcores"})
    assert [(node.rack, *node.resources.values()) for node in steps_of(loaded, AddNode)] == [
        ("/r1", 20_480, 8),
        ("/r1", 2048, 6),
    ]
    assert "pass it with --cluster" in refusal(load, nodes)
