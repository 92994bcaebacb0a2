"""SIGKILL for each kind of the server's processes, at seeded random moments, while people save and watch runs."""

import os
import random
import re
import resource
import signal
import socket
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial

import pytest
import requests

from support.postgresql import own_postgresql
from support.serving import BUSY, PATIENCE, QUEUES, Server, eventually
from support.small_runs import scenario
from yarnsim.model.limits import MAX_RUN_SECONDS
from yarnsim.simulation.player import Player
from yarnsim.store.queue_file import QueueFile
from yarnsim.store.store import Store

SEED = int(os.environ.get("SEED", "0"))
VICTIMS = ("supervisor", "gunicorn", "worker", "run")
WORK = BUSY.replace("60000", "3000")  # half an hour, which takes six seconds to watch
SPEED = 300


def numbered(number, saver):
    return f"# Save {number} by {saver}.\n{QUEUES}"


def number_of(text):
    """It also proves that the text is whole."""
    return int(re.fullmatch(rf"# Save (\d+) by \w+\.\n{re.escape(QUEUES)}", text)[1])


class Users:
    """They note what the server acknowledges, and shrug off a lost connection."""

    def __init__(self, url):
        self.saves = []
        self.steps = []
        self.leaving = threading.Event()
        self._url = url

    def save(self, name):
        while not self.leaving.wait(0.02):
            known = max(map(number_of, self.saves[-10:]), default=0)
            if file := self._ask("GET", "/queue-file"):
                assert number_of(file["text"]) >= known
                text = numbered(number_of(file["text"]) + 1, name)
                if self._ask("PUT", "/queue-file", {"text": text, "base": file["base"]}):
                    self.saves.append(text)

    def await_save(self):
        before = len(self.saves)
        eventually(lambda: len(self.saves) > before)

    def launch(self):
        files = {"workload": {"name": "work.yaml", "text": WORK}, "queues": {"name": "mine.yaml", "text": QUEUES}}
        while not self.leaving.wait(0.2):
            runs = self._ask("GET", "/runs")
            if runs is not None and sum(run["status"] in ("queued", "running") for run in runs) < 2:
                self._ask("POST", "/runs", files | {"speed": SPEED})

    def steer(self):
        chance = random.Random(SEED)
        while not self.leaving.wait(0.2):
            for run in self._ask("GET", "/runs") or ():
                if run["status"] == "running" and run["id"] % 3:  # the others are left alone
                    step = {"op": "resize_node", "node": "n1", "resources": f"{chance.randint(4, 12)} GiB"}
                    if outcome := self._ask("POST", f"/runs/{run['id']}/steps", step):
                        self.steps.append((run["id"], outcome))

    def _ask(self, method, path, body=None):
        with requests.Session() as session, suppress(requests.RequestException):
            session.trust_env = False
            response = session.request(method, f"{self._url}/api{path}", json=body, timeout=PATIENCE)
            assert response.ok or response.status_code in (409, 503), response.text
            return response.json() if response.ok else None
        return None


def processes(server, kind):
    def kind_of(pid, parent):
        if pid == server.process.pid:
            return "supervisor"
        if parent != server.process.pid:
            return "worker"
        if os.getpgid(pid) == pid:
            return "gunicorn"
        return "run" if resource.prlimit(pid, resource.RLIMIT_CPU)[0] == MAX_RUN_SECONDS else "task"

    return [pid for pid, parent in sorted(server.family().items()) if kind_of(pid, parent) == kind]


def kill_one(server, kind, chance):
    with suppress(ProcessLookupError):
        if found := processes(server, kind):
            os.kill(chance.choice(found), signal.SIGKILL)
            return True
    return False


def come_to_rest(server):
    """Every run, once none of them plays or waits any more."""
    for run in server.get("/runs", limit=1000):
        server.request("PATCH", f"/api/runs/{run['id']}", json={"speed": None})  # which one that has ended refuses
    eventually(lambda: not any(run["is_open"] for run in server.get("/runs", limit=1000)))
    return server.get("/runs", limit=1000)


