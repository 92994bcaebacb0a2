"""Plays a scenario into a folder of CSV files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from yarnsim.analysis.exports.apps import RUNTIME_HEADER, app_header, app_row, runtime_rows
from yarnsim.analysis.exports.containers import ContainerRows, container_header
from yarnsim.analysis.exports.queues import QueueRows, queue_header, sample_times
from yarnsim.analysis.exports.sheets import Sheet, sheets
from yarnsim.analysis.samples import horizon
from yarnsim.analysis.span import measured_positions
from yarnsim.formats.loading import LoadedScenario
from yarnsim.formats.writing import refuse_to_replace
from yarnsim.simulation import inspection
from yarnsim.simulation.observer import EventBuffer
from yarnsim.simulation.player import Player

_SLS_FORMATS: Final = ("sls", "synth", "rumen")


class Export:
    def __init__(self, loaded: LoadedScenario, sheets: dict[str, Sheet]) -> None:
        self._sheets = sheets
        self._containers = ContainerRows(sheets["containers.csv"])
        self._events = EventBuffer(self._containers.hear)
        self.names = list(sheets)
        self.player = Player(loaded.scenario, observers=[self._events])

    def play(self, interval: int | None = None, between: Callable[[], object] = lambda: None) -> None:
        """`interval` is that of the queues' rows, after each of which `between` is called."""
        player, sim, queues = self.player, self.player.simulation, QueueRows()
        for time in sample_times(horizon(player.scenario), interval):
            player.play_until(time)
            self._sheets["queues.csv"].add_rows(queues.at(player.now, inspection.queue_states(sim)))
            between()
            if player.done:
                break
        self._events.flush()
        self._containers.close()
        apps, measured = inspection.app_states(sim), measured_positions(sim)
        self._sheets["apps.csv"].add_rows(app_row(app, position in measured) for position, app in enumerate(apps))
        if "jobruntime.csv" in self._sheets:
            self._sheets["jobruntime.csv"].add_rows(runtime_rows(apps))


@contextmanager
def exporting(loaded: LoadedScenario, folder: str, source: str) -> Iterator[Export]:
    """The files appear when the context ends well. `source` is the file that the scenario came from."""
    types = loaded.scenario.resource_types()
    headers = {
        "apps.csv": app_header(types),
        "containers.csv": container_header(types),
        "queues.csv": queue_header(types),
    }
    if loaded.kind in _SLS_FORMATS:
        headers["jobruntime.csv"] = list(RUNTIME_HEADER)
    for name in headers:
        refuse_to_replace(Path(folder, name), source)
    with sheets(folder, headers) as opened:
        yield Export(loaded, opened)
