"""Reads a workload and creates its runs: one, or a pair to compare."""

import secrets

from msgspec import Struct, field, structs

from yarnsim.analysis.variants import TRADEOFF, Variants
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import Uploaded
from yarnsim.model.errors import InputError
from yarnsim.model.scenario import Scenario
from yarnsim.runner.queue_source import QueueSource
from yarnsim.store.runs import NewRun
from yarnsim.store.store import Store


class FileWorkload(Struct, frozen=True, kw_only=True, tag=True):
    name: str
    files: dict[str, bytes]
    options: RunOptions

    def variants(self, store: Store, queues: QueueSource | None) -> Variants:
        if queues is None:
            return Variants.of_files(self.name, Uploaded(self.files), self.options)
        if self.name in queues.files:
            raise InputError(f"the workload cannot be named {self.name}, like a file of its queues")
        options = structs.replace(self.options, queues=queues.name, site=queues.site)
        return Variants.of_files(self.name, Uploaded(self.files | queues.files), options)


class StoredWorkload(Struct, frozen=True, tag=True):
    """The cluster and jobs of an earlier run, without what its viewers did to it."""

    run_id: int

    def variants(self, store: Store, queues: QueueSource | None) -> Variants:
        scenario = store.runs.scenario(self.run_id)
        if queues is not None:
            config = queues.load(scenario.resource_types(), scenario.config.scheduler).config
            scenario = Scenario(config=config, steps=scenario.steps, seed=scenario.seed)
        return Variants.of_scenario(scenario)


class Variant(Struct, frozen=True, kw_only=True):
    name: str
    queues: QueueSource | None = None  # None: the workload's own
    tradeoff: float | None = None


class Launch(Struct, frozen=True, kw_only=True, tag=True):
    workload: FileWorkload | StoredWorkload
    variants: list[Variant]
    speed: float | None = None
    nonce: str = field(default_factory=secrets.token_hex)  # launching the same again makes new runs

    def perform(self, store: Store) -> list[int]:
        return store.runs.create([self._new_run(store, variant) for variant in self.variants])

    def _new_run(self, store: Store, variant: Variant) -> NewRun:
        variants = self.workload.variants(store, variant.queues)
        scenario = variants.scenario({} if variant.tradeoff is None else {TRADEOFF: f"{variant.tradeoff:f}"})
        assumptions = (*variants.given.assumptions, *map(str, variants.given.notes))
        return NewRun(name=variant.name, scenario=scenario, assumptions=assumptions, speed=self.speed)
