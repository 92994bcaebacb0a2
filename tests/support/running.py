"""Playing a scenario, or a file's text, and picking from its events."""

from support.inputs import load
from yarnsim.analysis.summary import summarize
from yarnsim.simulation.observer import EventBuffer
from yarnsim.simulation.player import Player


class Played:
    def __init__(self, scenario, every_heartbeat=False, observers=()):
        self.events = []
        buffer = EventBuffer(self.events.extend)
        self.player = Player(scenario, [buffer, *observers], every_heartbeat)
        self.player.play()
        buffer.flush()
        self.simulation = self.player.simulation

    @property
    def summary(self):
        return summarize(self.simulation, settled=True)

    def of(self, *kinds, **fields):
        return [e for e in self.events if e["event"] in kinds and all(e.get(k) == v for k, v in fields.items())]

    def seconds(self, *kinds, **fields):
        return [event["t"] / 1000 for event in self.of(*kinds, **fields)]

    def nodes(self):
        """Of the containers, as they were granted."""
        return [event["node"] for event in self.of("granted")]

    def spans(self):
        """Each container's node, start and end in seconds."""
        ends = {e["container"]: e["t"] / 1000 for e in self.of("completed", "released", "lost", "preempted")}
        return [(e["node"], e["t"] / 1000, ends.get(e["container"])) for e in self.of("granted")]


def play(text, **options):
    """Also checks that skipping heartbeats changes no event."""
    scenario = load(text, **options).scenario
    played = Played(scenario)
    assert played.events == Played(scenario, every_heartbeat=True).events
    return played
