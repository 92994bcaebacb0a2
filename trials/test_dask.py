"""A real Dask scheduler with two worker processes, all on loopback."""

import json
import socket
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import psutil
import pytest

from support.contests import PLUGIN, rivals
from support.inputs import refusal
from yarnsim.analysis.sweep import sweep
from yarnsim.analysis.variants import parse_axis
from yarnsim.runner import dask_workers
from yarnsim.runner.pool import Pool

# Even without its dashboard, each process serves HTTP, by default on every interface.
LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
AXES = [parse_axis("web.weight=1,2,3"), parse_axis("tradeoff=1,0")]


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    from distributed import Client

    folder = tmp_path_factory.mktemp("dask")
    contact = folder / "scheduler.json"
    worker = ["worker", "--no-nanny", "--nthreads", "1", "--local-directory", folder]
    with (folder / "log").open("w") as log:
        processes = [
            subprocess.Popen(
                [sys.executable, "-P", "-m", "dask", *role, *LOOPBACK_ONLY, "--scheduler-file", contact], stderr=log
            )
            for role in (["scheduler", "--port", "0"], worker, worker)
        ]
    try:
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield SimpleNamespace(address=address, processes=processes)
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_sweep_equals_the_local_one_also_when_a_worker_is_killed(cluster):
    sockets = [each for process in cluster.processes for each in psutil.Process(process.pid).net_connections()]
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    with Pool() as pool:
        local = sweep(rivals(), AXES, 3, run_many=pool)
    with Pool(dask=cluster.address) as pool:
        assert sweep(rivals(), AXES, 3, run_many=pool) == local

    victim = cluster.processes[1]

    def on_progress(done, total):
        if done == total // 2:  # it is still given work, and dies with that undone
            psutil.Process(victim.pid).suspend()
            threading.Timer(0.3, victim.kill).start()

    with Pool(dask=cluster.address, on_progress=on_progress) as pool:
        assert sweep(rivals(), AXES, 3, run_many=pool) == local
    assert victim.wait(timeout=5) < 0


def test_a_worker_with_other_code_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(dask_workers, "code_fingerprint", lambda: "other")
    with Pool(dask=cluster.address) as pool:
        assert "another version of yarnsim" in refusal(pool, [rivals().given.scenario])


def test_a_worker_without_the_plugin_says_so(cluster, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(PLUGIN)
    monkeypatch.setenv("YARNSIM_PLUGINS", str(tmp_path / "mine.py"))
    with Pool(dask=cluster.address) as pool:
        message = refusal(pool, [rivals().scenario({"root.policy": "mine"})])
    assert "on a Dask worker, no plugin defines the policy 'mine'" in message


def test_an_address_at_which_nobody_listens(monkeypatch):
    monkeypatch.setattr(dask_workers, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        assert "no Dask scheduler answers" in refusal(Pool, dask=f"tcp://127.0.0.1:{held.getsockname()[1]}")
