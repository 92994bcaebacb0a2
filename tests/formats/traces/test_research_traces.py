"""Alibaba, YARN_Simulator and Elektron."""

import json

import pytest

from support.inputs import load, refusal, steps_of, submitted
from yarnsim.model.jobs import Recorded
from yarnsim.model.steps import AddNode

HEADER = "task_name,instance_num,job_name,task_type,status,start_time,end_time,plan_cpu,plan_mem\n"
BATCH = """\
J3_1_2,7.0,j_1,1,Terminated,130,135,50.0,0.2
M1,4,j_2,1,Terminated,160,160,100,0.3
M1,371.0,j_1,1,Terminated,100,120,100.0,0.3
task_Nzg3,2,j_2,10,Terminated,161,165,200,1
M2,1,j_1,1,Terminated,101,129,100,0.3
"""


@pytest.mark.parametrize("text", [BATCH, HEADER + BATCH])
def test_alibabas_names_are_the_dag(text):
    (first_time, first), (second_time, second) = submitted(load(text))
    assert (first_time, second_time, first.recorded) == (0, 60_000, Recorded(completion=35_000))
    assert [(s.name, s.count, s.duration, s.after, *s.resources.values()) for s in first.stages] == [
        ("J3_1_2", 7, 5000, ("M1", "M2"), 1024, 1),
        ("M1", 371, 20_000, (), 1536, 2),
        ("M2", 1, 28_000, (), 1536, 2),
    ]
    assert [stage.after for stage in second.stages] == [(), ()]


def test_alibabas_oddities_are_counted():
    cut = "M5" + "_2" * 23 + "_1"  # 50 characters: its last parent was not 1
    rows = [f"{cut},1,j_3,1,Terminated,10,20,50,1", "R1_5,1,j_3,1,Running,20,30,,", "R6_1,,j_3,1,Waiting,0,0,,"]
    rows += ["M1,3,j_4,1,Running,50,0,50,1", "M1_2,1,j_5,1,Terminated,1,2,50,1", "M2_1,1,j_5,1,Terminated,1,2,50,1"]
    loaded = load("\n".join(rows))
    [(_, job)] = submitted(loaded)
    assert [stage.after for stage in job.stages] == [(), (cut,)]
    assert [(note.location.line, note.message.split(" ", 1)[1]) for note in loaded.notes] == [
        (2, "a plan_cpu of 100 and a plan_mem of 0.3 for a task without them"),
        (3, "a task with no start or no instances"),
        (4, "a task that never ended"),
        (4, "a job with no task left"),
        (5, "a job whose tasks wait for each other"),
    ]


def test_alibabas_machines_are_a_cluster_on_the_same_scale():
    machines = "m_1,0,7,17,96,100,USING\nm_1,9,7,17,96,100,USING\nm_2,0,8,,48,50,USING\n"
    loaded = load(BATCH, {"m": machines}, cluster="m", assume={"machine_memory": "100 GiB"})
    assert [(node.rack, *node.resources.values()) for node in steps_of(loaded, AddNode)] == [
        ("/7", 102_400, 192),
        ("/8", 51_200, 96),
    ]


def test_yarn_simulators_three_kinds_of_job():
    text = "#one\ncompute,10,12288,1,20,0,5,3\n\nmap,wiki,1024,1,128,64,4\nmapReduce,wiki,1024,1,64,8,4,2048,2,128,32,9"
    loaded = load(text, assume={"input": "1 GiB"})
    assert [(time, [(s.count, s.duration) for s in step.stages]) for time, step in submitted(loaded)] == [
        (3000, [(10, 5000)]),
        (4000, [(4, 4000)]),
        (9000, [(4, 8000), (4, 8000)]),
    ]
    assert submitted(loaded)[0][1].stages[0].resources == {"memory": 12_288, "vcores": 1, "disk": 20}
    assert steps_of(loaded, AddNode)[0].resources == {"memory": 24_576, "vcores": 12, "disk": 256, "network": 128}
    assert refusal(load, text + "\ncompute,1,2,3").startswith("in:6: expected the columns: tasks, memory")


def test_yarn_simulators_rows_of_numbers():
    header = "NumOfTask,TaskExecTime,SubmitTime,Memory,CPU,Disk,Network\n"
    [(time, step)] = submitted(load(header + "10,5,2,6,1,3,1,4"))
    assert (time, step.stages[0].count, step.stages[0].duration) == (2000, 10, 5000)
    assert step.stages[0].resources == {"memory": 6144, "vcores": 1, "disk": 3, "network": 1}
    assert "known format" in refusal(load, "a,b,c,d,e,f,g\n10,5,2,6,1,3,1")
    assert refusal(load, header) == "in: the trace has no jobs"


def test_elektrons_tasks_are_jobs():
    text = json.dumps(
        [{"name": "fe", "cpu": 2.5, "ram": 4096, "watts": 63.1, "inst": 10}, {"cpu": 1, "ram": 32, "inst": 2}]
    )
    assert [(step.app, step.stages[0].count, step.stages[0].resources) for _, step in submitted(load(text))] == [
        ("fe", 10, {"memory": 4096, "vcores": 3}),
        ("task2", 2, {"memory": 32, "vcores": 1}),
    ]
    by_class = submitted(load(text.replace('"inst": 10', '"inst": 10, "class_to_watts": {"A": 57.2}')))[0][1].stages[0]
    assert (by_class.watts, by_class.watts_by_class) == (64, {"A": 58})
    stage = submitted(load(text, assume={"watts": "true", "duration": "5s"}))[0][1].stages[0]
    assert (stage.resources["watts"], stage.duration) == (64, 5000)
