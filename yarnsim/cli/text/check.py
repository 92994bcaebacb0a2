"""The report of `check`, for people."""

from collections.abc import Iterator

import click

from yarnsim.analysis.check.findings import EffectiveQueue, Report
from yarnsim.analysis.phrases import counted, percent, size
from yarnsim.cli.tables import printable
from yarnsim.cli.text.layout import joined
from yarnsim.model.values import MEMORY


def report_text(report: Report, quiet: bool) -> str:
    queues = [] if quiet else list(_queues(report))
    return joined([queues, list(map(printable, report.remarks)), list(_findings(report))])


def _queues(report: Report) -> Iterator[str]:
    usual: dict[str, str] = {}
    for queue in report.queues:
        yield click.style(printable(queue.name), bold=True) + printable(_share(report, queue))
        rows = []
        for field, setting in queue.settings.items():
            binds = f"; {queue.bound_by[field]} allows less" if field in queue.bound_by else ""
            if setting.origin != "built in" or binds:
                rows.append((field, printable(setting.value), printable(setting.source + binds)))
            else:
                usual[field] = setting.value
        width = max((len(value) for _, value, _ in rows), default=0)
        yield from (f"  {field:<22}{value:<{width}}  {click.style(source, dim=True)}" for field, value, source in rows)
    if usual:
        defaults = ", ".join(f"{field} {value}" for field, value in usual.items())
        yield f"\nWhat is not listed has its default: {defaults}."


def _share(report: Report, queue: EffectiveQueue) -> str:
    if queue.busy_share is None or report.capacity is None:
        return ""
    part = percent(queue.busy_share[MEMORY] / max(report.capacity[MEMORY], 1))
    return f"  when all are busy: {size(queue.busy_share)} ({part} of the memory)"


def _findings(report: Report) -> Iterator[str]:
    for finding in report.findings:
        rule = click.style(finding.rule, fg="red")
        yield f"{printable(str(finding.location))}: {rule}: {printable(finding.message)}"
        yield f"  fix: {printable(finding.fix)}"
    yield f"{counted(len(report.findings), 'finding')}." if report.findings else "No findings."
