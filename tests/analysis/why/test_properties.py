"""What holds for the explanations of any run, on random cases of every family."""

import random
from collections import Counter
from functools import partial
from itertools import pairwise

import pytest

from random_world import FAMILIES
from support.explaining import played
from support.faulty_runs import faulty_scenario
from support.random_runs import random_scenario, with_random_packing, with_windows_and_hdrf
from yarnsim.analysis.why.app import explain_app, watch_life
from yarnsim.analysis.why.cluster import explain_cluster
from yarnsim.analysis.why.heartbeat import explain_heartbeats_during
from yarnsim.model.steps import Advance, Run, Submit
from yarnsim.simulation import inspection
from yarnsim.simulation.explaining.obstacles import situation
from yarnsim.simulation.observer import EventBuffer, Observer
from yarnsim.simulation.player import Player

MAKERS = {family: partial(random_scenario, family) for family in FAMILIES} | {
    "packed": lambda seed: with_random_packing(random_scenario("reservations", seed), 0.5, seed),
    "windows": lambda seed: with_windows_and_hdrf(random_scenario("limits", seed), seed),
    "faulty": faulty_scenario,  # with every kind of master, and nodes that come and go
}
CASES = [(kind, seed) for kind in MAKERS for seed in range(8 if kind == "faulty" else 2)]


@pytest.fixture(scope="module", params=CASES, ids=str)
def scenario(request):
    kind, seed = request.param
    return MAKERS[kind](seed)


def some_submissions(scenario, count):
    positions = [position for position, step in enumerate(scenario.steps) if type(step) is Submit]
    return random.Random(len(scenario.steps)).sample(positions, min(count, len(positions)))


def time_spent_wanting(scenario):
    """By app number, from the apps' states alone, at every instant at which anything can happen."""
    instants = {0, *(step.until for step in scenario.steps if type(step) in (Run, Advance) and step.until)}

    class Clock(Observer):
        def event(self, event):
            instants.add(event["t"])

        def after_change(self):
            instants.add(whole.now)

    whole = Player(scenario, [Clock()])
    whole.play()
    player, wanting = Player(scenario), Counter()
    for start, end in pairwise(sorted({*instants, whole.now})):
        player.play_until(end - 1)
        for number, app in enumerate(inspection.app_states(player.simulation)):
            wanting[number] += (end - start) * (app.pending > 0 or app.phase == "waiting")
    return wanting


def test_causes_add_up_to_the_waiting_time(scenario):
    wanting = time_spent_wanting(scenario)
    for position in some_submissions(scenario, 4):
        life = watch_life(scenario, position)
        asking = [wait for wait in life.waits if wait.cause not in ("dependencies", "no_host")]
        assert sum(wait.end - wait.start for wait in asking) == wanting[life.number]
        assert all(wait.start < wait.end for wait in life.waits)
        assert all(earlier.end <= later.start for earlier, later in pairwise(life.waits))


def test_skipping_changes_no_cause_and_watching_no_event(scenario):
    plain = Player(scenario)
    plain.play()
    for position in some_submissions(scenario, 3):
        life, thorough = watch_life(scenario, position), watch_life(scenario, position, every_heartbeat=True)
        assert (life.waits, life.kills) == (thorough.waits, thorough.kills)
        assert life.player.simulation.digest == plain.simulation.digest


def test_each_interval_has_the_cause_that_a_fresh_look_finds(scenario):
    for position in some_submissions(scenario, 3):
        player = Player(scenario)
        for wait in watch_life(scenario, position).waits:
            # A wake-up that is set for the present instant rings only as the clock moves on.
            for time in range(wait.start + 1, wait.end, max(wait.end - wait.start - 2, 1)):
                player.play_until(time)
                found = situation(player.simulation, scenario.steps[position].app)
                assert (
                    found.cause == wait.cause
                    if found
                    else wait.cause in ("dependencies", "no_host", "queue_apps", "user_apps")
                )


def test_every_answer_is_whole(scenario):
    for position in some_submissions(scenario, 2):
        answer = explain_app(scenario, scenario.steps[position].app)
        assert answer.chain
        assert answer.waiting_ms == sum(wait.end - wait.start for wait in answer.intervals)
        if answer.started is not None and scenario.steps[position].stages:
            assert sum(cause.before_start_ms for cause in answer.causes) == answer.started - answer.submitted


def test_the_winner_of_a_search_is_one_that_could_win(scenario):
    events = []
    buffer = EventBuffer(events.extend)
    player = Player(scenario, [buffer])
    answers = explain_heartbeats_during(player, player.play, most=150)
    buffer.flush()
    assert events == played(scenario)[1]
    for search in (search for answer in answers for search in answer.searches):
        verdicts = [candidate.verdict for candidate in search.candidates]
        assert all(each.fitness is not None for each in search.candidates if each.verdict == "chosen")
        if not {"chosen", "reserves"} & set(verdicts):
            assert set(verdicts) <= {"blocked"}
        elif scenario.config.tradeoff == 1:  # nobody ahead of it could use the node
            winner = next(i for i, each in enumerate(search.candidates) if each.is_app and each.verdict != "blocked")
            assert verdicts[winner] in ("chosen", "reserves")


def test_no_more_is_idle_than_was_unused(scenario):
    answer = explain_cluster(scenario)
    for kind, used in answer.utilization.items():
        assert all(each.part[kind] >= 0 for each in answer.idle)
        assert sum(each.part[kind] for each in answer.idle) <= 1 - used + 0.02  # one is exact, the other sampled
