"""Studies of many runs: a comparison of two stored runs, and a sweep."""

import secrets
from collections.abc import Callable, Sequence
from typing import Any, Final, get_args

from msgspec import Struct, field, msgpack

from yarnsim.analysis.compare import compare
from yarnsim.analysis.figures.comparison import completions_figure, queues_figure
from yarnsim.analysis.figures.frontier import CURVES, curve_figure, frontier_figure
from yarnsim.analysis.figures.style import Figure
from yarnsim.analysis.outcome import Outcome, RunMany, measure
from yarnsim.analysis.sweep import Objective, sweep
from yarnsim.analysis.tabulating import Table, comparison_tables, sweep_table
from yarnsim.analysis.variants import parse_axis
from yarnsim.model.scenario import Scenario
from yarnsim.runner.history import History
from yarnsim.runner.launching import FileWorkload, StoredWorkload
from yarnsim.runner.questions import Moment
from yarnsim.runner.queue_source import QueueSource
from yarnsim.store.runs import NewRun
from yarnsim.store.store import Store

_OBJECTIVES: Final = get_args(Objective)


class Findings(Struct, frozen=True, kw_only=True):
    """What a study found. `result` is what the command of the same name prints as JSON."""

    sentences: list[str]
    tables: list[Table]
    figures: dict[str, Figure]
    result: Any


class Compare(Struct, frozen=True, tag=True):
    """Each run is played to the end of its steps, with all that was done to it by then."""

    a: Moment
    b: Moment

    def study(self, store: Store, run_many: RunMany) -> Findings:
        a, b = (History.load(store, moment.run_id).woven() for moment in (self.a, self.b))
        result = compare(a, b, run_many=run_many)
        figures = {
            "completions": completions_figure(result),
            "wait": queues_figure(result, "wait_s"),
            "completion": queues_figure(result, "completion_s"),
        }
        return Findings(sentences=result.findings, tables=comparison_tables(result), figures=figures, result=result)


class Sweep(Struct, frozen=True, kw_only=True, tag=True):
    workload: FileWorkload | StoredWorkload
    queues: QueueSource | None
    vary: list[str]
    seeds: int
    nonce: str = field(default_factory=secrets.token_hex)

    def study(self, store: Store, run_many: RunMany) -> Findings:
        axes = [parse_axis(text) for text in self.vary]
        result = sweep(self.workload.variants(store, self.queues), axes, self.seeds, run_many=run_many)
        figures = {name: frontier_figure(result, name) for name in _OBJECTIVES}
        figures |= {title: curve_figure(result, name) for name, title in CURVES.items()}
        return Findings(sentences=result.findings, tables=[sweep_table(result)], figures=figures, result=result)


class OpenPoint(Struct, frozen=True, kw_only=True, tag=True):
    """The run behind a point of a sweep, under the first seed. It is stored when somebody first wants to see it."""

    sweep: str
    settings: dict[str, str]
    name: str
    nonce: str = field(default_factory=secrets.token_hex)

    def perform(self, store: Store) -> int:
        plan = msgpack.decode(store.tasks.question(self.sweep), type=Sweep)
        variants = plan.workload.variants(store, plan.queues)
        scenario, assumptions = variants.scenario(self.settings), tuple(variants.assumptions(self.settings))
        for run in store.runs.with_scenario(scenario):
            if run.name == self.name and run.status in ("queued", "running", "finished"):
                return run.id
        return store.runs.create([NewRun(name=self.name, scenario=scenario, assumptions=assumptions)])[0]


Study = Compare | Sweep


def one_by_one(on_progress: Callable[[int, int], object]) -> RunMany:
    """In this process, so that its limits on time and memory bind the whole study."""

    def run_many(scenarios: Sequence[Scenario]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for scenario in scenarios:
            on_progress(len(outcomes), len(scenarios))
            outcomes.append(measure(scenario))
        on_progress(len(outcomes), len(scenarios))
        return outcomes

    return run_many
