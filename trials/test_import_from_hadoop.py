"""`yarnsim import` against a real ResourceManager on loopback."""

import json
from pathlib import Path

import pytest

import yarnsim
from support.commands import call, in_scratch_folder  # noqa: F401 (a fixture)
from support.resource_manager import real_resource_manager
from yarnsim.simulation import inspection


@pytest.fixture
def url():
    with real_resource_manager() as address:
        yield address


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
