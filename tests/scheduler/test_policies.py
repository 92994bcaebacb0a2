"""What Hadoop lacks: `hdrf`, and the fitnesses that know durations."""

import pytest

from support.inputs import load
from support.random_runs import Recording, events_of
from yarnsim.simulation import inspection


def gpus_held(policy):
    """By n1 and n2.b, long after n2.a has taken every CPU."""
    gpu_tasks = "[{count: 1000, resources: {memory: 1024, vcores: 0, gpu: 1}, duration: %s}]"
    scenario = load(
        f"""
queues:
  scheduler: {{containers_per_heartbeat: unlimited, min_allocation: {{vcores: 0}}}}
  defaults: {{policy: {policy}}}
steps:
  - {{op: add_node, node: n, resources: {{memory: 1048576, vcores: 10, gpu: 10}}}}
  - {{op: submit, app: one, queue: n1, stages: {gpu_tasks % "7s"}}}
  - {{op: submit, app: b, queue: n2.b, stages: {gpu_tasks % "5s"}}}
  - {{op: run, until: 2s}}
  - {{op: submit, app: a, queue: n2.a, stages: [{{count: 1000, resources: '1 GiB, 1 vcore', duration: 11s}}]}}
"""
        + "  - {op: run, until: 100s}"
    ).scenario
    recording = Recording(scenario)
    recording.player.play()
    assert recording.events == events_of(scenario, every_heartbeat=True)
    used = {app.name: app.used for app in inspection.app_states(recording.player.simulation)}
    assert used["a"]["vcores"] == 10
    return used["one"]["gpu"], used["b"]["gpu"]


def test_drf_starves_the_sibling_of_a_queue_that_holds_every_cpu():
    assert gpus_held("drf") == (10, 0)


def test_hdrf_does_not():
    assert gpus_held("hdrf") == (5, 5)


def finishing_order(fitness, jobs):
    submits = "".join(
        f"  - {{op: run, until: {at}s}}\n  - {{op: submit, app: {app}, queue: q,"
        f" stages: [{{count: {count}, resources: '{gib} GiB, 1 vcore', duration: 10s}}]}}\n"
        for app, (at, count, gib) in jobs.items()
    )
    events = events_of(
        load(f"""
queues:
  tradeoff: 0
  packing: {{fitness: {fitness}}}
  scheduler: {{reservable_nodes: 0}}
steps:
  - {{op: add_node, node: n, resources: '8 GiB, 1 vcore'}}
{submits}  - {{op: run}}
""").scenario
    )
    return [event["app"] for event in events if event["event"] == "finished"]


@pytest.mark.parametrize(("fitness", "first"), [("dot", "long"), ("short", "brief"), ("tetris", "brief")])
def test_a_fitness_that_knows_durations_favours_little_work(fitness, first):
    assert finishing_order(fitness, {"long": (0, 20, 4), "brief": (0, 2, 3)})[0] == first


@pytest.mark.parametrize(("fitness", "first"), [("short", "new"), ("tetris", "nearly_done")])
def test_short_counts_all_work_and_tetris_what_remains(fitness, first):
    assert finishing_order(fitness, {"nearly_done": (0, 20, 4), "new": (175, 8, 4)})[0] == first
