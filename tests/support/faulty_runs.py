"""Small random scenarios in which every kind of job meets every kind of fault."""

from random import Random

from yarnsim.model.failures import Failure, Retries
from yarnsim.model.frameworks import MapReduce, Spark
from yarnsim.model.jobs import Stage
from yarnsim.model.places import Affinity, DataTraits, Labels
from yarnsim.model.planning import Planner
from yarnsim.model.queues import Config, Defaults, Packing, QueueSpec
from yarnsim.model.scenario import Scenario
from yarnsim.model.settings import Settings
from yarnsim.model.steps import AddDataset, AddNode, DrainNode, RemoveNode, ResizeNode, Run, SetNetwork, Submit
from yarnsim.model.window import WindowSpec

MIB = 2**20


def faulty_scenario(seed):
    return _Maker(seed).scenario()


class _Maker:
    def __init__(self, seed):
        self.seed = seed
        self.random = Random(seed)
        self.up, self.down, self.datasets = [], [], []
        self.made = 0
        self.power = {"watts": 100} if self.sometimes(0.3) else {}

    def sometimes(self, chance):
        return self.random.random() < chance

    def name(self, prefix):
        self.made += 1
        return f"{prefix}{self.made}"

    def scenario(self):
        random, now = self.random, 0
        steps = [SetNetwork(bandwidth=50 * MIB, rack_bandwidth=200 * MIB)]
        steps += [self.node() for _ in range(random.randint(3, 7))]
        steps += [self.dataset() for _ in range(2)]
        for _ in range(random.randint(6, 14)):
            steps.append(random.choices([self.job, self.fault, self.dataset], [6, 4, 1])[0]())
            now += random.choice([0, 500, 1000, random.randrange(12_000)])
            steps.append(Run(until=now))
        if self.sometimes(0.7):
            steps += [self.node(name) for name in list(self.down)] + [self.node(size=16)]
        return Scenario(config=self.config(), steps=(*steps, Run()), seed=self.seed)

    def config(self):
        random = self.random
        delay = random.choice([-1.0, 0.5])
        settings = Settings(
            containers_per_heartbeat=random.choice([1, "dynamic", "unlimited"]),
            max_allocation={"memory": 16_384, "vcores": 16},
            node_locality_threshold=delay,
            rack_locality_threshold=delay,
            preemption=self.sometimes(0.3),
            preemption_utilization_threshold=0.2,
            wait_before_kill=2000,
            reservable_nodes=0.5,
        )
        queues = {
            name: QueueSpec(weight=random.choice([1.0, 3.0]), fair_share_timeout=3000, window=self.window())
            for name in "ab"
        }
        return Config(
            scheduler=settings,
            defaults=Defaults(policy=random.choice(["fair", "drf", "hdrf"])),
            root=QueueSpec(queues=queues),
            packing=Packing(backfill=self.sometimes(0.5), fitness=random.choice(["dot", "tetris"])),
            tradeoff=random.choice([1.0, 1.0, 0.5]),
        )

    def window(self):
        if self.sometimes(0.5):
            return None
        return WindowSpec(
            size=self.random.choice(["fill", 1, 5]),
            policy=self.random.choice([None, "bin-packing", "max-min", "max-greedymins"]),
            switch=self.random.choice([None, "task-distribution", "round-robin"]),
        )

    def labels(self):
        return {"datacenter": self.random.choice(["east", "west"]), "machine": self.random.choice("xy")}

    def size(self, *choices):
        units = self.random.choice(choices)
        return {"memory": 1024 * units, "vcores": units}

    def node(self, name=None, size=None):
        random, name = self.random, name or self.name("n")
        self.up.append(name)
        self.down = [each for each in self.down if each != name]
        return AddNode(
            node=name,
            resources=(self.size(size) if size else self.size(4, 6, 8)) | self.power,
            rack=f"/r{random.randrange(3)}",
            phase=random.choice([0, 0, 500, random.randrange(1000)]),
            speed=random.choice([1.0, 1.0, 2.0]),
            node_class=random.choice(["old", "new"]),
            storage=random.choice([None, 300 * MIB]),
            **self.labels(),
        )

    def data(self, kind):
        self.datasets.append(self.name("d"))
        return kind(
            name=self.datasets[-1],
            size=self.random.choice([0, 50, 200]) * MIB,
            replicas=self.random.choice([1, 2, 3]),
            affinity=Labels(**self.labels()) if self.sometimes(0.3) else None,
        )

    def dataset(self):
        return self.data(AddDataset)

    def fault(self):
        random, kind = self.random, self.random.randrange(5)
        if kind == 0 or len(self.up) < 3:
            return self.node(random.choice([None, *self.down]))
        node = random.choice(self.up)
        if kind in (1, 2):
            return ResizeNode(node=node, resources=self.size(2, 4, 12))
        self.up.remove(node)
        self.down.append(node)
        return RemoveNode(node=node) if kind == 3 else DrainNode(node=node, timeout=random.choice([None, 4000]))

    def job(self):
        random = self.random
        kind = random.choice(["plain", "dag", "dag", "dag", "mapreduce", "mapreduce", "spark", "service"])
        count = 2 if kind == "mapreduce" else random.randint(1, 4)
        fields = {"stages": tuple(self.stage(kind, position) for position in range(count))}
        if kind == "mapreduce":
            slow_start, block = random.choice([0.0, 0.05, 0.6]), random.choice([0, 64 * MIB])
            fields["mapreduce"] = MapReduce(slow_start=slow_start, block_size=block, preemption_delay=20_000)
        elif kind == "spark":
            fields["spark"] = Spark(executor=self.size(2, 3), dynamic=self.sometimes(0.7), idle_timeout=3000)
        elif kind == "service":
            fields["service"] = True
        if kind not in ("plain", "spark"):
            fields["wait_for_nodes"] = self.sometimes(0.7)
            fields["retries"] = random.choice([None, Retries(per_node=1, placements=5)])
        if kind in ("dag", "mapreduce"):
            fields["planner"] = random.choice([None, None, "heft", "pegasus", Planner(rebalance=True, move_penalty=0)])
        return Submit(
            app=self.name("app"),
            queue=random.choice("ab"),
            am=self.size(1) if self.sometimes(0.5) else None,
            am_startup=random.choice([0, 0, 1700]),
            am_heartbeat=random.choice([None, 0, 700]),
            **fields,
        )

    def stage(self, kind, position):
        random, count = self.random, self.random.randint(1, 9)
        durations = tuple(random.choice([0, 1000, random.randrange(9000)]) for _ in range(count))
        fields = {"duration": random.choice([durations, 5000, 20_000])}
        if kind != "mapreduce":
            fields["after"] = tuple(f"s{earlier}" for earlier in range(position) if self.sometimes(0.6))
            fields["delay"] = random.choice([0, 0, 0, 1200])
        if kind not in ("plain", "spark"):
            fields |= self.traits(kind)
        if kind == "dag" and self.sometimes(0.5):
            fields["receives"] = {name: random.choice([0, 80 * MIB]) for name in fields["after"]}
            fields["duration_on"] = {"new": random.randrange(9000)}
            fields["runs_on"] = random.choice([(), (), ("old",)])
        size = self.size(1) if kind == "spark" else self.size(1, 1, 1, 2, 2, 4, 4, 10)
        return Stage(name=f"s{position}", count=count, resources=size, **fields)

    def traits(self, kind):
        random, traits = self.random, {"profile": self.random.choice([None, "p"])}
        if self.sometimes(0.4):
            traits["inputs"] = tuple(random.sample(self.datasets, random.randint(1, 2)))
        if self.sometimes(0.3) and kind != "service":
            traits["outputs"] = (self.data(DataTraits),)
        if self.sometimes(0.4):
            mode = {"mode": "require"} if self.sometimes(0.3) else {"wait": random.choice([0, 2500])}
            traits["affinity"] = Affinity(**(self.labels() if self.sometimes(0.6) else {}), **mode)
        if self.sometimes(0.5):
            traits["fail"] = Failure(probability=random.choice([0.1, 0.4]), after=random.choice([0.3, 1.0]))
            traits["on_failure"] = random.choice(["retry", "retry", "retry", "fail", "ignore", "cancel_successors"])
        if self.sometimes(0.5):
            traits["watts"] = random.choice([10, 30, 60])
            traits["watts_by_class"] = random.choice([{}, {"new": 20}])
        return traits
