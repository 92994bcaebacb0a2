"""Application masters: their delays, Spark, services, and what they show of their stages."""

import pytest

from support.inputs import load, refusal
from support.running import play
from yarnsim.simulation import inspection
from yarnsim.simulation.player import Player

CHAIN = """
cluster: {count: 2, resources: "8 GiB, 8 vcores", phase: 0}
jobs:
  name: job
  am: 1 GiB
  stages: [{name: a, resources: 1 GiB, duration: 5s}, {resources: 2 GiB, duration: 5s}]
"""


@pytest.mark.parametrize(
    ("delays", "tasks", "end"),
    [
        ("am_startup: 0\n  am_heartbeat: 0", [(2, 7), (7, 12)], 12),
        ("am_startup: 10s", [(11, 16), (16, 21)], 21),
        # Its heartbeats are at 1, 4, 7...: a task is launched at the next one, and its end is heard at the next.
        ("am_heartbeat: 3s", [(2, 9), (10, 18)], 19),
    ],
)
def test_the_masters_delays(delays, tasks, end):
    played = play(f"{CHAIN}  {delays}")
    assert ([span[1:] for span in played.spans()[1:]], played.seconds("finished")) == (tasks, [end])


def test_a_stage_can_be_delayed_or_be_a_pause():
    played = play(
        CHAIN.replace("{resources: 2", "{count: 0, delay: 1m, resources: {}, duration: 0}, {delay: 3s, resources: 2")
    )
    assert played.seconds("granted") == [1, 2, 70]


def test_a_fast_node_shortens_its_tasks():
    assert play(CHAIN.replace("phase: 0", "phase: 0, speed: 2.5")).spans()[1] == ("n0", 2, 4)


def test_stages_can_be_inspected_during_the_run_and_after_it():
    player = Player(load(CHAIN).scenario)

    def stages():
        states = inspection.stage_states(player.simulation, "job")
        return [(each.name, each.after, each.running, each.done, each.started, each.ended) for each in states]

    player.play_until(1500)
    assert inspection.app_state(player.simulation, "job").asked == {"memory": 1024, "vcores": 1}
    player.play_until(3000)
    assert stages() == [("a", [], 1, 0, 2000, None), ("2", [0], 0, 0, None, None)]
    player.play()
    assert stages() == [("a", [], 0, 1, 2000, 7000), ("2", [0], 0, 1, 7000, 12_000)]
    app = inspection.app_state(player.simulation, "job")
    assert (app.tasks, app.tasks_done, app.used_area["memory"]) == (2, 2, 1024 * (11_000 + 5000 + 2 * 5000))


@pytest.mark.parametrize(("fitness", "expected"), [("short", [2048 * 5000, 0]), ("dot", [])])
def test_remaining_work_is_kept_only_for_a_fitness_that_needs_it(fitness, expected):
    player = Player(load(f"queues: {{packing: {{fitness: {fitness}}}}}{CHAIN}").scenario)
    player.play_until(9000)
    assert list(player.simulation.apps.attempt_of("job").remaining_work) == expected


def spark(settings, stages, more=""):
    return f"""
cluster: {{count: 20, resources: "8 GiB, 4 vcores", phase: 0}}
jobs: {{name: job, am_heartbeat: 0, spark: {{executor: "8 GiB, 4 vcores", {settings}}}, stages: [{stages}]}}
{more}"""


def test_two_executors_run_four_tasks_each():
    played = play(spark("", "{count: 24, resources: 1 vcore, duration: 10s}"))
    assert (played.seconds("granted"), played.seconds("finished")) == ([1, 1], [31])


def test_dynamic_allocation_doubles_each_round_up_to_the_need():
    played = play(spark("dynamic: true", "{count: 40, resources: 1 vcore, duration: 1m}"))
    assert played.seconds("granted") == [1] + [2] * 2 + [3] * 4 + [4] * 3


def test_idle_executors_go_back_but_for_the_least():
    stages = "{count: 20, resources: 1 vcore, duration: 10s}, {resources: 1 vcore, duration: 10m}"
    played = play(spark("dynamic: true, executors: 5, min_executors: 2", stages))
    assert played.seconds("released") == [71] * 3


def test_the_most_executors():
    played = play(spark("dynamic: true, max_executors: 3", "{count: 400, resources: 2 vcores, duration: 1s}"))
    assert (played.summary.containers, played.summary.finished) == (3, 1)


def test_the_tasks_of_a_lost_executor_run_again():
    played = play(spark("executors: 1", "{count: 4, resources: 1 vcore, duration: 10s}", "events: {at: 8s, crash: n0}"))
    assert (played.nodes(), played.seconds("finished")) == (["n0", "n1"], [19])


SERVICE = """
cluster: {count: 3, resources: "2 GiB, 2 vcores", phase: 0}
jobs:
  name: db
  service: true
  stages: [{name: head, resources: 2 GiB, duration: 1h}, {name: worker, count: %d, resources: 2 GiB, duration: 1h}]
"""


def test_a_service_starts_its_components_in_order_and_replaces_what_is_lost():
    played = play(SERVICE % 1 + "events: {at: 20m, crash: n0}")
    assert played.spans() == [("n0", 1, 1200), ("n1", 2, 3600), ("n2", 1201, 3600)]
    assert played.seconds("finished") == [3600]


def test_a_service_ends_on_time_even_if_an_instance_never_ran():
    played = play(SERVICE % 3)
    assert (played.seconds("finished"), played.summary.tasks.cancelled) == ([3600], 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (spark("", "{resources: 5 vcores, duration: 1s}"), "a spark task takes 5 vcores, and its executor has 4"),
        (spark("", "{resources: 1 vcore, duration: 1s, fail: {}}"), "so it cannot have `fail`"),
        (spark("max_executors: 3", "{resources: 1 vcore, duration: 1s}"), "need `dynamic: true`"),
        (SERVICE % 1 + "  mapreduce: {}", "a job is one of mapreduce, spark and service"),
        (CHAIN.replace("5s}]", "5s, after: []}]") + "  mapreduce: {}", "a mapreduce job has a stage of maps and"),
        (SERVICE % 3_000_000, "may have 2,000,000 tasks"),
    ],
)
def test_mistakes_are_named(text, message):
    assert message in refusal(load, text)
