"""One run: loaded, summarized, or event by event."""

import os
from typing import Unpack

from yarnsim.analysis.playing import collector_paused, load_files, play_with_events, summarize_played
from yarnsim.analysis.summary import Summary
from yarnsim.api.options import FileName, Options, run_options
from yarnsim.formats.loading import LoadedScenario
from yarnsim.model.states import Event
from yarnsim.simulation.player import Player


def load(workload: FileName, **options: Unpack[Options]) -> LoadedScenario:
    """Reads a workload, a trace or a script. Its `scenario` is what a Player takes."""
    with collector_paused():
        return load_files(os.fspath(workload), run_options(options))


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
