"""Reads a workload and creates its runs: one, a pair to compare, or a sweep."""

import secrets

from msgspec import Struct, field, structs

from yarnsim.formats.loading import load_scenario
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import Uploaded
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import SetTradeoff
from yarnsim.runner.queue_source import QueueSource
from yarnsim.store.runs import NewRun
from yarnsim.store.store import Store

Loaded = tuple[Scenario, tuple[str, ...]]  # with its assumptions


class FileWorkload(Struct, frozen=True, kw_only=True, tag=True):
    name: str
    files: dict[str, bytes]
    options: RunOptions

    def load(self, store: Store, queues: QueueSource | None) -> Loaded:
        files, options = self.files, self.options
        if queues is not None:
            files, options = files | queues.files, structs.replace(options, queues=queues.name, site=queues.site)
        loaded = load_scenario(self.name, Uploaded(files), options)
        return loaded.scenario, (*loaded.assumptions, *map(str, loaded.notes))


class StoredWorkload(Struct, frozen=True, tag=True):
    """The cluster and jobs of an earlier run, without what its viewers did to it."""

    run_id: int

    def load(self, store: Store, queues: QueueSource | None) -> Loaded:
        scenario = store.runs.scenario(self.run_id)
        if queues is None:
            return scenario, store.runs.assumptions(self.run_id)
        config = queues.load(scenario.resource_types(), scenario.config.scheduler).config
        return Scenario(config=config, steps=scenario.steps, seed=scenario.seed), ()


class Variant(Struct, frozen=True, kw_only=True):
    name: str
    queues: QueueSource | None = None  # None: the workload's own
    tradeoff: float | None = None


class Launch(Struct, frozen=True, kw_only=True, tag=True):
    workload: FileWorkload | StoredWorkload
    variants: list[Variant]
    speed: float | None = None
    is_sweep: bool = False
    nonce: str = field(default_factory=secrets.token_hex)  # launching the same again makes new runs

    def perform(self, store: Store) -> list[int]:
        new_runs: list[NewRun] = []
        for position, variant in enumerate(self.variants):
            if position == 0 or variant.queues != self.variants[position - 1].queues:
                scenario, assumptions = self.workload.load(store, variant.queues)
            tuned = scenario if variant.tradeoff is None else _with_tradeoff(scenario, variant.tradeoff)
            new_runs.append(NewRun(name=variant.name, scenario=tuned, assumptions=assumptions, speed=self.speed))
        return store.runs.create(new_runs, as_sweep=self.is_sweep)


def _with_tradeoff(scenario: Scenario, tradeoff: float) -> Scenario:
    steps = scenario.steps
    rest = steps[1:] if steps and isinstance(steps[0], SetTradeoff) else steps
    return structs.replace(scenario, steps=(SetTradeoff(value=tradeoff), *rest))
