#!/usr/bin/env python3
"""Write the benchmark cases: shapes.py OUT [SEED]. See README.md."""

import random
import sys
from pathlib import Path

import cliffs
from case_files import FAIR, site_xml, write_case
from loads import busy, facebook, with_disk_and_network

MULTIPLE = {FAIR + "assignmultiple": True}
PREEMPTION = MULTIPLE | {FAIR + "preemption": True}
FOUR_TYPES = MULTIPLE | {"yarn.resource-types": "disk,network"}
DELAYS = MULTIPLE | {FAIR + "locality.threshold.node": 0.5, FAIR + "locality.threshold.rack": 0.5}
FINE_SIZES = MULTIPLE | {"yarn.scheduler.minimum-allocation-mb": 64, "yarn.scheduler.increment-allocation-mb": 64}
SLOW_CLOCK = MULTIPLE | {
    "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": 5000,
    FAIR + "update-interval-ms": 5000,
}
CAPS = "<maxResources>9%</maxResources><maxRunningApps>12</maxRunningApps>"

SHAPES = {
    "small": (MULTIPLE, lambda rng: busy(rng, 20, 2, 3, backlog=5, seconds=86_400, load=0.8)),
    "facebook-2009": ({}, lambda rng: facebook(rng, "fb2009-0.tsv", 600)),
    "production": (MULTIPLE, lambda rng: busy(rng, 1000, 25, 20, backlog=1000, seconds=600, load=1.0)),
    "preemption": (PREEMPTION, lambda rng: busy(rng, 1000, 25, 20, backlog=1000, seconds=600, load=1.0)),
    "capped": (MULTIPLE, lambda rng: busy(rng, 500, 10, 10, backlog=100, seconds=600, load=1.0, limits=CAPS)),
    "one-queue": (MULTIPLE, lambda rng: busy(rng, 500, 1, 1, backlog=500, seconds=600, load=1.0)),
    "four-resources": (
        FOUR_TYPES,
        lambda rng: with_disk_and_network(rng, *busy(rng, 1000, 25, 20, backlog=1000, seconds=600, load=1.0)),
    ),
    "facebook-2010": ({}, lambda rng: facebook(rng, "fb2010-0.tsv", 3000)),
    "huge": (MULTIPLE, lambda rng: busy(rng, 10_000, 50, 40, backlog=10_000, seconds=120, load=1.0)),
    "locality": (DELAYS, cliffs.local_asks),
    "many-sizes": (FINE_SIZES, cliffs.many_sizes),
    "mixed-nodes": (MULTIPLE, cliffs.mixed_nodes),
    "deep-tree": (MULTIPLE, cliffs.deep_tree),
    "user-queues": (MULTIPLE, cliffs.user_queues),
    "weight-zero": (MULTIPLE, cliffs.weight_zero),
    "one-phase": (MULTIPLE, cliffs.one_phase),
    "long-tasks": (SLOW_CLOCK, cliffs.long_tasks),
    "node-churn": (MULTIPLE, cliffs.node_churn),
    "am-share": (MULTIPLE, cliffs.am_share),
}


def write_shape(folder: Path, name: str, seed: str | None) -> bool:
    """Returns False for a shape whose trace is not there."""
    settings, build = SHAPES[name]
    try:
        allocations, steps = build(random.Random(f"{name}-{[] if seed is None else [seed]}"))
    except FileNotFoundError as error:
        print(f"{name} is left out: it needs {error.filename} ($SWIM names the traces' folder)", file=sys.stderr)
        return False
    write_case(folder, allocations, site_xml(settings), steps)
    return True


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    for shape in SHAPES:
        write_shape(Path(sys.argv[1]) / shape, shape, sys.argv[2] if len(sys.argv) == 3 else None)
