"""What holds of every run, whatever features it has and whatever goes wrong in it."""

from collections import Counter, defaultdict

import msgspec
import pytest

from support.faulty_runs import faulty_scenario
from support.running import Played
from yarnsim.model.jobs import predecessors
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import Submit
from yarnsim.simulation import inspection
from yarnsim.simulation.explaining.obstacles import obstacle
from yarnsim.simulation.observer import EventBuffer
from yarnsim.simulation.player import Player

SEEDS = range(150)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_run_with_faults(seed):
    check_run(seed)


def check_run(seed):
    scenario = faulty_scenario(seed)
    played = Played(scenario)
    assert played.events == Played(scenario, every_heartbeat=True).events
    again = msgspec.json.decode(msgspec.json.encode(scenario), type=Scenario)
    assert msgspec.json.encode(events_in_slices(again)) == msgspec.json.encode(played.events)
    unwatched = Player(scenario)
    unwatched.play()
    assert (unwatched.simulation.digest, unwatched.now) == (played.simulation.digest, played.simulation.now)
    for job in (step for step in scenario.steps if isinstance(step, Submit)):
        check_stages(played, job)
        if job.tracks_tasks(job.stages):
            check_tasks(played, job)
    return played


def events_in_slices(scenario):
    events = []
    buffer = EventBuffer(events.extend)
    player = Player(scenario, [buffer])
    while not player.done:
        player.play_until(player.now + max(3300, player.now // 10))
        check_resources(player.simulation)
    buffer.flush()
    return events


def check_resources(simulation):
    """Nodes, apps and queues agree on what is in use, and nothing is held by an app that has ended."""
    nodes, apps = inspection.node_states(simulation), inspection.app_states(simulation, live_only=True)
    root = inspection.queue_states(simulation)[0]
    assert sum(node.containers for node in nodes) == sum(app.containers for app in apps) == root.containers
    assert {node.reserved_for for node in nodes} <= {None, *(app.name for app in apps)}
    for kind, capacity in inspection.capacity(simulation).items():
        assert sum(node.capacity[kind] for node in nodes) == capacity
        assert all(0 <= node.free[kind] <= node.capacity[kind] for node in nodes)
        assert (
            capacity - sum(node.free[kind] for node in nodes) == sum(app.used[kind] for app in apps) == root.used[kind]
        )
        areas = [app.used_area[kind] for app in inspection.app_states(simulation)]
        assert sum(areas) == pytest.approx(root.used_area[kind])


def check_stages(played, job):
    app, stages = inspection.app_state(played.simulation, job.app), inspection.stage_states(played.simulation, job.app)
    if app.phase == "finished":
        assert [stage.done + stage.cancelled for stage in stages] == [stage.count for stage in job.stages]
    elif app.ended is None:
        assert obstacle(played.simulation, job.app).rule != "no_ask"
    if not (job.service or job.mapreduce):
        for stage in (each for each in stages if each.started is not None):
            assert all(stages[earlier].ended <= stage.started for earlier in stage.after)


def check_tasks(played, job):
    """In the last attempt, each task ends once, runs once at a time, and succeeds only after its predecessors."""
    events = played.of("restarted", "task_started", "run_failed", "task_ended", app=job.app)
    events = events[max((at + 1 for at, each in enumerate(events) if each["event"] == "restarted"), default=0) :]
    earlier = dict(zip((stage.name for stage in job.stages), predecessors(job.stages), strict=True))
    ends = {e["container"]: e["t"] for e in played.of("completed", "released", "lost", "preempted")}
    outcomes, last_run, failures = defaultdict(dict), {}, Counter()
    for event in events:
        stage, task = event["stage"], event["task"]
        assert task not in outcomes[stage]
        if event["event"] == "task_started":
            assert (stage, task) not in last_run or ends[last_run[stage, task]] <= event["t"]
            last_run[stage, task] = event["container"]
        elif event["event"] == "run_failed":
            failures[stage, task] += 1
        else:
            outcomes[stage][task] = event["outcome"]
        has_begun = event.get("outcome") == "succeeded" or (event["event"] == "task_started" and not job.mapreduce)
        if has_begun and not job.service:
            for before in (job.stages[position] for position in earlier[stage]):
                assert len(outcomes[before.name]) == before.count
                assert set(outcomes[before.name].values()) <= {"succeeded", "ignored"}
    assert max(failures.values(), default=0) <= (5 if job.retries else 4)
    if played.of("finished", "failed", app=job.app):
        assert [sorted(outcomes[stage.name]) for stage in job.stages] == [list(range(s.count)) for s in job.stages]


def test_the_random_runs_meet_every_kind_of_event():
    seen = Counter()
    for seed in SEEDS:
        seen.update(event.get("outcome", event["event"]) for event in Played(faulty_scenario(seed)).events)
    wanted = "succeeded ignored cancelled failed run_failed blocked unblocked released lost preempted restarted"
    wanted += " reserved task_reads dataset_stored node_resized node_saving node_drained planned task_moved window"
    assert [kind for kind in wanted.split() if seen[kind] < 5] == []
