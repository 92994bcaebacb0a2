"""`yarnsim import` against a real ResourceManager on loopback."""

import json
import select
import shutil
import subprocess
from pathlib import Path

import pytest

import yarnsim
from support.commands import call, in_scratch_folder  # noqa: F401 (a fixture)
from yarnsim.simulation import inspection

SERVE = Path(__file__).parents[1] / "oracle" / "serve"


@pytest.fixture
def url(monkeypatch):
    if not (shutil.which("java") and shutil.which("mvn")):
        pytest.skip("needs a JDK and Maven")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with subprocess.Popen([SERVE, "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert select.select([server.stdout], [], [], 300)[0], "the ResourceManager was not ready in five minutes"
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            yield address
        finally:
            server.terminate()


def test_what_is_imported_runs_and_keeps_each_apps_facts(url):
    result = call("import", url, "-o", "rm")
    assert "Nodes: 3 running. Apps: 4, of which 1 ended." in result.stdout
    loaded = yarnsim.load("rm/apps.json", cluster="rm/nodes.json", site="rm/yarn-site.xml")
    player = yarnsim.Player(loaded.scenario)
    player.play()
    assert inspection.capacity(player.simulation) == {"memory": 65_536, "vcores": 32}
    assert len({node.rack for node in inspection.node_states(player.simulation)}) == 2

    records = json.loads(Path("rm/apps.json").read_text())["apps"]["app"]
    first = min(each["startedTime"] for each in records)
    ran = [each for each in records if each["memorySeconds"]]
    assert {
        (app.name, app.user, app.queue, app.submitted, app.phase) for app in inspection.app_states(player.simulation)
    } == {(each["id"], each["user"], each["queue"], each["startedTime"] - first, "finished") for each in ran}
    assert f"skipped an app that never held a container ({len(records) - len(ran)})" in "".join(loaded.assumptions)
