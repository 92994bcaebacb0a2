"""Skipping heartbeats, pruning searches, stopping half-way and watching must never change an event."""

import gc
import random

import pytest
from msgspec.structs import replace

from random_world import FAMILIES
from support.random_runs import Recording, events_of, random_scenario, with_random_packing, with_windows_and_hdrf
from yarnsim.model.errors import InputError
from yarnsim.model.jobs import Stage
from yarnsim.model.queues import Config
from yarnsim.model.scenario import Scenario
from yarnsim.model.settings import Settings
from yarnsim.model.steps import AddNode, RemoveNode, Run, SetTradeoff, Submit
from yarnsim.scheduler.entities import App, Container
from yarnsim.simulation import inspection
from yarnsim.simulation.observer import Observer
from yarnsim.simulation.player import Player

SEEDS = range(500, 512)
GIB = {"memory": 1024, "vcores": 1}
WEEK = 7 * 86_400_000


@pytest.mark.parametrize("tradeoff", [1, 0.75, 0.4, 0])
@pytest.mark.parametrize("family", FAMILIES)
def test_skipping_changes_no_event(family, tradeoff):
    grants = 0
    for seed in SEEDS:
        scenario = with_random_packing(random_scenario(family, seed), tradeoff, seed)
        events = events_of(scenario)
        assert events == events_of(scenario, every_heartbeat=True), seed
        grants += sum(event["event"] == "granted" for event in events)
    assert grants > 200


@pytest.mark.parametrize("family", FAMILIES)
def test_skipping_changes_no_event_with_windows_and_hdrf(family):
    windows = 0
    for seed in SEEDS:
        scenario = with_windows_and_hdrf(with_random_packing(random_scenario(family, seed), seed % 2, seed), seed)
        events = events_of(scenario)
        assert events == events_of(scenario, every_heartbeat=True), seed
        windows += sum(event["event"] == "window" for event in events)
    assert windows > 20


@pytest.mark.parametrize("family", ["preemption", "locality", "everything"])
def test_a_run_to_the_end_is_the_same_without_skipping(family):
    for seed in SEEDS:
        scenario = random_scenario(family, seed)
        scenario = replace(scenario, steps=(*scenario.steps[:-2], Run(), scenario.steps[-1]))
        assert events_of(scenario) == events_of(scenario, every_heartbeat=True), seed


@pytest.mark.parametrize("seed", SEEDS)
def test_skipping_changes_no_event_of_a_wide_workflow(seed):
    rng = random.Random(seed)

    def stage():
        size = {"memory": rng.choice([1024, 3072, 6144]), "vcores": rng.choice([1, 2])}
        return Stage(after=(), count=rng.randint(1, 3), resources=size, duration=rng.randint(1000, 9000))

    nodes = [AddNode(node=f"n{n}", resources={"memory": 8192, "vcores": 4}, phase=n * 150) for n in range(6)]
    jobs = [Submit(app=name, queue=name, am=GIB, stages=tuple(stage() for _ in range(60))) for name in "ab"]
    scenario = Scenario(config=Config(), steps=(*nodes, jobs[0], Run(until=5000), jobs[1], Run()))
    events = events_of(scenario)
    assert events == events_of(scenario, every_heartbeat=True)
    assert {"reserved", "finished"} <= {event["event"] for event in events}


@pytest.mark.parametrize("seed", SEEDS)
def test_stopping_to_look_changes_no_event(seed):
    scenario, rng = with_random_packing(random_scenario("everything", seed), seed % 2, seed), random.Random(seed)
    recording = Recording(scenario)
    while not recording.player.done:
        recording.player.play_until(recording.player.now + rng.choice([1, 499, 500, 7000]))
        inspection.queue_states(recording.player.simulation)
    assert recording.events == events_of(scenario)

    unwatched = Player(scenario)
    unwatched.play()
    assert unwatched.simulation.digest == recording.player.simulation.digest


@pytest.mark.parametrize("seed", SEEDS)
def test_a_run_with_injected_steps_replays_exactly(seed):
    recording = Recording(random_scenario("everything", seed))
    player = recording.player
    for step in (SetTradeoff(value=0.3), AddNode(node="extra", resources={"memory": 9000, "vcores": 9}), None):
        player.play_until(player.now + 7321)
        if step:
            player.inject(step)
    assert events_of(player.so_far()) == recording.events


def test_a_step_that_makes_no_sense_now_is_not_injected():
    player = Player(one_job(1, 1000))
    player.play_until(0)
    with pytest.raises(InputError, match="no node named 'n2'"):
        player.inject(RemoveNode(node="n2"))


def one_job(count, duration, size=GIB, **settings):
    job = Submit(app="a", stages=(Stage(count=count, resources=size, duration=duration),))
    node = AddNode(node="n1", resources={"memory": 4096, "vcores": 4})
    return Scenario(config=Config(scheduler=Settings(**settings)), steps=(node, job, Run()))


@pytest.mark.parametrize("size", [GIB, {"memory": 3072, "vcores": 2}], ids=["full", "reserved"])
def test_the_cost_follows_the_containers_not_the_heartbeats(size):
    class Counter(Observer):
        heartbeats = 0

        def before_heartbeat(self, node):
            self.heartbeats += 1

    counter = Counter()
    player = Player(one_job(12, WEEK, size, preemption=True), [counter])
    player.play()
    assert player.now > 3 * WEEK
    assert player.simulation.finished == 1
    assert counter.heartbeats < 50


def test_a_run_ends_with_its_last_app():
    player = Player(one_job(1, 2500))
    player.play()
    assert player.now == player.simulation.last_event == 4000


def test_what_has_ended_is_freed_without_the_collector():
    def count(kind):
        return sum(type(each) is kind for each in gc.get_objects())

    stages = (Stage(count=20, resources=GIB, duration=1000),)
    jobs = [step for n in range(100) for step in (Submit(app=f"a{n}", am=GIB, stages=stages), Run())]
    player = Player(replace(one_job(1, 1), steps=(one_job(1, 1).steps[0], *jobs)))
    gc.collect()
    before = count(Container), count(App)
    gc.disable()
    try:
        player.play()
        assert player.simulation.granted == 2100
        assert count(Container) - before[0] < 10
        assert count(App) - before[1] < 10
        assert player.simulation.scheduler.register.seats() < 10
    finally:
        gc.enable()
