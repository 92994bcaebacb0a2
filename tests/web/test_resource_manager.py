"""The imitation, read by yarn-api-client, against the answers of a real ResourceManager in the same state.

resource_manager.json holds what `oracle/serve` answered at /ws/v1/cluster/{info,metrics,scheduler,apps,nodes}.
"""

import json
from pathlib import Path

import pytest
from yarn_api_client import ResourceManager

from support.cluster_answers import answers_of, assert_alike, client_of_the_same_state
from support.serving import eventually

RECORDED = Path(__file__).with_name("resource_manager.json")


@pytest.fixture
def client(server):
    return client_of_the_same_state(server)


def test_the_answers_are_a_real_resource_managers(client):
    assert_alike(answers_of(client), json.loads(RECORDED.read_text()))


def test_apps_and_nodes_are_filtered_and_looked_up(client):
    def names(**filters):
        return [app["name"] for app in client.cluster_applications(**filters).data["apps"].get("app", [])]

    assert names(states=["RUNNING"]) == ["report", "explore"]
    assert names(user="cy", limit=1) == ["explore"]
    assert names(queue="root.prod.etl", final_status="SUCCEEDED") == ["load"]
    assert names(states=["KILLED"]) == []
    retry = client.cluster_applications(states=["ACCEPTED"]).data["apps"]["app"][0]
    assert client.cluster_application_state(retry["id"]).data == {"state": "ACCEPTED"}
    assert client.cluster_node("127.0.0.13:8041").data["node"]["rack"] == "/rack2"


def test_the_server_itself_answers_for_the_live_run(server):
    eventually(lambda: server.get("/runs/1")["revision"])
    assert ResourceManager([server.url]).cluster_metrics().data["clusterMetrics"]["totalNodes"] == 48
    refusal = server.request("GET", "/ws/v1/cluster/apps?states=asleep")
    assert (refusal.status_code, refusal.json()["RemoteException"]["exception"]) == (400, "BadRequestException")
