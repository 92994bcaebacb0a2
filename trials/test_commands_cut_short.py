"""Every command under Ctrl-C, `kill`, a closed pipe and a full output: it ends quietly and leaves nothing behind."""

import os
import random
import re
import shutil
import signal
import socket
import threading
import time
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from support.commands import call
from support.faults import closed_pipe, contents, finish, start
from support.serving import REPOSITORY, eventually, living_in_session
from yarnsim.cli.main import COMMANDS

SEED = int(os.environ.get("SEED", "0"))
ENDLESS = """\
queues: queues.yaml
cluster: {count: 20, resources: "8 GiB, 8 vcores"}
jobs:
  - {name: a, queue: prod, stages: [{count: 400000000, resources: "1 GiB, 1 vcore", duration: 1s}]}
  - {name: b, queue: adhoc, stages: [{count: 400000000, resources: "1 GiB, 1 vcore", duration: 1s}]}
"""
# In a starter folder. MANAGER stands for the address of a ResourceManager.
LINES = [
    "--help",
    "--version",
    "init new",
    "run workload.yaml --out csv --report run.html",
    "run workload.yaml --script-out case",
    "run workload.yaml --save",
    "replay workload.yaml",
    "why workload.yaml",
    "check queues.yaml --cluster cluster.yaml",
    "compare queues.yaml adhoc.max=80% workload.yaml --report compare.html",
    "sweep workload.yaml --vary tradeoff=1,0 --seeds 2",
    "tune workload.yaml --goals goals.yaml --trials 2 --seeds 1",
    "plan workflow.yaml",
    "convert queues.yaml fair-scheduler.xml",
    "convert workload.yaml jobs.jsonl",
    "import MANAGER -o live",
    "schema script",
]
ENDLESS_LINES = [
    "run endless.yaml",
    "run endless.yaml --out csv",
    "run endless.yaml --save",
    "replay endless.yaml",
    "why endless.yaml",
    "compare queues.yaml adhoc.max=80% endless.yaml",
    "sweep endless.yaml",
    "tune endless.yaml --goals goals.yaml",
]


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    assert call("init", folder).exit_code == 0
    shutil.copy(REPOSITORY / "examples/workflow.yaml", folder)
    (folder / "endless.yaml").write_text(ENDLESS)
    return folder


@pytest.fixture(scope="module")
def manager(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manager")
    (folder / "ws/v1/cluster").mkdir(parents=True)
    for name in ("apps", "nodes"):
        shutil.copy(REPOSITORY / f"examples/cluster/{name}.json", folder / "ws/v1/cluster" / name)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def fresh(starter, tmp_path_factory):
    return lambda: shutil.copytree(starter, tmp_path_factory.mktemp("work"), dirs_exist_ok=True)


def outputs(folder):
    return {name: content for name, content in contents(folder).items() if not name.startswith(("cache", "yarnsim.db"))}


def cpu_seconds(session):
    ticks = 0
    for pid in living_in_session(session):
        with suppress(OSError):
            ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]))
    return ticks / os.sysconf("SC_CLK_TCK")


def await_main(process):
    """Until then Python itself is starting, and answers Ctrl-C in its own way."""
    while process.poll() is None and cpu_seconds(process.pid) < 0.5:
        caught = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{process.pid}/status").read_text())[1]
        if int(caught, 16) >> (signal.SIGTERM - 1) & 1:
            return
        time.sleep(0.001)


def check_ends_quietly(process, *statuses):
    status, errors = finish(process)
    notices = ("Wrote ", "Saved as ", "Stopped after ", "WARNING: ")
    assert [line for line in (errors or "").splitlines() if not line.startswith(notices)] == []
    assert status in statuses
    eventually(lambda: not living_in_session(process.pid))


def test_no_command_is_left_out():
    assert {line.split()[0] for line in LINES} >= set(COMMANDS) - {"serve"}


@pytest.mark.parametrize("line", LINES)
def test_a_signal_at_any_moment_leaves_each_file_whole_or_absent(fresh, manager, line):
    chance, folder = random.Random(f"{SEED} {line}"), fresh()
    line = line.replace("MANAGER", manager)
    process = start(folder, *line.split())
    await_main(process)
    began = time.monotonic()
    check_ends_quietly(process, 0)
    seconds, whole = time.monotonic() - began, outputs(folder)
    for number in (signal.SIGINT, signal.SIGINT, signal.SIGTERM):
        process = start(folder := fresh(), *line.split())
        await_main(process)
        time.sleep(chance.uniform(0, seconds))
        with suppress(ProcessLookupError):
            os.killpg(process.pid, number)
        check_ends_quietly(process, 0, -number, 128 + number)
        assert [name for name, content in outputs(folder).items() if whole.get(name) != content] == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
@pytest.mark.parametrize("line", ENDLESS_LINES)
def test_work_that_would_take_long_stops_with_all_its_processes(fresh, line, number):
    folder = fresh()
    before = outputs(folder)
    with Path(os.devnull).open("w") as nowhere:
        process = start(folder, *line.split(), stdout=nowhere)
    eventually(lambda: cpu_seconds(process.pid) > 1.2)
    (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)  # a terminal signals the whole group
    check_ends_quietly(process, -number, 128 + number)
    left = outputs(folder).keys() - before.keys()
    assert not left or (number == signal.SIGKILL and all(name == "csv" or name.endswith(".draft") for name in left))


def test_ctrl_c_while_the_server_starts(fresh):
    chance = random.Random(SEED)
    for _ in range(8):
        process = start(fresh(), "serve", "--port", 0)
        await_main(process)
        time.sleep(chance.uniform(0, 1.5))
        os.killpg(process.pid, signal.SIGINT)
        check_ends_quietly(process, 0, 130)


def test_ctrl_c_while_an_import_waits_for_its_answer(fresh):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        process = start(folder := fresh(), "import", f"http://127.0.0.1:{silent.getsockname()[1]}", "-o", "live")
        with silent.accept()[0]:
            os.killpg(process.pid, signal.SIGINT)
            check_ends_quietly(process, 130)
    assert not (folder / "live").exists()


@pytest.mark.parametrize("line", [*LINES, "serve --port 0"])
def test_output_that_nobody_takes(fresh, manager, line):
    line = line.replace("MANAGER", manager)
    with closed_pipe() as pipe:
        check_ends_quietly(start(fresh(), *line.split(), stdout=pipe), 141)
        check_ends_quietly(start(fresh(), *line.split(), stdout=pipe, stderr=pipe), 141)
    with Path("/dev/full").open("w") as full:
        status, errors = finish(start(fresh(), *line.split(), stdout=full))
    assert (status, errors.splitlines()[-1], "Traceback" in errors) == (2, "Error: No space left on device", False)


def test_streams_that_are_closed_from_the_start(fresh):
    process = start(
        folder := fresh(), "run", "workload.yaml", "--out", "csv", prefix=["sh", "-c", '"$@" >&- 2>&-', "-"]
    )
    assert finish(process) == (0, "")
    assert (folder / "csv/apps.csv").read_text().count("\n") > 50
