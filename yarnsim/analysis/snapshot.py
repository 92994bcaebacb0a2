"""A whole simulation at one instant, as plain values."""

from typing import Final

from msgspec import Struct

from yarnsim.model.settings import Settings
from yarnsim.model.states import AppState, Blocked, NodeState, QueueState
from yarnsim.simulation import inspection
from yarnsim.simulation.explaining.obstacles import obstacle
from yarnsim.simulation.player import Player

_MOST_LOOKS: Final = 2_000_000  # finding an app's obstacle takes a look at every node


class Mark(Struct, frozen=True):
    """A change from outside, such as a new queue file."""

    t: int
    label: str
    description: str


class Snapshot(Struct, frozen=True, kw_only=True):
    t: int
    tradeoff: float
    settings: Settings
    capacity: dict[str, int]
    granted: int
    preempted: int
    queues: list[QueueState]
    nodes: list[NodeState]
    apps: list[AppState]
    obstacles: dict[str, Blocked | None]  # for the newest apps that want more. None: nothing but its turn
    marks: list[Mark]


def take_snapshot(player: Player, settings: Settings, marks: list[Mark]) -> Snapshot:
    sim = player.simulation
    apps = inspection.app_states(sim)
    nodes = inspection.node_states(sim)
    wanting = [app.name for app in reversed(apps) if app.phase in ("waiting", "accepted") or app.pending]
    explained = wanting[: _MOST_LOOKS // max(len(nodes), 1)]
    return Snapshot(
        t=sim.now,
        tradeoff=sim.tradeoff,
        settings=settings,
        capacity=inspection.capacity(sim),
        granted=sim.granted,
        preempted=sim.preempted,
        queues=inspection.queue_states(sim),
        nodes=nodes,
        apps=apps,
        obstacles={name: obstacle(sim, name) for name in explained},
        marks=[mark for mark in marks if mark.t <= sim.now],
    )
