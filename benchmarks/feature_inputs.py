"""Inputs for features.py. At size 1, about 1,000 jobs keep 50 nodes and 12 queues busy for some hours.

Size 10 has ten times the jobs, nodes and queues over the same time, or ten times the tasks of a workflow.
"""

import json
from collections.abc import Callable
from pathlib import Path

import yaml
from heft import layered, wfformat

NODE = "64 GiB, 16 vcores"
TASK = "4 GiB, 1 vcore"
AM = "1 GiB, 1 vcore"
LEAVES_PER_TEAM = 4
TASKS = {"distribution": "lognormal", "median": 40, "p95": 400, "max": 2000}

Document = dict[str, object]


def leaves(size: float) -> list[str]:
    return [f"team{team}.q{leaf}" for team in range(max(1, round(3 * size))) for leaf in range(LEAVES_PER_TEAM)]


def queues(size: float, **leaf_settings: object) -> Document:
    teams: dict[str, dict] = {}
    for index, name in enumerate(leaves(size)):
        team, leaf = name.split(".")
        settings = {"weight": 1 + index % 3, **({"max_apps": 3} if index % 4 == 1 else {}), **leaf_settings}
        teams.setdefault(team, {"queues": {}})["queues"][leaf] = settings
    scheduler = {"containers_per_heartbeat": "unlimited", "max_allocation": "32 GiB, 8 vcores"}
    return {"scheduler": scheduler, "defaults": {"policy": "drf"}, "root": {"queues": teams}}


def stage(**more: object) -> Document:
    return {"count": TASKS, "resources": ["2 GiB, 1 vcore", TASK, "6 GiB, 2 vcores"], "duration": "20s..100s", **more}


def jobs(size: float, *stages: Document, **more: object) -> Document:
    """With the default stage, 80 to 90% of the vcores are in use."""
    count = round(1000 * size)
    return {
        "queues": queues(size),
        "cluster": [{"count": round(50 * size), "resources": NODE}],
        "generators": [
            {"name": "job", "queue": leaves(size), "count": count, "rate": f"{count / 3.5}/h", "am": AM}
            | {"stages": list(stages) or [stage()], **more}
        ],
    }


def affinity(size: float) -> Document:
    sites = [{"datacenter": name, "machine": "main"} for name in ("east", "west")]
    wish = sites[0] | {"wait": "30s"}
    return jobs(size, stage(affinity=wish)) | {
        "cluster": [
            {"name": site["datacenter"], "count": max(2, round(25 * size)), "resources": NODE} | site for site in sites
        ]
    }


def data(size: float) -> Document:
    writes = stage(inputs="source", affinity={"wait": "10s"}, outputs={"name": "parts", "size": "1 GiB"})
    reads = {"count": 2, "resources": TASK, "duration": "30s", "inputs": "parts"}
    return jobs(size, writes, reads) | {"datasets": [{"name": "source", "size": "200 MiB", "replicas": 3}]}


def window(size: float) -> Document:
    work = jobs(size, stage(watts=5, count="10..80"), stage(watts=30, count="10..80", after=[]))
    return work | {
        "queues": queues(size, window={"size": 200, "switch": "task-distribution"}),
        "cluster": [{"count": round(50 * size), "resources": f"{NODE}, 300 watts"}],
    }


def failures(size: float) -> Document:
    work = jobs(size, stage(fail={"probability": "3%", "after": "50%"}, profile="task"))
    return work | {"crashes": {"rate": f"{6 * size}/h", "until": "3h", "downtime": "2m..10m"}}


def mapreduce(size: float) -> Document:
    work = jobs(size, stage(duration_per="task"), {"count": "1..6", "resources": TASK, "duration": "1m"}, mapreduce={})
    work["queues"]["scheduler"] |= {"node_locality_threshold": 0.1, "rack_locality_threshold": 0.1}
    return work


def spark(size: float) -> Document:
    wide = {"count": TASKS, "resources": "1 vcore", "duration": "10s..60s", "duration_per": "task"}
    narrow = {"count": 4, "resources": "1 vcore", "duration": "1m"}
    return jobs(size, wide, narrow, spark={"executor": "8 GiB, 4 vcores", "dynamic": True})


FILES: dict[str, Callable[[float], Document]] = {
    "jobs.yaml": jobs,
    "queues.yaml": lambda size: queues(10 * size),
    "goals.yaml": lambda size: {"goals": [{"queue": "team0.q1", "p95_wait": "10s"}]},
    "affinity.yaml": affinity,
    "data.yaml": data,
    "window.yaml": window,
    "failures.yaml": failures,
    "mapreduce.yaml": mapreduce,
    "spark.yaml": spark,
    "deep.json": lambda size: wfformat(layered(round(2000 * size), 50)),
    "wide.json": lambda size: wfformat(layered(round(2000 * size), round(500 * size))),
}


def write_inputs(folder: Path, size: float) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, make in FILES.items():
        dump = json.dumps if name.endswith(".json") else yaml.safe_dump
        (folder / name).write_text(dump(json.loads(json.dumps(make(size)))))  # so that YAML gets no aliases
