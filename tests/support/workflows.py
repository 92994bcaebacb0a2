"""Workflows for tests: the HEFT paper's graph, and small ones like it."""

import yaml

PAPER_COSTS = [(14, 16, 9), (13, 19, 18), (11, 13, 19), (13, 8, 17), (12, 13, 10)]
PAPER_COSTS += [(13, 16, 9), (7, 15, 11), (5, 11, 14), (18, 12, 20), (21, 7, 16)]
PAPER_EDGES = {(1, 2): 18, (1, 3): 12, (1, 4): 9, (1, 5): 11, (1, 6): 14, (2, 8): 19, (2, 9): 16, (3, 7): 23}
PAPER_EDGES |= {(4, 8): 27, (4, 9): 23, (5, 9): 13, (6, 8): 15, (7, 10): 17, (8, 10): 11, (9, 10): 13}

SLOT = "1 GiB, 1 vcore"


def stage(name, duration="10s", after=(), **fields):
    return {"name": name, "resources": SLOT, "duration": duration, "after": list(after), **fields}


def graph(costs, edges):
    """The tasks T1, T2, ... with seconds on P1, P2, ... and MiB on the edges."""
    return [
        stage(
            f"T{task}",
            duration_on={f"P{index}": f"{cost}s" for index, cost in enumerate(row, start=1)},
            receives={f"T{parent}": f"{size} MiB" for (parent, child), size in edges.items() if child == task},
        )
        for task, row in enumerate(costs, start=1)
    ]


def node(name, resources=SLOT, **fields):
    return {"op": "add_node", "node": name, "resources": resources, **fields}


def processors(count):
    return [node(f"P{index}") for index in range(1, count + 1)]


def submit(stages, planner="heft", app="flow", **fields):
    return {"op": "submit", "app": app, "stages": stages, "planner": planner, **fields}


def run(until=None):
    return {"op": "run", "until": until}


def script(*steps, bandwidth="1 MiB/s", **settings):
    """Heartbeats come every 100 ms, so that times stay close to the plan's."""
    scheduler = {"heartbeat_interval": "100ms", "update_interval": "100ms", "containers_per_heartbeat": "unlimited"}
    queues = {"scheduler": scheduler | {"user_as_default_queue": False}, "defaults": {"policy": "drf"}, **settings}
    return yaml.safe_dump(
        {"steps": [{"op": "network", "bandwidth": bandwidth}, *steps, run()], "queues": queues}, sort_keys=False
    )
