import pytest
from sqlalchemy import update

from support.small_runs import create_run
from yarnsim.store.claims import ClaimLost
from yarnsim.store.database import Conflict
from yarnsim.store.results import Progress, Report
from yarnsim.store.tables import runs

REPORT = Report(progress=Progress(now=5, progress=0, tradeoff=1, apps=0, finished=0, containers=0, digest=0, engine=""))


def let_leases_run_out(store):
    with store.engine.begin() as connection:
        connection.execute(update(runs).values(lease=1))


def test_a_run_is_claimed_once_and_watched_runs_go_first(store):
    batch, watched = create_run(store), create_run(store, speed=10)
    assert [store.claims.take_next().run_id for _ in range(2)] == [watched, batch]
    assert store.claims.take_next() is None


def test_a_run_whose_lease_ran_out_is_interrupted_and_its_old_process_cannot_write(store):
    run_id = create_run(store)
    old = store.claims.take_next()
    let_leases_run_out(store)
    assert store.runs.get(run_id).status == "interrupted"
    store.claims.recover_abandoned()
    new = store.claims.take_next()
    with pytest.raises(ClaimLost):
        store.claims.report(old, REPORT)
    assert store.claims.renew([old, new]) == {new}
    store.claims.report(new, REPORT)
    assert (store.runs.get(run_id).status, store.runs.get(run_id).now) == ("running", 5)


def test_a_run_that_keeps_dying_is_left_until_somebody_resumes_it(store):
    run_id = create_run(store)
    while claim := store.claims.take_next():
        store.claims.note_crash(claim, "killed")
    run = store.runs.get(run_id)
    assert (run.status, run.is_open) == ("interrupted", False)
    assert run.error.endswith("3 times in a row")
    store.runs.resume(run_id)
    assert store.claims.take_next().run_id == run_id


def test_an_error_may_quote_any_character(store):
    run_id = create_run(store)
    store.claims.fail(store.claims.take_next(), "unknown key 'a\0b'")
    assert store.runs.get(run_id).error == "unknown key 'a\ufffdb'"


def test_an_order_is_not_lost_while_a_run_is_being_parked(store):
    run_id = create_run(store, speed=1)
    claim = store.claims.take_next()
    seen = store.claims.controls(claim).orders
    store.commands.step_one_heartbeat(run_id)
    assert not store.claims.park(claim, seen)
    assert store.claims.park(claim, seen + 1)
    assert store.claims.take_next() is None
    store.runs.steer(run_id, paused=False)
    assert store.claims.take_next().run_id == run_id


def test_a_cancelled_run_takes_no_reports_and_no_orders(store):
    run_id = create_run(store)
    claim = store.claims.take_next()
    store.runs.cancel(run_id)
    with pytest.raises(ClaimLost):
        store.claims.report(claim, REPORT)
    with pytest.raises(Conflict, match="cancelled"):
        store.runs.steer(run_id, paused=True)


def test_the_number_of_a_deleted_run_is_not_used_again(store):
    first = create_run(store)
    store.runs.delete(first)
    assert create_run(store) > first
