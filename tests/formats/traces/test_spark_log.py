import json
from compression import zstd

import pytest

from support.inputs import load, refusal, submitted
from support.records import START
from yarnsim.analysis.playing import summarize_played
from yarnsim.simulation.player import Player


def event(kind, **fields):
    return json.dumps(
        {"Event": f"SparkListener{kind}"} | {key.replace("_", " "): value for key, value in fields.items()}
    )


def stage(number, second, *task_seconds, parents=()):
    at = START + second * 1000
    info = {"Stage ID": number, "Parent IDs": parents, "Submission Time": at}
    tasks = ({"Launch Time": at, "Finish Time": at + each * 1000} for each in task_seconds)
    return [event("StageSubmitted", Stage_Info=info), *(event("TaskEnd", Stage_ID=number, Task_Info=t) for t in tasks)]


def log(name="app_1", extra=(), **properties):
    settings = {f"spark.{key.replace('_', '.')}": value for key, value in properties.items()}
    lines = [
        event("LogStart"),
        event("EnvironmentUpdate", Spark_Properties=settings),
        event("ApplicationStart", App_ID=name, Timestamp=START, User="ana"),
        *extra,
        *[event("ExecutorAdded", Executor_Info={"Total Cores": 2})] * 3,
        *stage(0, 20, 30, 40),
        *stage(1, 21, 10),
        *stage(3, 62, 100, parents=[0, 1, 2]),
        *stage(4, 200, 50),
        event("ApplicationEnd", Timestamp=START + 300_000),
    ]
    return "\n".join(lines) + "\n"


def only_job(text):
    [(_, step)] = submitted(load(text))
    return step


def test_stages_keep_their_tasks_their_order_and_the_drivers_pauses():
    step = only_job(log(yarn_queue="bi"))
    assert (step.app, step.user, step.queue, step.spark.executors) == ("app_1", "ana", "bi", 3)
    assert [(stage.name, stage.duration, stage.after, stage.delay) for stage in step.stages] == [
        ("stage 0", (30_000, 40_000), (), 20_000),
        ("stage 1", (10_000,), (), 21_000),
        ("stage 3", (100_000,), ("stage 0", "stage 1"), 2000),
        ("stage 4", (50_000,), ("stage 3",), 38_000),
        ("end", 0, ("stage 4",), 50_000),
    ]


def test_on_an_idle_cluster_it_takes_as_long_as_it_did():
    loaded = load(log())
    player = Player(loaded.scenario)
    player.play()
    summary = summarize_played(loaded, player)
    assert (summary.containers, summary.makespan_s) == (4, pytest.approx(300, abs=5))


@pytest.mark.parametrize(
    ("properties", "executor", "am"),
    [
        ({}, 1024 + 384, 512 + 384),
        ({"executor_memory": "10G", "submit_deployMode": "cluster", "driver_memory": "4g"}, 11_264, 4505),
        ({"executor_memory": "2g", "executor_memoryOverhead": "1000", "executor_pyspark_memory": "1g"}, 4072, 896),
        (
            {"yarn_executor_memoryOverhead": "1g", "memory_offHeap_enabled": "true", "memory_offHeap_size": "1g"},
            3072,
            896,
        ),
    ],
)
def test_containers_are_as_large_as_spark_asks(properties, executor, am):
    step = only_job(log(**properties))
    assert (step.spark.executor, step.am) == ({"memory": executor, "vcores": 2}, {"memory": am, "vcores": 1})


def test_dynamic_allocation_and_resource_profiles():
    requests = {"memory": {"Amount": 4096}, "gpu": {"Amount": 2}}
    profile = event("ResourceProfileAdded", Resource_Profile_Id=0, Executor_Resource_Requests=requests)
    settings = {"enabled": "true", "maxExecutors": "9", "executorIdleTimeout": "2min"}
    spark = only_job(
        log(extra=[profile], **{f"dynamicAllocation_{key}": value for key, value in settings.items()})
    ).spark
    assert (spark.dynamic, spark.max_executors, spark.idle_timeout) == (True, 9, 120_000)
    assert spark.executor == {"memory": 4505, "vcores": 2, "yarn.io/gpu": 2}


def test_appended_compressed_and_unfinished_logs():
    both = zstd.compress(log("a").encode()) + zstd.compress(log("b")[:-20].encode())
    loaded = load(both)
    assert [(step.app, len(step.stages)) for _, step in submitted(loaded)] == [("a", 5), ("b", 4)]
    assert [note.message for note in loaded.notes] == [
        "skipped the event after this one, which is cut short",
        "took an app that was still running to end with its last task",
    ]
    assert "damaged" in refusal(load, both[:40] + b"x" * 50)


def test_a_bad_setting_is_named():
    assert refusal(load, log(executor_memory="plenty")).startswith(
        "in:3: spark.executor.memory: 'plenty' is not a size"
    )
