"""A disk that really is full, and folders that are read-only: a clear message, and nothing damaged."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from support.commands import call
from support.faults import BOUND_BY_PERMISSIONS, contents, finish, read_only, start
from support.serving import BUSY, QUEUES, SHORT, YARNSIM, Server, eventually
from support.small_runs import scenario
from yarnsim.simulation.player import Player

PAGE = 4096
# Each writes under DISK, and a second time over what it wrote the first.
WRITERS = [
    "run workload.yaml --out DISK/csv",
    "run workload.yaml --report DISK/run.html",
    "compare queues.yaml adhoc.max=80% workload.yaml --report DISK/compare.html",
    "tune workload.yaml --goals strict.yaml --vary adhoc.max=50%,90% --seeds 1 -o DISK/tuned.yaml",
    "convert queues.yaml DISK/fair-scheduler.xml",
    "convert queues.yaml DISK/copy.yaml",
    "convert workload.yaml DISK/jobs.jsonl",
]
MAKERS = ["init DISK/new/folder", "run script.yaml --script-out DISK/case"]


@pytest.fixture
def work(tmp_path):
    assert call("init", tmp_path / "work").exit_code == 0
    (tmp_path / "work/strict.yaml").write_text("goals: [{queue: adhoc, mean_completion: 200s}]")
    return tmp_path / "work"


class Disk:
    """A file system of 16 MiB that only the processes started with `prefix` see, at `path`. It takes no root."""

    def __init__(self, path, keeper):
        self.path = path
        self.inside = Path(f"/proc/{keeper}/root{path}")  # how this process reaches it
        self.prefix = ["nsenter", f"--target={keeper}", "--user", "--mount", "--preserve-credentials", "--wd=."]

    @contextmanager
    def full(self, but=0):
        ballast = self.inside / "ballast"
        with suppress(OSError), ballast.open("wb", buffering=0) as stream:
            while True:
                stream.write(bytes(2**16))
        os.truncate(ballast, ballast.stat().st_size - but)
        try:
            yield
        finally:
            ballast.unlink()


@pytest.fixture
def disk(tmp_path):
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("needs util-linux")
    (path := tmp_path / "disk").mkdir()
    script = 'mount -t tmpfs -o size=16m disk "$0" && echo ready && read -r _'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as keeper:
        if not keeper.stdout.readline():
            pytest.skip("this system lets no user mount a file system of their own")
        yield Disk(path, keeper.pid)


def refusal(outcome):
    status, errors = outcome
    assert (status, "Traceback" in errors) == (2, False), errors
    return errors.splitlines()[-1]


@pytest.mark.parametrize("line", WRITERS + MAKERS)
def test_a_full_disk_leaves_what_was_there(work, disk, line):
    def run():
        return finish(start(work, *line.replace("DISK", str(disk.path)).split(), prefix=disk.prefix))

    if line in WRITERS:
        assert run()[0] == 0
        for path in disk.inside.rglob("*.csv" if "--out" in line else "fair*"):
            path.write_bytes(path.read_bytes() + b"\n")  # so that a new one would show
    before = contents(disk.inside)
    with disk.full(but=0 if line.endswith(".yaml") else PAGE):  # of several files, the first still fits
        assert refusal(run()).endswith(": cannot be written: No space left on device")
    assert contents(disk.inside) == before
    assert run()[0] == 0


@pytest.mark.parametrize("line", WRITERS + MAKERS)
def test_a_read_only_folder_is_named(work, tmp_path, line):
    (folder := tmp_path / "locked").mkdir()
    with read_only(folder):
        message = refusal(finish(start(work, *line.replace("DISK", str(folder)).split())))
    assert message.startswith(f"Error: {folder}/")
    assert message.endswith(("Permission denied", "read-only"))
    assert contents(folder) == {}


def test_a_sweep_does_without_checkpoints(work, disk):
    def sweep(prefix):
        process = start(work, "sweep", "workload.yaml", "--vary", "tradeoff=1,0", "--seeds", 2, prefix=prefix)
        return *process.communicate(), process.returncode

    table, *plain = sweep(BOUND_BY_PERMISSIONS)
    assert plain == ["", 0]
    with read_only(work / "cache/yarnsim/runs"):
        locked = sweep(BOUND_BY_PERMISSIONS)
    shutil.rmtree(work / "cache")
    (work / "cache").symlink_to(disk.path)
    with disk.full():
        full = sweep(disk.prefix)
    for (output, errors, status), cause in ((locked, "Permission denied"), (full, "No space left on device")):
        [warning] = errors.splitlines()
        assert (output, status) == (table, 0)
        assert "it will have to start again" in warning and warning.endswith(cause)
    assert not any(contents(disk.inside).values())


@pytest.mark.parametrize("line", ["run workload.yaml --save", "serve --port 0"])
@pytest.mark.parametrize("exists", [False, True], ids=["new", "old"])
def test_a_command_that_cannot_write_the_database_says_so(work, disk, line, exists):
    def run(line, prefix):
        return finish(start(work, *line.split(), prefix=[*prefix, "env", f"YARNSIM_DB={disk.path}/yarnsim.db"]))

    for prefix in (
        disk.prefix,
        BOUND_BY_PERMISSIONS,
    ) * exists:  # the first sees the small disk, the second what it hides
        assert run("run script.yaml --save", prefix)[0] == 0
    for room in (0, 9 * PAGE):
        with disk.full(but=room):
            assert refusal(run(line, disk.prefix)).endswith(("disk is full", "disk I/O error"))
    assert run("run script.yaml --save", disk.prefix)[1].startswith(f"Saved as run {1 + exists}:")

    before = contents(disk.path)
    for locked in (disk.path, *disk.path.iterdir()):
        with read_only(locked):
            assert f"{disk.path}/yarnsim.db: " in refusal(run(line, BOUND_BY_PERMISSIONS))
        assert contents(disk.path).get("yarnsim.db") == before.get("yarnsim.db")
    assert run("run script.yaml --save", BOUND_BY_PERMISSIONS)[1].startswith(f"Saved as run {1 + exists}:")


@pytest.mark.parametrize("on_disk", ["the queue file", "the database", "both"])
def test_a_server_outlasts_a_full_disk(tmp_path, disk, on_disk):
    queues = (tmp_path if on_disk == "the database" else disk.path) / "queues.yaml"
    database = (tmp_path if on_disk == "the queue file" else disk.path) / "yarnsim.db"
    for folder in (tmp_path, disk.inside):
        (folder / "queues.yaml").write_text(QUEUES)
    work = BUSY.replace("60000", "3000")
    with Server(tmp_path, "--queues", queues, "--db", database, program=disk.prefix + YARNSIM) as server:
        run = server.start(work, speed=20)
        save = {"text": QUEUES + "# More.\n" * 20_000, "base": server.get("/queue-file")["base"]}
        with disk.full():
            if on_disk != "the queue file":
                eventually(lambda: "disk is full" in server.log)
                upload = {"workload": {"name": "work.yaml", "text": SHORT + "# More.\n" * 20_000}}
                assert "disk is full" in server.post("/runs", upload, 503)["error"]
                assert server.get(f"{run}/queues")["queues"]
            refused = server.request("PUT", "/api/queue-file", json=save)
            assert refused.json()["error"].endswith(("No space left on device", "disk is full"))
            assert (server.get("/queue-file")["text"], server.get("/queue-file/versions")) == (QUEUES, [])
        assert server.api("PUT", "/queue-file", save)["text"] == save["text"]

        now = server.get(run)["now"]
        stopped = eventually(lambda: ((seen := server.get(run))["now"] > now or not seen["is_open"]) and seen)
        if not stopped["is_open"]:
            assert (stopped["status"], "database was away or full" in stopped["error"]) == ("interrupted", True)
            server.post(f"{run}/resume")
        server.api("PATCH", run, {"speed": None})
        (player := Player(scenario(work))).play()
        assert server.wait(run, "finished")["digest"] == player.simulation.digest
        assert "Traceback" not in server.log


@pytest.mark.parametrize("locked", [".", "queues.yaml"])
def test_a_server_shows_a_read_only_queue_file_and_says_why_it_cannot_save(work, tmp_path, locked):
    before = contents(work)
    with (
        read_only(work / locked),
        Server(tmp_path, "--queues", work / "queues.yaml", program=BOUND_BY_PERMISSIONS + YARNSIM) as server,
    ):
        save = {"text": QUEUES, "base": server.get("/queue-file")["base"]}
        assert "queues.yaml: cannot be written" in server.api("PUT", "/queue-file", save, 400)["error"]
        assert server.get("/queue-file/versions") == []
    assert contents(work) == before
