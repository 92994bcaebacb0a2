"""What the files of one random case have in common: features, nodes, users and the queue tree."""

import random

FAMILIES = {
    "shares": set(),
    "limits": {"limits"},
    "reservations": {"reservations"},
    "locality": {"locality"},
    "preemption": {"preemption"},
    "placement": {"placement"},
    "churn": {"churn", "limits"},
    "gpu": {"gpu", "limits"},
    "everything": {"limits", "reservations", "locality", "preemption", "placement", "churn"},
}
USERS = {"ana": ["etl"], "bo": ["bi", "etl"], "cy.dee": ["ml"], "eli": ["ops", "bi"], "ops": ["x.y", "prod", "adhoc"]}
QUEUE_NAMES = ["adhoc", "bi", "etl", "ml", "ops", "prod"]

Tree = dict[str, "Tree"]


class World:
    def __init__(self, family: str, seed: int) -> None:
        self.rng = random.Random(f"{family}-{seed}")
        # Many edges together leave little running, so cases range from ordinary to strange.
        self.oddness = self.pick(0, 0.5, 1, 1, 2)
        self.has = set(FAMILIES[family])
        self.custom_types: list[str] = []
        if "gpu" in self.has:
            self.has |= {feature for feature in ("reservations", "preemption", "churn") if self.edge(0.3)}
            self.custom_types = ["gpu", "disk"] if self.edge(0.25) else ["gpu"]
        self.absent_types = [kind for kind in self.custom_types if self.edge(0.1)]
        self.heartbeat_interval = self.pick(250, 700, 3000) if self.edge(0.2) else 1000
        self.nodes = [
            self.node(index) for index in range(self.pick(1, 20) if self.edge(0.1) else self.pick(2, 3, 5, 8, 14))
        ]
        self.memory = sum(node["resources"]["memory"] for node in self.nodes)
        self.vcores = sum(node["resources"]["vcores"] for node in self.nodes)
        self.policy = "drf" if self.custom_types and not self.edge(0.15) else self.pick("drf", "drf", "fair")
        self.tree = self.branches(depth=1)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def edge(self, probability: float) -> bool:
        """Whether to take an unusual turn."""
        return self.chance(probability * self.oddness)

    def pick(self, *options):
        return self.rng.choice(options)

    def node(self, index: int) -> dict:
        size = {"memory": self.pick(8192, 16384, 24576), "vcores": self.pick(4, 8, 12)}
        if self.edge(0.08):
            size = {"memory": self.pick(512, 3000, 6144, 65536), "vcores": self.pick(1, 2, 7, 32)}
        for kind in self.custom_types:
            if kind not in self.absent_types:
                size[kind] = self.pick(0, 2, 4) if index else 4
        phase = self.pick(0, 500, self.rng.randrange(1000), self.rng.randrange(self.heartbeat_interval))
        return {"op": "add_node", "node": f"n{index}", "rack": f"/r{index % 3}", "resources": size, "phase": phase}

    def branches(self, depth: int) -> Tree:
        names = self.rng.sample(QUEUE_NAMES, self.pick(1, 5, 6) if self.edge(0.15) else self.rng.randint(2, 4))
        if self.edge(0.1):
            names.append(self.pick("default", "Etl", "bi-2", "ana"))
        return {name: self.branches(depth + 1) if depth < 3 and self.chance(0.35 / depth) else {} for name in names}

    def changed(self, tree: Tree) -> Tree:
        """The tree with queues removed, added, and turned from leaf to parent or back."""
        result: Tree = {}
        for name, below in tree.items():
            if self.edge(0.12):
                result[name] = {} if below else self.branches(depth=3)
            elif not self.edge(0.12):
                result[name] = self.changed(below) if below else {}
        if not result or self.edge(0.2):
            result.setdefault(self.pick(*QUEUE_NAMES, "new"), {})
        return result


def leaves(tree: Tree, path: str = "root") -> list[str]:
    if not tree:
        return [path]
    return [leaf for name, below in tree.items() for leaf in leaves(below, f"{path}.{name}")]
