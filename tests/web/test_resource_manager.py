"""The imitation, read by yarn-api-client, against the answers of a real ResourceManager in the same state.

resource_manager.json holds what `oracle/serve` answered at /ws/v1/cluster/{info,metrics,scheduler,apps,nodes}.
"""

import json
from pathlib import Path

import pytest
from yarn_api_client import ResourceManager

from support.serving import eventually

RECORDED = Path(__file__).with_name("resource_manager.json")

QUEUES = """\
<allocations>
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <queue name="prod">
    <weight>3</weight>
    <queue name="etl"><minResources>8192 mb, 4 vcores</minResources></queue>
    <queue name="bi"><maxResources>16384 mb, 8 vcores</maxResources><schedulingPolicy>fair</schedulingPolicy></queue>
  </queue>
  <queue name="adhoc"><maxRunningApps>1</maxRunningApps><schedulingPolicy>fifo</schedulingPolicy></queue>
</allocations>
"""
SCRIPT = """\
- {op: add_node, node: 127.0.0.11, rack: /rack1, resources: "16 GiB, 8 vcores"}
- {op: add_node, node: 127.0.0.12, rack: /rack1, resources: "16 GiB, 8 vcores"}
- {op: add_node, node: 127.0.0.13, rack: /rack2, resources: "32 GiB, 16 vcores"}
- {op: submit, app: load, user: ana, queue: root.prod.etl, am: &am "2 GiB, 1 vcore",
   stages: [{count: 4, resources: &task "4 GiB, 2 vcores", duration: 3s}]}
- {op: run, until: 20s}
- {op: submit, app: report, user: bo, queue: prod.bi, am: *am, stages: [{count: 5, resources: *task, duration: 1h}]}
- {op: submit, app: explore, user: cy, queue: adhoc, am: *am, stages: [{count: 2, resources: *task, duration: 1h}]}
- {op: submit, app: retry, user: cy, queue: adhoc, am: *am, stages: [{resources: *task, duration: 1h}]}
- {op: run, until: 40s}
"""

# Links into a cluster that does not exist, and the list of an app's requests.
LEFT_OUT = {"trackingUrl", "amContainerLogs", "amHostHttpAddress", "amRPCAddress", "resourceRequests"}
# These depend on the clock, on the choice of nodes, or on what an app says about itself.
VARYING = {
    *("id", "clusterId", "startedTime", "launchTime", "finishedTime", "elapsedTime", "masterNodeId"),
    *("memorySeconds", "vcoreSeconds", "resourceSecondsMap", "progress", "applicationType", "diagnostics"),
}


def shape(value):
    if isinstance(value, dict):
        return {key: shape(each) for key, each in value.items() if key not in LEFT_OUT}
    return [shape(each) for each in value] if isinstance(value, list) else type(value)


def by(field, items):
    return {item[field]: item for item in items}


def flattened(queue):
    below = [each for child in queue.get("childQueues", {}).get("queue", []) for each in flattened(child)]
    return [{key: value for key, value in queue.items() if key != "childQueues"}, *below]


@pytest.fixture
def client(server):
    """yarn-api-client drops an endpoint's path, so the run's prefix is put back as each request leaves."""
    path = server.finish(SCRIPT, QUEUES)

    def under_the_run(request):
        request.url = request.url.replace(server.url, server.url + path)
        return request

    return ResourceManager([server.url], auth=under_the_run)


def test_the_answers_are_a_real_resource_managers(client):
    recorded = json.loads(RECORDED.read_text())  # afresh for each database, as the comparison takes it apart
    assert shape(client.cluster_information().data) == shape(recorded["info"])
    assert client.cluster_metrics().data == recorded["metrics"]

    ours, real = (
        answer["scheduler"]["schedulerInfo"] for answer in (client.cluster_scheduler().data, recorded["scheduler"])
    )
    assert ours["type"] == real["type"]
    ours, real = (by("queueName", flattened(info["rootQueue"])) for info in (ours, real))
    # Hadoop gives the AM limit as of the last time that it checked an AM, which for this idle queue is long ago.
    assert shape(ours["root.prod.etl"].pop("amMaxResources")) == shape(real["root.prod.etl"].pop("amMaxResources"))
    assert shape(ours) == shape(real)
    for queue in (*ours.values(), *real.values()):
        for kind in queue["minResources"]["resourceInformations"]["resourceInformation"]:
            del kind["minimumAllocation"], kind["maximumAllocation"]  # Hadoop fills these in where no minimum is set
    assert ours == real

    ours, real = (
        by("name", answer["apps"]["app"]) for answer in (client.cluster_applications().data, recorded["apps"])
    )
    assert shape(ours) == shape(real)
    for name, app in real.items():
        steady = app.keys() - VARYING - LEFT_OUT
        assert {field: ours[name][field] for field in steady} == {field: app[field] for field in steady}

    ours, real = (by("id", answer["nodes"]["node"]) for answer in (client.cluster_nodes().data, recorded["nodes"]))
    assert shape(ours) == shape(real)
    for field in ("rack", "state", "nodeHTTPAddress", "totalResource"):
        assert {name: node[field] for name, node in ours.items()} == {name: node[field] for name, node in real.items()}
    assert sum(node["usedMemoryMB"] for node in ours.values()) == recorded["metrics"]["clusterMetrics"]["allocatedMB"]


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
