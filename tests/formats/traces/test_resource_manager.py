"""The ResourceManager's dumps and log."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.inputs import load, refusal, steps_of, submitted
from support.records import START, app, apps_dump, node, nodes_dump
from yarnsim.model.jobs import Recorded
from yarnsim.model.steps import AddNode
from yarnsim.simulation import inspection
from yarnsim.simulation.player import Player


def resource_seconds(step):
    """If nothing has to wait."""
    chains = []
    for stage in step.stages:
        chains += [0] * (stage.after == () or not chains)
        chains[-1] += stage.delay + stage.duration
    held = [(step.am or {}, max(chains))] + [(stage.resources, stage.count * stage.duration) for stage in step.stages]
    return [sum(size.get(kind, 0) * time for size, time in held) / 1000 for kind in ("memory", "vcores")]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    seconds=st.integers(10, 10**6),
    vcores=st.floats(0.2, 500),
    ratio=st.floats(200, 30_000),
    kind=st.sampled_from(["SPARK", "MAPREDUCE"]),
    unmanaged=st.booleans(),
)
def test_an_app_keeps_its_resource_seconds(seconds, vcores, ratio, kind, unmanaged):
    used = round(seconds * vcores * ratio), round(seconds * vcores)
    record = app(1, 0, seconds, *used, applicationType=kind, unmanagedApplication=unmanaged)
    [(_, step)] = submitted(load(apps_dump(record)))
    assert resource_seconds(step) == pytest.approx(used, rel=0.005)
    assert all(stage.resources["memory"] % 1024 == 0 for stage in step.stages)


def test_a_played_app_keeps_its_time_queue_user_and_resource_seconds():
    records = app(1, 0, 3600, 40_000_000, 15_000), app(2, 90, 1800, 9_000_000, 7000, user="bo", queue="adhoc")
    loaded = load(apps_dump(*records))
    player = Player(loaded.scenario)
    player.play()
    states = inspection.app_states(player.simulation)
    assert [(each.submitted, each.user, each.queue) for each in states] == [
        (0, "ana", "root.etl"),
        (90_000, "bo", "root.adhoc"),
    ]
    for state, record in zip(states, records, strict=True):
        assert state.used_area["memory"] / 1000 == pytest.approx(record["memorySeconds"], rel=0.01)
        assert state.used_area["vcores"] / 1000 == pytest.approx(record["vcoreSeconds"], rel=0.01)
        assert state.ended - state.submitted == pytest.approx(record["elapsedTime"], rel=0.01)
    assert any("keeps its resource-seconds" in line for line in loaded.assumptions)


def test_an_am_with_one_larger_task_lasts_as_long_as_it_did():
    [(_, step)] = submitted(load(apps_dump(app(1, 0, 1000, 2_900_000, 1600))))
    assert step.stages[0].delay + step.stages[0].duration == 1_000_000
    assert resource_seconds(step) == pytest.approx([2_900_000, 1600], rel=0.001)


def test_mapreduce_gives_its_containers_back_and_spark_does_not():
    def longest(kind):
        [(_, step)] = submitted(load(apps_dump(app(1, 0, 3600, 72_000 * 1024, 72_000, applicationType=kind))))
        return max(stage.duration for stage in step.stages), step.stages[0].count

    assert (longest("MAPREDUCE"), longest("SPARK")) == ((120_000, 19), (3_600_000, 19))


def test_the_wait_for_the_am_is_recorded_and_not_replayed():
    [(_, step)] = submitted(load(apps_dump(app(1, 0, 100, 60 * 1024, 60, launchTime=START + 40_000))))
    assert step.recorded == Recorded(wait=40_000, completion=100_000)
    assert [(stage.count, stage.delay) for stage in step.stages] == [(0, 60_000)]


def test_appended_dumps_give_the_last_that_is_known_of_each_app():
    running = app(1, 0, 50, 51_200, 50, finishedTime=0)
    waiting = app(2, 5, 45, 0, 0, finishedTime=0)
    loaded = load(apps_dump(app(1, 0, 80, 81_920, 80)) + '\n{"apps":null}{"apps":{}}\n' + apps_dump(running, waiting))
    assert [(step.app[-1], step.recorded.completion) for _, step in submitted(loaded)] == [("1", 80_000)]
    assert (
        "skipped an earlier record of an app (1); skipped an app that never held a container (1)" in loaded.assumptions
    )


@pytest.mark.parametrize(
    "write", [json.dumps, lambda apps: json.dumps({"app": apps[0]}), lambda apps: json.dumps(apps[0])]
)
def test_apps_without_their_wrapping(write):
    record = app(1, 0, 80, 900_000, 300)
    assert load(write([record])).scenario == load(apps_dump(record)).scenario


def test_an_empty_or_cut_dump_is_refused():
    assert refusal(load, '{"apps":null}') == "in: the trace has no jobs"
    assert refusal(load, apps_dump(app(1, 0, 80, 900_000, 300))[:-3]) == "in:1: the file is cut short"


def summary_line(number, name="a b"):
    return (
        "2020-09-13 12:26:40,000 INFO org.apache.hadoop.yarn.server.resourcemanager.RMAppManager$ApplicationSummary: "
        f"appId=application_1_{number:04},name={name},user=ana,queue=root.etl,state=FINISHED,startTime={START},"
        f"finishTime={START + 80_000},memorySeconds=900000,vcoreSeconds=300,"
        "preemptedResources=<memory:0\\, vCores:0>,applicationType=SPARK\n"
    )


def test_a_log_gives_the_jobs_of_a_dump():
    other = "2020-09-13 12:00:00,000 INFO org.apache.hadoop.yarn.server.resourcemanager.ResourceManager: STARTUP_MSG\n"
    loaded = load(other * 1000 + summary_line(1, name="select 1\\,queue\\=other\\\\") + summary_line(1))
    assert (loaded.kind, loaded.scenario) == ("rm-log", load(apps_dump(app(1, 0, 80, 900_000, 300))).scenario)
    assert [str(note) for note in loaded.notes] == [
        "in:1: skipped a line that is no ApplicationSummary, and 999 more",
        "in:1002: skipped an app that is logged again, as after a restart",
    ]


def test_a_bad_number_in_a_log_gives_its_line():
    text = summary_line(1) + summary_line(2).replace("900000", "many")
    assert refusal(load, text) == "in:2: memorySeconds: 'many' is not a whole number"


def test_running_nodes_are_the_cluster():
    gpus = {"resourceInformations": {"resourceInformation": [{"name": "yarn.io/gpu", "value": 2}]}}
    nodes = nodes_dump(node("/a"), node("/b", usedResource=gpus, availableResource=gpus), node("/a", state="LOST"))
    loaded = load(apps_dump(app(1, 0, 80, 900_000, 300)), {"n": nodes}, cluster="n")
    assert [(each.rack, each.resources) for each in steps_of(loaded, AddNode)] == [
        ("/a", {"memory": 65_536, "vcores": 16}),
        ("/b", {"memory": 65_536, "vcores": 16, "yarn.io/gpu": 4}),
    ]
    assert "n:1: skipped a node that is LOST" in loaded.assumptions
