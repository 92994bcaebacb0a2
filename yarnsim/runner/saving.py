"""`yarnsim run --save`: plays a run in this process, and puts it in the dashboard's database."""

from collections.abc import Callable, Sequence

from yarnsim.analysis.playing import collector_paused
from yarnsim.analysis.samples import play_sampled
from yarnsim.model.scenario import Scenario
from yarnsim.runner.history import History
from yarnsim.runner.recording import Recorder
from yarnsim.simulation.player import Player
from yarnsim.store.database import explaining
from yarnsim.store.runs import NewRun
from yarnsim.store.store import Store


def save_run(
    scenario: Scenario,
    player: Player,
    name: str,
    db: str | None = None,
    on_progress: Callable[[], object] | None = None,
    assumed: Sequence[str] = (),
) -> int:
    """Plays a fresh player of the scenario to its end. Returns the run's number; it is stored whole or not at all."""
    store = Store(db)
    recorder = Recorder(History(scenario), player, tuple(assumed))
    try:
        with collector_paused(), explaining(store.engine, "the run could not be saved in"):
            for sample in play_sampled(player, recorder.horizon):
                recorder.keep(sample)
                if on_progress is not None:
                    on_progress()
            new = NewRun(name=name, scenario=scenario, assumptions=tuple(assumed))
            return store.results.add_finished(new, recorder.report(with_snapshot=True))
    finally:
        store.disconnect()
