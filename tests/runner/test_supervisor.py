"""The supervisor runs in the test's process here, so the processes that it forks see what a test has patched."""

import multiprocessing
import time

import pytest
from sqlalchemy import delete

from support.serving import BUSY, eventually
from support.small_runs import create_run, scenario
from yarnsim.model.steps import RemoveNode, SetTradeoff
from yarnsim.runner import performance, supervisor
from yarnsim.runner.history import History
from yarnsim.runner.supervisor import Supervisor
from yarnsim.simulation.player import Player
from yarnsim.store.tables import samples

# Forking is safe although pytest-xdist has a thread: the children touch none of its locks.
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.fixture
def until(store):
    """Supervises until a run is as wanted, and returns it."""
    boss = Supervisor(store)
    yield lambda run_id, is_wanted: eventually(
        lambda: boss.tick() or (is_wanted(run := store.runs.get(run_id)) and run)
    )
    boss.stop()


def process_of(run_id):
    return next((child for child in multiprocessing.active_children() if child.name == f"run {run_id}"), None)


def has_ended(run):
    return not run.is_open


def test_a_run_that_is_killed_again_and_again_ends_as_if_it_never_was(store, until):
    work = BUSY.replace("60000", "2000")
    run_id = create_run(store, work, speed=100)
    for step in (RemoveNode(node="n1"), SetTradeoff(value=0.5), RemoveNode(node="n2")):
        command = store.commands.inject(run_id, step)
        until(run_id, lambda _, command=command: store.commands.outcome(run_id, command).state == "applied")
        until(run_id, lambda run, command=command: run.now > store.commands.outcome(run_id, command).t)
        process_of(run_id).kill()
    store.runs.steer(run_id, speed=None)
    run = until(run_id, has_ended)

    player = Player(scenario(work))
    for injection in store.commands.injections(run_id):
        player.play_until(injection.t)
        player.inject(injection.step)
    player.play()
    assert (run.status, run.now, run.digest) == ("finished", player.now, player.simulation.digest)
    assert store.results.summary(run_id).nodes == 2


def test_a_fork_replays_although_the_sample_at_an_injected_step_was_thinned_away(store, until):
    run_id = create_run(store, BUSY, speed=1, start=5000)
    store.runs.steer(run_id, paused=True)
    store.commands.inject(run_id, RemoveNode(node="n1"))
    killed = until(run_id, lambda run: run.revision)
    with store.engine.begin() as connection:
        connection.execute(delete(samples).where(samples.c.t == 5000))
    fork = until(store.runs.fork(run_id, 5000, "fork", 1, paused=True), lambda run: run.revision)
    assert History.load(store, fork.id).replay(store, fork.id, 5000).simulation.digest == killed.digest


def test_a_paused_run_gives_up_its_process_and_comes_back(store, until, monkeypatch):
    monkeypatch.setattr(performance, "_PARK_AFTER_SECONDS", 0.1)
    run_id = create_run(store, BUSY, speed=100, start=5000)
    store.runs.steer(run_id, paused=True)
    parked = until(run_id, lambda run: run.revision and process_of(run_id) is None)
    assert (parked.status, parked.now) == ("paused", 5000)
    store.commands.step_one_heartbeat(run_id)
    assert 5000 < until(run_id, lambda run: run.now > 5000).now <= 6000


@pytest.mark.parametrize(
    ("misbehave", "words"),
    [
        (lambda: 1 / 0, "crashed with ZeroDivisionError"),
        (lambda: bytearray(2**33), "more than 4 GiB of memory"),
        (lambda: all(iter(time.monotonic, None)), "more than 1 s of CPU time"),
    ],
    ids=["crash", "memory", "time"],
)
def test_a_run_that_goes_wrong_says_how(store, until, monkeypatch, misbehave, words):
    monkeypatch.setattr(supervisor, "MAX_RUN_SECONDS", 1)
    monkeypatch.setattr(performance.Performance, "play", lambda _: misbehave())
    run = until(create_run(store), has_ended)
    assert run.status == "failed"
    assert words in run.error


def test_runs_beyond_the_limit_wait_their_turn(store, until, monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_CONCURRENT_RUNS", 1)
    first, second = create_run(store, BUSY, speed=1), create_run(store)
    until(first, lambda run: run.revision)
    assert store.runs.get(second).status == "queued"
    store.runs.cancel(first)
    assert until(second, has_ended).status == "finished"
    assert process_of(first) is None
