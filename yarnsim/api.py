"""The commands, as functions. Options have the names of the command line's."""

import os
from collections.abc import Mapping
from typing import TypedDict, Unpack

from yarnsim.analysis.playing import collector_paused, load_files, play_with_events, summarize_played
from yarnsim.analysis.summary import Summary
from yarnsim.formats.loading import LoadedScenario
from yarnsim.formats.run_options import RunOptions
from yarnsim.model.states import Event
from yarnsim.simulation.player import Player

FileName = str | os.PathLike[str]


class Options(TypedDict, total=False):
    queues: FileName | None
    site: FileName | None
    cluster: FileName | None
    nodes: int | None
    node_size: str | None
    tradeoff: float | None
    seed: int | None
    form: str | None  # --from
    assume: Mapping[str, object]
    window: str | None
    scale: float | None
    map_queue: Mapping[str, str]
    map_user: Mapping[str, str]
    groups: FileName | None


def load(workload: FileName, **options: Unpack[Options]) -> LoadedScenario:
    """Reads a workload, a trace or a script. Its `scenario` is what a Player takes."""
    plain = {key: os.fspath(value) if isinstance(value, os.PathLike) else value for key, value in options.items()}
    with collector_paused():
        return load_files(os.fspath(workload), RunOptions(**plain))  # type: ignore[arg-type]


def run(workload: FileName, **options: Unpack[Options]) -> Summary:
    """Plays a workload, a trace or a script, and says how it went."""
    with collector_paused():
        loaded = load(workload, **options)
        player = Player(loaded.scenario)
        player.play()
        return summarize_played(loaded, player)


def replay(script: FileName, **options: Unpack[Options]) -> list[Event]:
    """Plays a script, a workload or a trace, and returns every event."""
    events: list[Event] = []
    with collector_paused():
        loaded = load(script, **options)
        play_with_events(loaded, events.extend)
    return events
