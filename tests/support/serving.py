"""A real `yarnsim serve`, in a folder of its own and on a free port."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import requests

from support.databases import empty_database

REPOSITORY = Path(__file__).parents[2]
YARNSIM = [sys.executable, "-c", "from yarnsim.cli.main import main; main()"]
PATIENCE = 60  # seconds; generous, because tests share their cores

QUEUES = """\
# Two teams.
scheduler:
  containers_per_heartbeat: unlimited
root:
  queues:
    a:
      weight: 1  # the first team
    b:
      weight: 1
"""
# Two apps that keep four nodes full for ten hours.
BUSY = """\
cluster: [{count: 4, resources: "8 GiB, 8 vcores"}]
jobs:
  - {name: left, queue: a, stages: [{count: 60000, resources: "1 GiB, 1 vcore", duration: 10s}]}
  - {name: right, queue: b, stages: [{count: 60000, resources: "1 GiB, 1 vcore", duration: 10s}]}
"""
SHORT = BUSY.replace("60000", "100")


def eventually(look):
    """What `look` returns, as soon as that is true."""
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return found


def living_in_session(leader):
    """The parent of each living process, by process id."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent, _, session = stat.read_text().rpartition(")")[2].split()[:4]
        except OSError:
            continue
        if int(session) == leader and state != "Z":
            parents[int(stat.parent.name)] = int(parent)
    return parents


class Server:
    def __init__(self, folder, *arguments, program=YARNSIM):
        self.folder = folder
        self._log = folder / "serve.log"
        self.forget_log()
        environment = {name: value for name, value in os.environ.items() if name not in ("YARNSIM_DB", "YARNSIM_TOKEN")}
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [*program, "serve", "--port", "0", *map(str, arguments)],
                cwd=folder,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,
            )
        self.greeting = self.process.stdout.readline()
        assert "http://" in self.greeting, self.log
        self.url = re.search(r"http://[^/]+", self.greeting)[0]
        self.session = requests.Session()
        self.session.trust_env = False

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.session.close()
        self.process.terminate()
        self.process.communicate(timeout=PATIENCE)

    @property
    def log(self):
        return self._log.read_text()

    def forget_log(self):
        self._log.write_text("")

    def request(self, method, path, **options):
        return self.session.request(method, self.url + path, timeout=PATIENCE, **options)

    def api(self, method, path, body=None, status=None, **query):
        response = self.request(method, f"/api{path}", json=body, params=query)
        assert response.status_code == status if status else response.ok, (response.status_code, response.text)
        return response.json() if response.content else None

    def get(self, path, **query):
        return self.api("GET", path, **query)

    def post(self, path, body=None, status=None):
        return self.api("POST", path, body, status)

    def start(self, workload=BUSY, queues=QUEUES, **options):
        """The path of a new run, once it has something to show."""
        files = {"workload": {"name": "work.yaml", "text": workload}}
        if queues is not None:
            files["queues"] = {"name": "mine.yaml", "text": queues}
        path = f"/runs/{self.post('/runs', files | options)['id']}"
        eventually(lambda: (run := self.get(path))["revision"] or not run["is_open"])
        return path

    def finish(self, workload=SHORT, queues=QUEUES, **options):
        path = self.start(workload, queues, **options)
        self.wait(path, "finished")
        return path

    def wait(self, path, status):
        return eventually(lambda: (run := self.get(path))["status"] == status and run)

    def pause_after(self, path, t):
        """Returns the time at which the run has come to rest."""
        eventually(lambda: self.get(path)["now"] >= t)
        return self.post(f"{path}/heartbeat")["t"]

    def queue(self, path, name, **query):
        return next(queue for queue in self.get(f"{path}/queues", **query)["queues"] if queue["name"] == name)

    def delete_runs_but_the_demo(self):
        for run in self.get("/runs"):
            if not run["is_demo"]:
                self.api("DELETE", f"/runs/{run['id']}")

    def family(self):
        return living_in_session(self.process.pid)

    def press_ctrl_c(self):
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(PATIENCE)


@contextmanager
def server_on(backend, folder):
    """With an empty database, QUEUES as its queue file, and the demo paused."""
    (folder / "queues.yaml").write_text(QUEUES)
    with empty_database(backend, folder) as database, Server(folder, "--db", database) as server:
        server.post("/runs/1/heartbeat")
        yield server
