"""Turns a run into reports for the store, while keeping its samples within bounds."""

from collections.abc import Sequence
from typing import Final

from yarnsim.analysis.playing import runs_out
from yarnsim.analysis.samples import Sample, horizon, thinned
from yarnsim.analysis.summary import Summary, summarize
from yarnsim.model.limits import MAX_SAMPLE_BYTES, MAX_SAMPLES
from yarnsim.model.steps import Submit
from yarnsim.runner.history import ENGINE, History
from yarnsim.simulation.player import Player
from yarnsim.store.commands import Outcome
from yarnsim.store.results import Progress, Report

_LEAST_SAMPLES: Final = 12


class Recorder:
    def __init__(
        self, history: History, player: Player, assumptions: tuple[str, ...], stored_times: Sequence[int] = ()
    ) -> None:
        steps = history.scenario.steps
        self.horizon = horizon(history.scenario)
        self._history = history
        self._player = player
        self._assumptions = assumptions
        self._awaited_apps = sum(type(step) is Submit for step in steps) if runs_out(history.scenario) else 0
        self._times = list(stored_times)  # of the samples that are kept, whether stored yet or not
        self._fresh: dict[int, Sample] = {}
        self._dropped: list[int] = []

    def keep(self, sample: Sample) -> None:
        self._times.append(sample.t)
        self._fresh[sample.t] = sample
        most = max(min(MAX_SAMPLES, MAX_SAMPLE_BYTES // len(sample.values)), _LEAST_SAMPLES)
        if len(self._times) > most:
            self._thin(most // 3)

    def report(self, with_snapshot: bool, outcomes: Sequence[Outcome] = ()) -> Report:
        player, sim = self._player, self._player.simulation
        progress = Progress(
            now=sim.now,
            progress=self._part_done(),
            tradeoff=sim.tradeoff,
            apps=sim.submitted,
            finished=sim.finished,
            containers=sim.granted,
            digest=sim.digest,
            engine=ENGINE,
        )
        samples, dropped = list(self._fresh.values()), self._dropped
        self._fresh, self._dropped = {}, []
        return Report(
            progress=progress,
            samples=samples,
            dropped=dropped,
            outcomes=outcomes,
            snapshot=self._history.snapshot(player) if with_snapshot or player.done else None,
            summary=self._summary() if player.done else None,
        )

    def _summary(self) -> Summary:
        player = self._player
        return summarize(player.simulation, self._assumptions, player.verdicts, settled=runs_out(player.scenario))

    def _thin(self, each: int) -> None:
        """The recent past stays as fine as it is, for those who watch it; the rest is spread evenly."""
        kept = thinned(self._times[:-each], each) + self._times[-each:]
        for t in set(self._times).difference(kept):
            if self._fresh.pop(t, None) is None:
                self._dropped.append(t)
        self._times = kept

    def _part_done(self) -> float:
        if self._player.done:
            return 1.0
        sim = self._player.simulation
        part = sim.finished / self._awaited_apps if self._awaited_apps else sim.now / max(self.horizon, 1)
        return min(part, 0.99)
