"""The tradeoff, against a plain model of its definition that knows only the events."""

import math
import random

import pytest

from support.random_runs import events_of
from yarnsim.model.queues import Config, Defaults, Packing, QueueSpec
from yarnsim.model.scenario import Scenario
from yarnsim.model.settings import Settings
from yarnsim.model.steps import AddNode, Ask, Heartbeat, Submit, Update
from yarnsim.model.values import Quota

NODE = {"memory": 64 * 1024, "vcores": 32}
SETTINGS = Settings(reservable_nodes=0, max_allocation=NODE)


class Contest:
    """A two-level tree under `fair`, with an app in each leaf that always asks for more."""

    def __init__(self, seed, tradeoff, packing):
        rng = random.Random(seed)
        self.tradeoff, self.packing = tradeoff, packing
        self.tree = {f"root.p{p}": [f"root.p{p}.q{q}" for q in range(rng.randint(1, 5))] for p in range(4)}
        leaves = [leaf for children in self.tree.values() for leaf in children]
        self.weight = {name: rng.choice([0.5, 1, 2, 4]) for name in [*self.tree, *leaves]}
        self.size = {leaf: {"memory": 1024 * rng.randint(1, 12), "vcores": rng.randint(1, 6)} for leaf in leaves}
        self.tree["root"] = list(self.tree)
        self.used = dict.fromkeys(self.weight, 0)
        self.free = {f"n{n}": dict(NODE) for n in range(6)}
        self.beats = [rng.choice(list(self.free)) for _ in range(120)]

    def scenario(self):
        def spec(name):
            children = {child.rpartition(".")[2]: spec(child) for child in self.tree.get(name, [])}
            return QueueSpec(weight=self.weight.get(name, 1), queues=children)

        steps = [AddNode(node=node, resources=NODE) for node in self.free]
        for leaf, size in self.size.items():
            steps += [Submit(app=leaf, queue=leaf), Ask(app=leaf, count=1000, resources=size)]
        steps += [Update(), *(Heartbeat(node=node) for node in self.beats)]
        config = Config(tradeoff=self.tradeoff, packing=self.packing, scheduler=SETTINGS, root=spec("root"))
        return Scenario(config=config, steps=tuple(steps))

    def share(self, name):
        return self.used[name] / self.weight[name]

    def fitness(self, leaf, free):
        def dot(one, other):
            return sum(one[kind] * other[kind] / NODE[kind] ** 2 for kind in NODE)

        size = self.size[leaf]
        scale = math.sqrt(dot(size, size) * dot(free, free)) if self.packing.fitness == "cosine" else 1
        return dot(size, free) / scale

    def choice(self, name, free):
        if name in self.size:
            return name if all(self.size[name][kind] <= free[kind] for kind in NODE) else None
        ordered = sorted(self.tree[name], key=lambda child: (self.share(child), child))
        leaf_of = {child: self.choice(child, free) for child in ordered}
        fitting = [child for child in ordered if leaf_of[child]]
        if not fitting:
            return None
        if self.packing.shortlist == "band":
            first = self.share(fitting[0])
            shortlist = [each for each in fitting if self.share(each) * self.tradeoff <= first][
                : self.packing.lookahead
            ]
        else:
            length = max(1, -(-len(ordered) * round(100 - 100 * self.tradeoff) // 100))
            shortlist = [each for each in ordered[:length] if leaf_of[each]] or fitting[:1]
        return max((leaf_of[each] for each in shortlist), key=lambda leaf: self.fitness(leaf, free))

    def grant(self, leaf, node):
        for name in (leaf, leaf.rpartition(".")[0]):
            self.used[name] += self.size[leaf]["memory"]
        for kind in NODE:
            self.free[node][kind] -= self.size[leaf][kind]


def grants_of(scenario):
    granted = [event for event in events_of(scenario) if event["event"] == "granted"]
    return [(event["container"].partition("/")[0], event["node"]) for event in granted]


@pytest.mark.parametrize("tradeoff", [0.9, 0.5, 0.2, 0])
@pytest.mark.parametrize("fitness", ["dot", "cosine"])
@pytest.mark.parametrize("shortlist", ["band", "rank"])
def test_every_grant_follows_the_definition(shortlist, fitness, tradeoff):
    for seed in range(5):
        contest = Contest(seed, tradeoff, Packing(shortlist=shortlist, fitness=fitness, lookahead=2 + seed))
        expected = []
        for node in contest.beats:
            if leaf := contest.choice("root", contest.free[node]):
                expected.append((leaf, node))
                contest.grant(leaf, node)
        assert len(expected) > 30
        assert grants_of(contest.scenario()) == expected, seed


@pytest.mark.parametrize("tradeoff", [0.9, 0.75, 0.5, 0.25])
def test_band_serves_nobody_who_is_too_far_ahead_of_a_sibling_that_could_use_the_node(tradeoff):
    out_of_turn = 0
    for seed in range(20):
        contest = Contest(seed, tradeoff, Packing())
        for leaf, node in grants_of(contest.scenario()):
            for served in (leaf, leaf.rpartition(".")[0]):
                siblings = contest.tree[served.rpartition(".")[0]]
                least = min(contest.share(each) for each in siblings if contest.choice(each, contest.free[node]))
                assert contest.share(served) * tradeoff <= least
                out_of_turn += contest.share(served) > least
            contest.grant(leaf, node)
    assert out_of_turn > 20


def first_served(root, asks, **config):
    steps = [AddNode(node="n", resources=NODE)]
    for app, (queue, gib) in asks.items():
        steps += [Submit(app=app, queue=queue), Ask(app=app, count=1, resources={"memory": 1024 * gib, "vcores": 1})]
    config = Config(scheduler=SETTINGS, defaults=Defaults(policy="drf"), root=root, **config)
    return grants_of(Scenario(config=config, steps=(*steps, Update(), Heartbeat(node="n"))))[0][0]


def test_packing_never_takes_from_a_guarantee():
    asks = {"small": ("a", 1), "large": ("b", 16)}
    assert first_served(QueueSpec(), asks, tradeoff=0) == "large"
    guaranteed = QueueSpec(min=Quota(amounts={"memory": 1024, "vcores": 1}))
    assert first_served(QueueSpec(queues={"a": guaranteed}), asks, tradeoff=0) == "small"


@pytest.mark.parametrize(
    ("leaf", "top", "winner"),
    [
        (QueueSpec(), 1, "small"),
        (QueueSpec(policy="mrf"), 1, "large"),
        (QueueSpec(tradeoff=0), 1, "large"),
        (QueueSpec(tradeoff=1), 0, "small"),
        (QueueSpec(policy="fifo"), 0, "small"),
    ],
)
def test_a_queue_can_have_a_tradeoff_of_its_own(leaf, top, winner):
    assert first_served(QueueSpec(queues={"q": leaf}), {"small": ("q", 1), "large": ("q", 16)}, tradeoff=top) == winner
