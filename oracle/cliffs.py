"""Benchmark cases that each defeat one of yarnsim's shortcuts. Most are one busy cluster with one thing changed."""

import random
import re
from collections import Counter

from loads import busy, nodes, stage, submit, tree

Case = tuple[str, list[dict]]
DAY = 86_400
DRF = "<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>"


def base(rng: random.Random, node_count: int = 500, seconds: int = 240) -> Case:
    return busy(rng, node_count, 10, 10, backlog=300, seconds=seconds, load=1.0)


def having(steps: list[dict], op: str) -> list[dict]:
    return [step for step in steps if step["op"] == op]


def local_asks(rng: random.Random) -> Case:
    """Map tasks that each name three replicas, on a cluster that is mostly full."""
    allocations, leaves = tree(rng, 10, 10)
    cluster = nodes(rng, 500, 65536, 16)
    timeline = []
    for index in range(500):
        app, at, count = f"a{index}", rng.randrange(150_000), rng.randint(1, 120)
        places = Counter()
        for _ in range(count):
            replicas = rng.sample(cluster, 3)
            places.update(sorted({node["node"] for node in replicas} | {node["rack"] for node in replicas}))
        ask = {"op": "ask", "app": app, "priority": 20, "count": count, "resources": {"memory": 2048, "vcores": 1}}
        timeline.append((at, [{"op": "submit", "app": app, "queue": rng.choice(leaves)}, ask | {"on": places}]))
        timeline.append((at + rng.randint(30_000, 90_000), [{"op": "finish", "app": app}]))
    timeline.sort(key=lambda entry: entry[0])
    steps = [step for at, due in timeline for step in ({"op": "run", "until": at}, *due)]
    return allocations, [*cluster, *steps, {"op": "show"}]


def many_sizes(rng: random.Random) -> Case:
    allocations, steps = base(rng)
    for step in having(steps, "submit"):
        for each in step["stages"]:
            each["resources"] = {"memory": 64 * rng.randint(8, 128), "vcores": rng.choice([1, 1, 1, 2, 3, 4])}
    return allocations, steps


def mixed_nodes(rng: random.Random) -> Case:
    """Some of them too small for the larger containers."""
    allocations, steps = base(rng)
    for step in having(steps, "add_node"):
        step["resources"] = {"memory": 1024 * rng.choice([3, 6, 64, 128, 512]), "vcores": rng.choice([1, 16, 48, 128])}
    return allocations, steps


def deep_tree(rng: random.Random) -> Case:
    def branches(depth: int) -> str:
        below = branches(depth - 1) if depth > 1 else ""
        return "".join(f'<queue name="{name}"><weight>{rng.randint(1, 4)}</weight>{below}</queue>' for name in "ab")

    _, steps = base(rng, node_count=200, seconds=120)
    for step in having(steps, "submit"):
        step["queue"] = ".".join(["root", *rng.choices("ab", k=10)])
    return f"<allocations>{DRF}<queueMaxAMShareDefault>-1</queueMaxAMShareDefault>{branches(10)}</allocations>\n", steps


def user_queues(rng: random.Random) -> Case:
    """Each of 3,000 users gets a queue under root, by the default placement rules."""
    steps = nodes(rng, 100, 131072, 48)
    for index, at in enumerate(sorted(rng.randrange(120_000) for _ in range(3000))):
        run, submission = submit(f"a{index}", "default", at, [stage(rng.randint(1, 4), 4096, 1, rng.uniform(20, 40))])
        steps += [run, submission | {"user": f"u{rng.randrange(10**6)}"}]
    return f"<allocations>{DRF}</allocations>\n", [*steps, {"op": "run", "until": 180_000}, {"op": "show"}]


def weight_zero(rng: random.Random) -> Case:
    """An idle queue of weight 0 among all siblings makes each of their orders non-transitive."""
    allocations, steps = base(rng)
    idle = '<queue name="idle"><weight>0</weight></queue>'
    return re.sub(r'(?=<queue name="(org|team)0">)', idle, allocations), steps


def one_phase(rng: random.Random) -> Case:
    allocations, steps = base(rng)
    for step in having(steps, "add_node"):
        step["phase"] = 0
    return allocations, steps


def long_tasks(rng: random.Random) -> Case:
    """A few full nodes for a month, with apps waiting and nodes reserved all along."""
    allocations, leaves = tree(rng, 2, 3)
    steps = nodes(rng, 4, 131072, 48)
    for index, at in enumerate(sorted(rng.randrange(20 * DAY * 1000) for _ in range(30))):
        tasks = stage(rng.randint(5, 40), rng.choice([2048, 4096, 8192]), 1, rng.uniform(7, 21) * DAY)
        steps += submit(f"a{index}", rng.choice(leaves), at, [tasks])
    return allocations, [*steps, {"op": "run", "until": 30 * DAY * 1000}, {"op": "show"}]


def node_churn(rng: random.Random) -> Case:
    """A node is replaced about every second."""
    allocations, steps = base(rng)
    cluster, churned = having(steps, "add_node"), []
    for step in steps:
        churned.append(step)
        if step["op"] == "run" and rng.random() < 0.5:
            slot = rng.randrange(len(cluster))
            churned.append({"op": "remove_node", "node": cluster[slot]["node"]})
            cluster[slot] = cluster[slot] | {"node": f"m{len(churned)}", "phase": rng.randrange(1000)}
            churned.append(cluster[slot])
    return allocations, churned


def am_share(rng: random.Random) -> Case:
    """Under `fair`, where the AM share follows the cluster's free vcores, with many masters held back by it."""
    allocations, steps = base(rng)
    return allocations.replace(DRF, "<queueMaxAMShareDefault>0.01</queueMaxAMShareDefault>"), steps
