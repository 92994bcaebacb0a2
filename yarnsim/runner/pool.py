"""Many runs at once, on this machine or on a Dask cluster, with the same results."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Self

from msgspec import msgpack

from yarnsim.analysis.outcome import Outcome
from yarnsim.model.scenario import Scenario
from yarnsim.runner.checkpoints import Checkpoints, usual_folder
from yarnsim.runner.dask_workers import DaskWorkers
from yarnsim.runner.fingerprint import plugins_fingerprint, run_key
from yarnsim.runner.local_workers import LocalWorkers


class Pool:
    """A context manager, and the `run_many` of an analysis.

    With `resume`, finished runs stay on disk until the `with` block ends without an exception.
    """

    def __init__(
        self,
        jobs: int | None = None,
        dask: str | None = None,
        on_progress: Callable[[int, int], object] = lambda done, total: None,
        resume: bool = False,
    ) -> None:
        self.done = self.total = 0  # over all calls
        self.resumed = 0  # of those done, by an earlier command
        self._on_progress = on_progress
        self._checkpoints = Checkpoints(usual_folder()) if resume else None
        self._seen: set[str] = set()
        self._workers = LocalWorkers(jobs) if dask is None else DaskWorkers(dask)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._workers.close()
        if failure is None and self._checkpoints:
            self._checkpoints.discard()

    def __call__(self, scenarios: Sequence[Scenario]) -> list[Outcome]:
        keys = [run_key(scenario) for scenario in scenarios]
        missing = dict(zip(keys, scenarios, strict=True))
        outcomes: dict[str, Outcome] = {}
        self.total += len(missing)
        # What a plugin imports or reads is unknown, so its results are never kept.
        lasting = {key for key, scenario in missing.items() if not plugins_fingerprint(scenario)}
        for key in lasting:
            if self._checkpoints and (encoded := self._checkpoints.load(key)):
                outcomes[key] = msgpack.decode(encoded, type=Outcome)
                del missing[key]
        self.resumed += len(outcomes.keys() - self._seen)
        self._seen.update(keys)
        self._advance(len(outcomes))
        with closing(self._workers.measure(missing)) as finished:
            for key, encoded in finished:
                if self._checkpoints and key in lasting:
                    self._checkpoints.save(key, encoded)
                outcomes[key] = msgpack.decode(encoded, type=Outcome)
                self._advance(1)
        return [outcomes[key] for key in keys]

    def _advance(self, runs: int) -> None:
        self.done += runs
        self._on_progress(self.done, self.total)
