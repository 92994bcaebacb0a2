#!/usr/bin/env python3
"""Write the benchmark cases: shapes.py OUT [SEED]. See README.md."""

import math
import os
import random
import sys
from pathlib import Path

from case_files import FAIR, site_xml, write_case

SWIM = Path(os.environ.get("SWIM", Path(__file__).resolve().parents[2] / "shared" / "corpus" / "swim"))
AM = {"memory": 2048, "vcores": 1}
MULTIPLE = {FAIR + "assignmultiple": True}
PREEMPTION = MULTIPLE | {FAIR + "preemption": True}
FOUR_TYPES = MULTIPLE | {"yarn.resource-types": "disk,network"}
CAPS = "<maxResources>9%</maxResources><maxRunningApps>12</maxRunningApps>"


def nodes(rng: random.Random, count: int, memory: int, vcores: int) -> list[dict]:
    size = {"memory": memory, "vcores": vcores}
    return [
        {"op": "add_node", "node": f"n{i}", "rack": f"/r{i // 40}", "resources": size, "phase": rng.randrange(1000)}
        for i in range(count)
    ]


def tree(rng: random.Random, parents: int, children: int, limits: str = "") -> tuple[str, list[str]]:
    def queue(name: str, inside: str = "") -> str:
        return f'<queue name="{name}"><weight>{rng.randint(1, 4)}</weight>{inside}</queue>\n'

    body = "".join(
        queue(f"org{p}", f"{limits}\n" + "".join(queue(f"team{c}") for c in range(children))) for p in range(parents)
    )
    defaults = (
        "<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>\n"
        "<defaultFairSharePreemptionTimeout>30</defaultFairSharePreemptionTimeout>\n"
    )
    leaves = [f"root.org{p}.team{c}" for p in range(parents) for c in range(children)]
    return f"<allocations>\n{defaults}{body}</allocations>\n", leaves


def stage(count: int, memory: int, vcores: int, seconds: float) -> dict:
    return {"count": count, "resources": {"memory": memory, "vcores": vcores}, "duration": int(seconds * 1000)}


def submit(name: str, queue: str, at: int, stages: list[dict]) -> list[dict]:
    return [{"op": "run", "until": at}, {"op": "submit", "app": name, "queue": queue, "am": AM, "stages": stages}]


def busy(
    rng: random.Random,
    node_count: int,
    parents: int,
    children: int,
    backlog: int,
    seconds: int,
    load: float,
    limits: str = "",
) -> tuple[str, list[dict]]:
    """`backlog` apps arrive in the first 20 s, then more arrive at `load` times what the cluster can serve."""
    allocations, leaves = tree(rng, parents, children, limits)
    steps = nodes(rng, node_count, 131072, 48)
    apps_per_second = load * node_count * 32 / 40 / 240
    arrivals = [rng.randrange(20_000) for _ in range(backlog)]
    arrivals += [rng.randrange(seconds * 1000) for _ in range(int(apps_per_second * seconds))]
    for index, at in enumerate(sorted(arrivals)):
        stages = [
            stage(
                rng.randint(1, most),
                rng.choice([1024, 2048, 3072, 4096, 8192]),
                rng.choice([1, 1, 1, 2]),
                rng.uniform(10, 70),
            )
            for most in (400, 80)
        ]
        steps += submit(f"a{index}", rng.choice(leaves), at, stages)
    return allocations, [*steps, {"op": "run", "until": seconds * 1000}, {"op": "show"}]


def with_disk_and_network(rng: random.Random, allocations: str, steps: list[dict]) -> tuple[str, list[dict]]:
    for step in steps:
        if step["op"] == "add_node":
            step["resources"] = step["resources"] | {"disk": 1000, "network": 1000}
        for each in step.get("stages", []):
            each["resources"] |= {kind: rng.choice([5, 10, 20, 80]) for kind in ("disk", "network")}
    return allocations, steps


def facebook(rng: random.Random, trace: str, node_count: int) -> tuple[str, list[dict]]:
    """A day of a SWIM trace: a map per 128 MB of input, a reduce per GB of shuffle."""
    allocations, leaves = tree(rng, 5, 8)
    steps = nodes(rng, node_count, 16384, 8)
    for row in (SWIM / trace).read_text().splitlines():
        name, at, _, read, shuffled, *_ = row.split("\t")
        stages = [stage(max(1, math.ceil(int(read) / 2**27)), 2048, 1, rng.uniform(15, 45))]
        if int(shuffled):
            stages.append(stage(math.ceil(int(shuffled) / 2**30), 4096, 1, rng.uniform(60, 240)))
        steps += submit(name, rng.choice(leaves), int(at) * 1000, stages)
    return allocations, [*steps, {"op": "run", "until": 90_000_000}, {"op": "show"}]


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
}

if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    for name, (settings, build) in SHAPES.items():
        try:
            allocations, steps = build(random.Random(f"{name}-{sys.argv[2:]}"))
        except FileNotFoundError as error:
            print(f"{name} is left out: it needs {error.filename} ($SWIM names the traces' folder)", file=sys.stderr)
            continue
        write_case(Path(sys.argv[1]) / name, allocations, site_xml(settings), steps)
