"""What each kind of report shows."""

from collections.abc import Iterator, Sequence

from yarnsim.analysis.compare import Comparison
from yarnsim.analysis.figures.comparison import completions_figure, paired_bars, queues_figure
from yarnsim.analysis.figures.frontier import CURVES, curve_figure, frontier_figure
from yarnsim.analysis.figures.over_time import shares_figure, utilization_figure
from yarnsim.analysis.figures.tuning import trials_figure
from yarnsim.analysis.report.page import Chart, Part, Points, Printout
from yarnsim.analysis.samples import Sample
from yarnsim.analysis.summary import Summary
from yarnsim.analysis.sweep import Sweep
from yarnsim.analysis.tabulating import comparison_tables, sweep_table, tuning_tables
from yarnsim.analysis.tuning.tune import Tuning

_BUSIEST_QUEUES = 25


def run_parts(summary: Summary, samples: Sequence[Sample], printed: str) -> Iterator[Part]:
    yield Printout("Summary", printed)
    busiest = max(summary.utilization, key=lambda kind: summary.utilization[kind])
    yield Chart(f"Use of {busiest} by queue", shares_figure(samples, resource=busiest), is_wide=True)
    yield Chart(f"Fair shares of {busiest}", shares_figure(samples, resource=busiest, measure="fair_share"))
    yield Chart("Utilization", utilization_figure(samples))
    leaves = sorted((queue for queue in summary.queues if queue.is_leaf and queue.apps), key=lambda queue: -queue.apps)
    leaves = sorted(leaves[:_BUSIEST_QUEUES], key=lambda queue: queue.name)
    for title, field in (("Wait", "wait_s"), ("Completion time", "completion_s")):
        spreads = [getattr(queue, field) for queue in leaves]
        series = {rank: [spread and getattr(spread, rank) for spread in spreads] for rank in ("p50", "p95")}
        yield Chart(f"{title} by queue", paired_bars([queue.name for queue in leaves], series, title))


def comparison_parts(result: Comparison) -> Iterator[Part]:
    yield Points("Findings", result.findings)
    yield from comparison_tables(result)
    yield from _comparison_charts(result, ("A", "B"))


def sweep_parts(result: Sweep) -> Iterator[Part]:
    yield Points("Findings", result.findings)
    yield Chart("Mean completion time against fairness", frontier_figure(result, "completion"))
    yield Chart("Makespan against fairness", frontier_figure(result, "makespan"))
    yield sweep_table(result)
    yield Chart("Utilization against fairness", frontier_figure(result, "utilization"))
    yield from (Chart(title, curve_figure(result, field)) for field, title in CURVES.items())


def tuning_parts(result: Tuning) -> Iterator[Part]:
    yield Points("Findings", result.findings)
    yield from tuning_tables(result)
    if result.effects is not None:
        yield from _comparison_charts(result.effects, ("now", "changed"))
        yield Points("Settings searched", [", ".join(result.searched)])
    if len(result.trials) > 1:
        yield Chart("The search", trials_figure(result), is_wide=True)


def _comparison_charts(result: Comparison, sides: tuple[str, str]) -> Iterator[Chart]:
    yield Chart("Completion times", completions_figure(result, sides), is_wide=True)
    yield Chart("Wait by queue", queues_figure(result, "wait_s", "p95", sides))
    yield Chart("Completion time by queue", queues_figure(result, "completion_s", "mean", sides))
