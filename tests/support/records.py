"""Records in the shape of the ResourceManager's."""

import json

START = 1_600_000_000_000  # 2020-09-13 12:26:40 UTC


def app(number, second, seconds, memory_seconds, vcore_seconds, **more):
    return {
        "id": f"application_1_{number:04}",
        "user": "ana",
        "queue": "root.etl",
        "applicationType": "SPARK",
        "startedTime": START + second * 1000,
        "finishedTime": START + (second + seconds) * 1000,
        "elapsedTime": seconds * 1000,
        "memorySeconds": memory_seconds,
        "vcoreSeconds": vcore_seconds,
    } | more


def node(rack, **more):
    sizes = {"usedMemoryMB": 1024, "availMemoryMB": 64_512, "usedVirtualCores": 1, "availableVirtualCores": 15}
    return {"rack": rack, "state": "RUNNING"} | sizes | more


def apps_dump(*apps):
    return json.dumps({"apps": {"app": apps}})


def nodes_dump(*nodes):
    return json.dumps({"nodes": {"node": nodes}})
