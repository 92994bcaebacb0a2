"""`yarnsim serve` as a process."""

import os
import signal
import socket
import subprocess

import pytest

from support.serving import BUSY, QUEUES, REPOSITORY, SHORT, YARNSIM, Server, eventually

needs_proc = pytest.mark.skipif(not os.access("/proc/self/stat", os.R_OK), reason="processes are listed through /proc")


def yarnsim(folder, *arguments):
    return subprocess.run([*YARNSIM, *map(str, arguments)], cwd=folder, capture_output=True, text=True, timeout=60)


@needs_proc
def test_ctrl_c_is_quiet_and_a_restart_carries_on_with_the_demo(tmp_path, database):
    with Server(tmp_path, "--db", database) as server:
        before = eventually(lambda: (run := server.get("/runs/live"))["revision"] > 1 and run)
        eventually(lambda: len(server.family()) == 5)  # the supervisor, gunicorn, two workers and the run
        assert server.press_ctrl_c() == 0
        assert (server.family(), server.log) == ({}, "")
    with Server(tmp_path, "--db", database) as server:
        eventually(lambda: server.get("/runs/live")["revision"] > before["revision"] + 2)
        assert [(run["id"], run["status"]) for run in server.get("/runs")] == [(before["id"], "running")]


@needs_proc
def test_gunicorn_is_restarted_and_nothing_outlives_the_supervisor(tmp_path):
    with Server(tmp_path) as server:
        eventually(lambda: server.get("/runs/live")["revision"])
        [gunicorn] = set(server.family().values()) - {server.process.pid, os.getpid()}
        os.kill(gunicorn, signal.SIGKILL)
        eventually(lambda: "started again" in server.log and len(server.family()) == 5)
        server.session.close()
        assert server.get("/runs/live")["status"] == "running"
        server.process.kill()
        eventually(lambda: not server.family())


def test_a_workload_plays_with_the_queue_file_of_the_folder(tmp_path):
    (tmp_path / "queues.yaml").write_text(QUEUES.replace("weight: 1  #", "weight: 3  #"))
    (tmp_path / "busy.yaml").write_text(BUSY)
    with Server(tmp_path, "busy.yaml") as server:
        assert eventually(lambda: (run := server.get("/runs/live"))["revision"] and run)["name"] == "busy.yaml"
        assert server.queue("/runs/1", "root.a")["weight"] == 3


def test_a_saved_run_opens_with_its_charts(tmp_path):
    (tmp_path / "short.yaml").write_text(SHORT)
    assert yarnsim(tmp_path, "run", "short.yaml", "--save").returncode == 0
    with Server(tmp_path, "--queues", REPOSITORY / "examples/weights.queues.yaml") as server:
        assert server.get("/runs/1/summary")["containers"] == 200
        shares = server.get("/runs/1/charts")["shares"]["data"]
        assert {trace["name"]: max(trace["y"]) >= 50 for trace in shares[:2]} == {"a": True, "b": True}


def test_a_port_in_use_is_a_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = yarnsim(tmp_path, "serve", "--port", taken.getsockname()[1])
    assert result.returncode == 2
    assert "is in use; choose another with --port" in result.stderr


def test_a_bad_queue_file_is_named_with_its_line_and_no_database_is_made(tmp_path):
    (tmp_path / "queues.yaml").write_text("root:\n  wieght: 2\n")
    result = yarnsim(tmp_path, "serve", "--port", 0)
    assert result.returncode == 2
    assert result.stderr.startswith("Error: queues.yaml:2: unknown key 'wieght'")
    assert [path.name for path in tmp_path.iterdir()] == ["queues.yaml"]
