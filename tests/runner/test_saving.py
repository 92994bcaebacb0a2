import pytest
from msgspec import structs
from sqlalchemy import update

from support.serving import BUSY
from support.small_runs import scenario
from yarnsim.analysis.samples import sample_now
from yarnsim.model.errors import InputError
from yarnsim.runner import recording
from yarnsim.runner.history import History
from yarnsim.runner.saving import save_run
from yarnsim.simulation.player import Player
from yarnsim.store.packing import pack
from yarnsim.store.tables import scenarios


def save(database, played):
    return save_run(played, Player(played), "mine", database, assumed=["a guess"])


def test_a_saved_run_has_the_results_of_a_plain_one(store, database):
    run_id = save(database, scenario())
    plain = Player(scenario())
    plain.play()
    run, summary = store.runs.get(run_id), store.results.summary(run_id)
    assert (run.status, run.now, run.digest) == ("finished", plain.now, plain.simulation.digest)
    assert (summary.containers, summary.assumptions) == (200, ("a guess",))
    assert store.runs.scenario(run_id) == scenario()
    assert store.results.sample_at(run_id, run.now) == sample_now(plain)


def test_samples_stay_within_their_bound_and_cover_the_whole_run(store, database, monkeypatch):
    monkeypatch.setattr(recording, "MAX_SAMPLES", 60)
    run_id = save(database, scenario(BUSY.replace("60000", "2000")))
    times, end = store.results.sample_times(run_id), store.runs.get(run_id).now
    assert len(times) <= 60
    assert (times[0], times[-1]) == (0, end)
    assert {min(5 * t // end, 4) for t in times} == set(range(5))


def test_a_replay_that_diverges_says_so(store, database):
    run_id = save(database, scenario())
    other = structs.replace(scenario(), steps=scenario().steps[1:])
    with store.engine.begin() as connection:
        connection.execute(update(scenarios).values(body=pack(other)))
    with pytest.raises(InputError, match="decides differently"):
        History.load(store, run_id).replay(store, run_id, 30_000)
    assert store.runs.get(run_id).status == "finished"
