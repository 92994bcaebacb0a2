"""Loading a scenario and playing it through, as the command line and the Python API both do."""

import gc
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from yarnsim.analysis.summary import Summary, summarize
from yarnsim.formats.loading import LoadedScenario, load_scenario
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LocalFiles
from yarnsim.model.scenario import Scenario
from yarnsim.model.states import Event
from yarnsim.model.steps import Expect, Run, Show
from yarnsim.simulation.observer import EventBuffer
from yarnsim.simulation.player import Player

log = logging.getLogger("yarnsim")


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading and playing make many objects and little garbage, so collecting can double their time."""
    was_enabled = gc.isenabled()
    if was_enabled:  # or it might undo the `enable` of another thread, for good
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def load_files(name: str, options: RunOptions) -> LoadedScenario:
    loaded = load_scenario(name, LocalFiles(), options)
    warn_of_notes(loaded)
    log.info("read %s (%s): %d steps", name, loaded.kind, len(loaded.scenario.steps))
    for assumption in loaded.assumptions:
        log.debug("assumed: %s", assumption)
    return loaded


def warn_of_notes(*loaded: LoadedScenario) -> None:
    for note in dict.fromkeys(note for each in loaded for note in each.notes):
        log.warning("%s", note)


def play_with_events(loaded: LoadedScenario, sink: Callable[[list[Event]], object]) -> Player:
    buffer = EventBuffer(sink)
    player = Player(loaded.scenario, observers=[buffer])
    try:
        player.play()
    finally:
        buffer.flush()
    return player


def summarize_played(loaded: LoadedScenario, player: Player) -> Summary:
    return summarize(player.simulation, loaded.assumptions, player.verdicts, settled=runs_out(loaded.scenario))


def runs_out(scenario: Scenario) -> bool:
    """Whether it goes on until nothing more can happen."""
    actions = (step for step in reversed(scenario.steps) if type(step) not in (Show, Expect))
    return next(actions, None) == Run()
