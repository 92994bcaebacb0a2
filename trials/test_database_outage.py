"""A real PostgreSQL server that is down, goes down under the dashboard, hangs, or holds a newer format."""

import os
import signal
import time

import pytest
from sqlalchemy import text

from support.faults import finish, start
from support.postgresql import own_postgresql
from support.serving import BUSY, QUEUES, SHORT, Server, eventually
from support.small_runs import scenario
from yarnsim.simulation.player import Player
from yarnsim.store.store import Store

WORK = BUSY.replace("60000", "3000")


@pytest.fixture
def postgresql(tmp_path):
    (tmp_path / "queues.yaml").write_text(QUEUES)
    (tmp_path / "short.yaml").write_text(SHORT)
    with own_postgresql() as server:
        yield server


def refusals(folder, url):
    prefix = ["env", f"YARNSIM_DB={url}"]
    lines = ("serve --port 0", "run short.yaml --save")
    outcomes = [finish(start(folder, *line.split(), prefix=prefix)) for line in lines]
    assert [(status, errors.count("\n")) for status, errors in outcomes] == [(2, 1)] * len(lines), outcomes
    return [errors for _, errors in outcomes]


def test_a_database_that_is_down_or_newer_is_one_clear_line(tmp_path, postgresql):
    store = Store(postgresql.url)
    with store.engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '99'"))
    assert all("written by a newer yarnsim" in message for message in refusals(tmp_path, postgresql.url))
    assert store.runs.newest(1) == []
    store.disconnect()
    postgresql.stop()
    for message in refusals(tmp_path, f"{postgresql.url}&password=hunter2"):
        assert message.startswith("Error: cannot open the database postgresql")
        assert "hunter2" not in message


@pytest.mark.parametrize(("mode", "seconds"), [("fast", 0), ("immediate", 11)], ids=["restart", "longer than a lease"])
def test_the_dashboard_waits_for_the_database_and_carries_on(tmp_path, postgresql, mode, seconds):
    with Server(tmp_path, "--db", postgresql.url) as server:
        run = server.start(WORK, speed=20)
        files = {"workload": {"name": "work.yaml", "text": BUSY}}
        sweep = f"/studies/{server.post('/sweeps', files | {'vary': 'tradeoff=1,0', 'seeds': 3})['key']}"
        save = {"text": f"{QUEUES}# Mine.\n", "base": server.get("/queue-file")["base"]}

        postgresql.stop(mode)
        for method, path, body in (("GET", run, None), ("PUT", "/queue-file", save), ("POST", "/runs", files)):
            assert server.api(method, path, body, 503)["error"].startswith("the database does not answer")
        page = server.request("GET", run)
        assert (page.status_code, "database does not answer" in page.text) == (503, True)
        assert (tmp_path / "queues.yaml").read_text() == QUEUES
        time.sleep(seconds)
        postgresql.start()

        assert server.api("PUT", "/queue-file", save)["text"] == save["text"]
        server.api("PATCH", run, {"speed": None})
        (player := Player(scenario(WORK))).play()
        assert server.wait(run, "finished")["digest"] == player.simulation.digest
        study = eventually(lambda: (seen := server.get(sweep)["study"])["state"] not in ("queued", "running") and seen)
        if study["state"] != "finished":
            assert (study["state"], study["error"]) == ("failed", "the database was away or full")
            server.post(f"{sweep}/retry")
        eventually(lambda: server.get(sweep)["findings"])
        assert "Traceback" not in server.log
        assert server.log.count("\n") < 30, "an outage should not flood the log"


def test_ctrl_c_while_the_database_is_down(tmp_path, postgresql):
    with Server(tmp_path, "--db", postgresql.url) as server:
        eventually(lambda: server.get("/runs/live")["revision"])
        postgresql.stop()
        assert server.press_ctrl_c() == 0
        eventually(lambda: not server.family())
        assert "Traceback" not in server.log


def test_ctrl_c_while_the_database_hangs(tmp_path, postgresql):
    with Server(tmp_path, "--db", postgresql.url) as server:
        eventually(lambda: server.get("/runs/live")["revision"])
        store = Store(postgresql.url)
        with store.engine.begin() as connection:
            connection.execute(text("LOCK TABLE runs"))
            time.sleep(0.5)
            os.killpg(server.process.pid, signal.SIGINT)
            eventually(lambda: not server.family())
        store.disconnect()
        assert "Traceback" not in server.log
