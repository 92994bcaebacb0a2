"""A whole simulation at one instant, as plain values."""

from msgspec import Struct

from yarnsim.model.settings import Settings
from yarnsim.model.states import AppState, Blocked, NodeState, QueueState
from yarnsim.simulation import inspection
from yarnsim.simulation.explaining.obstacles import obstacle
from yarnsim.simulation.player import Player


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
    obstacles: dict[str, Blocked]  # by app, for those that something holds back
    marks: list[Mark]


def take_snapshot(player: Player, settings: Settings, marks: list[Mark]) -> Snapshot:
    sim = player.simulation
    apps = inspection.app_states(sim)
    wanting = (app.name for app in apps if app.phase in ("waiting", "accepted") or app.pending)
    obstacles = ((name, obstacle(sim, name)) for name in wanting)
    return Snapshot(
        t=sim.now,
        tradeoff=sim.tradeoff,
        settings=settings,
        capacity=inspection.capacity(sim),
        granted=sim.granted,
        preempted=sim.preempted,
        queues=inspection.queue_states(sim),
        nodes=inspection.node_states(sim),
        apps=apps,
        obstacles={name: blocked for name, blocked in obstacles if blocked is not None},
        marks=[mark for mark in marks if mark.t <= sim.now],
    )
