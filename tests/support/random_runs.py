"""Random scenarios from the oracle's generator, and playing them."""

import random
import tempfile
from functools import cache
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from generate import write_random_case
from in_process import files_of, scenario_of
from yarnsim.model.queues import Packing
from yarnsim.model.steps import Reload
from yarnsim.model.window import WindowPolicy, WindowSpec
from yarnsim.simulation.observer import EventBuffer
from yarnsim.simulation.player import Player


@cache
def random_scenario(family, seed):
    with tempfile.TemporaryDirectory() as folder:
        write_random_case(Path(folder), family, seed)
        return scenario_of(files_of(Path(folder)))


def reconfigured(scenario, change):
    """With `change(config)` in place of every config, also those that are reloaded."""
    steps = [
        replace(step, queues=change(step.queues)) if isinstance(step, Reload) and step.queues else step
        for step in scenario.steps
    ]
    return replace(scenario, config=change(scenario.config), steps=tuple(steps))


def with_random_packing(scenario, tradeoff, seed):
    rng = random.Random(seed)
    packing = Packing(
        shortlist=rng.choice(["band", "band", "rank"]),
        fitness=rng.choice(["dot", "dot", "cosine", "short", "tetris"]),
        lookahead=rng.choice([1, 2, 8]),
        backfill=rng.random() < 0.4,
    )
    return reconfigured(scenario, lambda config: replace(config, tradeoff=tradeoff, packing=packing))


def with_windows_and_hdrf(scenario, seed):
    rng = random.Random(seed)

    def changed(queue):
        policy = "hdrf" if queue.policy == "drf" and rng.random() < 0.5 else queue.policy
        window = None
        if queue.is_leaf and rng.random() < 0.6:
            switch = rng.choice([None, "task-distribution", "round-robin"])
            window = WindowSpec(
                size=rng.choice(["fill", 1, 5]), policy=rng.choice(get_args(WindowPolicy)), switch=switch
            )
        children = {name: changed(child) for name, child in queue.queues.items()}
        return replace(queue, policy=policy, window=window, queues=children)

    return reconfigured(scenario, lambda config: replace(config, root=changed(config.root)))


class Recording:
    """A player that keeps its events."""

    def __init__(self, scenario, observers=(), every_heartbeat=False):
        self._events = []
        self._buffer = EventBuffer(self._events.extend)
        self.player = Player(scenario, [self._buffer, *observers], every_heartbeat)

    @property
    def events(self):
        self._buffer.flush()
        return self._events


def events_of(scenario, every_heartbeat=False):
    recording = Recording(scenario, every_heartbeat=every_heartbeat)
    recording.player.play()
    return recording.events
