"""What a queue file would give each queue on a cluster, before any app runs."""

from collections.abc import Sequence

from yarnsim.model.queues import Config
from yarnsim.model.scenario import Scenario
from yarnsim.model.states import QueueState
from yarnsim.model.steps import AddNode
from yarnsim.simulation import inspection
from yarnsim.simulation.player import Player


def idle_queues(config: Config, nodes: Sequence[AddNode]) -> list[QueueState]:
    """The queues with their steady shares, and with their limits as amounts."""
    player = Player(Scenario(config=config, steps=tuple(nodes)))
    player.play()
    return inspection.queue_states(player.simulation)
