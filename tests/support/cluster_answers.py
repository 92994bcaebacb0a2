"""The state that `oracle/serve` is in, as a run, and how the two answers about it are held against each other."""

from yarn_api_client import ResourceManager

from support.resource_manager import QUEUES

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


def client_of_the_same_state(server):
    """yarn-api-client drops an endpoint's path, so the run's prefix is put back as each request leaves."""
    path = server.finish(SCRIPT, QUEUES.read_text())

    def under_the_run(request):
        request.url = request.url.replace(server.url, server.url + path)
        return request

    return ResourceManager([server.url], auth=under_the_run)


def answers_of(client):
    return {
        "info": client.cluster_information().data,
        "metrics": client.cluster_metrics().data,
        "scheduler": client.cluster_scheduler().data,
        "apps": client.cluster_applications().data,
        "nodes": client.cluster_nodes().data,
    }


def assert_alike(emulated, hadoop):
    """It takes both apart."""
    assert shape(emulated["info"]) == shape(hadoop["info"])
    assert emulated["metrics"] == hadoop["metrics"]

    ours, real = (answer["scheduler"]["schedulerInfo"] for answer in (emulated["scheduler"], hadoop["scheduler"]))
    assert ours["type"] == real["type"]
    ours, real = (by("queueName", flattened(info["rootQueue"])) for info in (ours, real))
    # Hadoop gives the AM limit as of the last time that it checked an AM, which for this idle queue is long ago.
    assert shape(ours["root.prod.etl"].pop("amMaxResources")) == shape(real["root.prod.etl"].pop("amMaxResources"))
    assert shape(ours) == shape(real)
    for queue in (*ours.values(), *real.values()):
        for kind in queue["minResources"]["resourceInformations"]["resourceInformation"]:
            del kind["minimumAllocation"], kind["maximumAllocation"]  # Hadoop fills these in where no minimum is set
    assert ours == real

    ours, real = (by("name", answer["apps"]["app"]) for answer in (emulated["apps"], hadoop["apps"]))
    assert shape(ours) == shape(real)
    for name, app in real.items():
        steady = app.keys() - VARYING - LEFT_OUT
        assert {field: ours[name][field] for field in steady} == {field: app[field] for field in steady}

    ours, real = (by("id", answer["nodes"]["node"]) for answer in (emulated["nodes"], hadoop["nodes"]))
    assert shape(ours) == shape(real)
    for field in ("rack", "state", "nodeHTTPAddress", "totalResource"):
        assert {name: node[field] for name, node in ours.items()} == {name: node[field] for name, node in real.items()}
    assert sum(node["usedMemoryMB"] for node in ours.values()) == hadoop["metrics"]["clusterMetrics"]["allocatedMB"]
