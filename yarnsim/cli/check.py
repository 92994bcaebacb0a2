"""yarnsim check"""

from collections.abc import Iterator

import click

from yarnsim.analysis.check.checking import check_files
from yarnsim.analysis.check.findings import EffectiveQueue, Report
from yarnsim.analysis.phrases import counted, percent, size
from yarnsim.cli.exits import EXIT_UNMET
from yarnsim.cli.playing import print_json
from yarnsim.cli.tables import printable
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LocalFiles
from yarnsim.model.values import MEMORY


@click.command()
@click.argument("queues")
@click.option("--site", metavar="FILE", help="A yarn-site.xml, which overrides the queue file's settings.")
@click.option("--nodes", type=int, metavar="N", help="The number of nodes.")
@click.option("--node-size", metavar="SIZE", help="Their size, as in '128 GiB, 48 vcores'.")
@click.option("--cluster", metavar="FILE", help="A YAML file of node groups, instead of --nodes.")
@click.option("--quiet", "-q", is_flag=True, help="Leave out each queue's effective settings.")
@click.option("--format", "output", type=click.Choice(["table", "json"]), default="table", show_default=True)
def check(
    queues: str,
    site: str | None,
    nodes: int | None,
    node_size: str | None,
    cluster: str | None,
    quiet: bool,
    output: str,
) -> None:
    """Find what Hadoop would refuse or drop in a queue file, and settings that defeat themselves.

    Exits with 0 if it is clean, 1 with findings, and 2 if it cannot be read.
    """
    report = check_files(queues, LocalFiles(), RunOptions(site=site, nodes=nodes, node_size=node_size, cluster=cluster))
    if output == "json":
        print_json(report)
    else:
        sections = (
            [] if quiet else list(_queues(report)),
            list(map(printable, report.remarks)),
            list(_findings(report)),
        )
        click.echo("\n\n".join("\n".join(lines) for lines in sections if lines))
    if report.findings:
        click.get_current_context().exit(EXIT_UNMET)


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