def check_all_died(server):
    eventually(lambda: not server.family())
    assert "Traceback" not in server.log


def check_saves(folder, database, saves):
    store = Store(database)
    file = QueueFile(store.engine, str(folder / "queues.yaml"), b"")
    history = {file.version(version.id) for version in file.versions(10**6)}
    numbers = list(map(number_of, saves))
    assert set(saves) <= history
    assert len(set(numbers)) == len(numbers), "one save went over another"
    assert number_of(file.read().text) >= max(numbers)
    store.disconnect()


def check_runs(database, steps):
    store = Store(database)
    runs = store.runs.newest(10**6)
    for run in runs:
        player = Player(scenario(WORK))
        for injection in store.commands.injections(run.id):
            player.play_until(injection.t)
            player.inject(injection.step)
        player.play()
        assert (run.status, run.now, run.digest) == ("finished", player.now, player.simulation.digest)
        assert store.results.summary(run.id).containers == 6000
        assert store.results.sample_at(run.id, run.now).digest == run.digest
    for run_id, outcome in steps:
        if outcome["state"] == "applied":
            assert store.commands.outcome(run_id, outcome["id"]).t == outcome["t"]
    if store.engine.name == "sqlite":
        with store.engine.connect() as connection:
            assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
    store.disconnect()
    return runs


@pytest.mark.parametrize(("backend", "kills"), [("sqlite", 100), ("postgresql", 24)])
def test_nothing_that_was_acknowledged_is_lost(tmp_path, backend, kills):
    chance = random.Random(SEED)
    victims = chance.sample(VICTIMS, kills, counts=[kills // len(VICTIMS)] * len(VICTIMS))
    pauses = [chance.uniform(0, 0.6) for _ in victims]
    (tmp_path / "queues.yaml").write_text(numbered(0, "nobody"))
    with ExitStack() as stack:
        database = str(tmp_path / "yarnsim.db") if backend == "sqlite" else stack.enter_context(own_postgresql()).url
        reserved = stack.enter_context(socket.socket())  # so that nobody else is given the port between two servers
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        (tmp_path / "work.yaml").write_text(WORK)
        arguments = ("work.yaml", "--db", database, "--port", reserved.getsockname()[1])
        server = stack.enter_context(Server(tmp_path, *arguments))

        users = Users(server.url)
        with ThreadPoolExecutor(4) as pool:
            working = [pool.submit(users.save, name) for name in ("ana", "bo")]
            working += map(pool.submit, (users.launch, users.steer))
            try:
                for kind, pause in zip(victims, pauses, strict=True):
                    users.await_save()
                    time.sleep(pause)
                    eventually(partial(kill_one, server, kind, chance))
                    if kind == "supervisor":
                        check_all_died(server)
                        server = stack.enter_context(Server(tmp_path, *arguments))
                users.await_save()
            finally:
                users.leaving.set()
                for each in working:
                    each.result()

        endings = come_to_rest(server)
        for run in endings:
            if run["status"] == "interrupted":
                server.post(f"/runs/{run['id']}/resume")
        come_to_rest(server)
        eventually(lambda: len(server.family()) == 4)  # the supervisor, gunicorn and two workers
        assert server.press_ctrl_c() == 0
        assert (server.family(), "Traceback" in server.log) == ({}, False)

        check_saves(tmp_path, database, users.saves)
        runs = check_runs(database, users.steps)
    assert list(tmp_path.glob(".*")) == []
    assert min(len(users.saves), len(runs), len(users.steps)) >= kills // 10
    print(
        f"Seed {SEED}, {backend}: {dict(Counter(victims))} killed during {len(users.saves)} saves and "
        f"{len(users.steps)} steps; the runs came to rest as {dict(Counter(run['status'] for run in endings))}"
    )
