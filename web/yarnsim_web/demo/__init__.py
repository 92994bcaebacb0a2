"""The run that the dashboard opens on when it is given no workload. It suits any queue file.

Sessions come and go in every queue, each with more tasks than it will get through, so the cluster is never short of
work and never buried in it. Some queues' tasks fill a node exactly, while others strand much of its memory and some
of its cores. Fair order serves them alike, and packing prefers the first kind. That is what the tradeoff slider shows.
"""

import random
from collections.abc import Iterator
from importlib.resources import files
from typing import Final

from msgspec import structs

from yarnsim.analysis.preview import idle_queues
from yarnsim.formats.clusters import choose_cluster
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LocalFiles
from yarnsim.model.generating import node_steps
from yarnsim.model.jobs import Stage
from yarnsim.model.queues import Config
from yarnsim.model.scenario import Scenario
from yarnsim.model.settings import DEFAULT_MAX_ALLOCATION
from yarnsim.model.states import QueueState
from yarnsim.model.steps import AnyStep, Finish, Run, SetTradeoff, Submit
from yarnsim.model.values import MEMORY, VCORES
from yarnsim.model.workload import NodeGroup
from yarnsim.store.runs import NewRun

QUEUES: Final = (files(__name__) / "queues.yaml").read_bytes()

_SECOND: Final = 1000
_MINUTE: Final = 60 * _SECOND
_LENGTH: Final = 24 * 60 * _MINUTE
_SPEED: Final = 10
_WARM_UP: Final = 15 * _MINUTE  # so that the charts have a past
_MOST_QUEUES: Final = 8
_SESSION_TASKS: Final = 1500
_CLUSTER: Final = (NodeGroup(count=48, racks=4, resources={MEMORY: 16_384, VCORES: 8}),)
_MASTER: Final = {MEMORY: 1024, VCORES: 1}
_TASK_SIZES: Final = (
    {MEMORY: 1024, VCORES: 3},
    {MEMORY: 8192, VCORES: 4},
    {MEMORY: 7168, VCORES: 3},
    {MEMORY: 2048, VCORES: 3},
)
_UNDECLARED: Final = ["root.prod", "root.research", "root.adhoc"]
_USERS: Final = ("ana", "bo", "cy", "dee", "eli")


def demo_run(config: Config, options: RunOptions) -> NewRun:
    seed = options.seed or 0
    cluster, _ = choose_cluster(options, LocalFiles(), _CLUSTER, ())
    steps: list[AnyStep] = [] if options.tradeoff is None else [SetTradeoff(value=options.tradeoff)]
    nodes = node_steps(cluster, config.scheduler.heartbeat_interval, seed)
    steps += nodes
    largest = DEFAULT_MAX_ALLOCATION | config.scheduler.max_allocation
    roomy = {queue.name for queue in idle_queues(config, nodes) if _has_room(queue)}
    leaves = [name for name in config.leaves() if name in roomy] or _UNDECLARED
    chosen = leaves[:: -(-len(leaves) // _MOST_QUEUES)]
    timed: list[tuple[int, Submit | Finish]] = []
    for lane in range(max(len(chosen), len(_TASK_SIZES))):
        queue, size = chosen[lane % len(chosen)], _TASK_SIZES[lane % len(_TASK_SIZES)]
        size = {kind: min(amount, largest[kind]) for kind, amount in size.items()}
        timed += _lane(random.Random(f"{seed} {lane}"), lane, queue, size)
    for t, step in sorted(timed, key=lambda pair: pair[0]):
        steps += [Run(until=t), step]
    scenario = Scenario(config=config, steps=(*steps, Run()), seed=seed)
    return NewRun(name="Demo", scenario=scenario, speed=_SPEED, start=_WARM_UP, is_demo=True)


def _has_room(queue: QueueState) -> bool:
    """For the largest task beside its master."""
    needs = {kind: _MASTER[kind] + max(size[kind] for size in _TASK_SIZES) for kind in _MASTER}
    return all(queue.max.get(kind, need) >= need for kind, need in needs.items())


def _lane(rng: random.Random, lane: int, queue: str, size: dict[str, int]) -> Iterator[tuple[int, Submit | Finish]]:
    """One team's day: sessions with short breaks between them, and now and then a small job of two stages."""
    t, number = 0, 0
    while t < _LENGTH:
        number += 1
        name, length = f"{queue.rpartition('.')[2]}-{lane + 1}{number:03}", rng.randint(4 * _MINUTE, 10 * _MINUTE)
        tasks = Stage(name="tasks", count=_SESSION_TASKS, resources=size, duration=rng.randint(30, 60) * _SECOND)
        session = Submit(app=name, user=rng.choice(_USERS), queue=queue, placed=True, am=_MASTER, stages=(tasks,))
        yield t, session
        yield t + length, Finish(app=name)
        stages = tuple(
            Stage(name=stage, count=rng.randint(2, most), resources=size, duration=rng.randint(15, 40) * _SECOND)
            for stage, most in (("map", 12), ("reduce", 4))
        )
        yield t + rng.randrange(length), structs.replace(session, app=f"{name}-job", stages=stages)
        # The first two teams' sessions overlap. With breaks, utilization would swing as if the slider had moved.
        t += length + (rng.choice((0, 1, 2)) if lane > 1 else -1) * _MINUTE
