"""Simulated against recorded, for people."""

from typing import Final

from yarnsim.analysis.rough import rough_duration
from yarnsim.analysis.summary import AgainstRecorded, Percentiles, Summary
from yarnsim.cli.tables import table

_HEADINGS: Final = (
    ("Simulated / recorded", "", "Wait", "Wait", "Completion", "Completion", "Median"),
    ("Queue", "Apps", "p50", "p95", "p50", "p95", "error"),
)
_WAITS: Final = slice(2, 4)


def against_recorded(summary: Summary) -> list[str]:
    compared = {queue.name: queue.against_recorded for queue in summary.queues if queue.against_recorded}
    if not compared:
        return []
    lines = [*map(list, _HEADINGS), *(_row(name, figures) for name, figures in compared.items())]
    if not any(figures.wait_s for figures in compared.values()):
        for line in lines:
            del line[_WAITS]
    return table(lines[:2], lines[2:])


def _row(name: str, figures: AgainstRecorded) -> list[str]:
    return [
        name,
        f"{figures.apps:,}",
        *_pairs(figures.wait_s, figures.recorded_wait_s),
        *_pairs(figures.completion_s, figures.recorded_completion_s),
        "-" if figures.median_error is None else f"{figures.median_error:.0%}",
    ]


def _pairs(simulated: Percentiles | None, recorded: Percentiles | None) -> list[str]:
    if simulated is None or recorded is None:
        return ["-", "-"]
    pairs = ((simulated.p50, recorded.p50), (simulated.p95, recorded.p95))
    return [" / ".join(map(rough_duration, pair)) for pair in pairs]
