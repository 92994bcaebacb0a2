"""The clusters, queue trees and streams of apps that the benchmark cases are made of."""

import math
import os
import random
from pathlib import Path

SWIM = Path(os.environ.get("SWIM", Path(__file__).resolve().parents[2] / "shared" / "corpus" / "swim"))
AM = {"memory": 2048, "vcores": 1}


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
