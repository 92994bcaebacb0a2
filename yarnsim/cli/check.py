"""yarnsim check"""

import click

from yarnsim.analysis.check.checking import check_files
from yarnsim.cli.exits import EXIT_UNMET
from yarnsim.cli.options import cluster_options, site_option
from yarnsim.cli.outputs import format_option
from yarnsim.cli.text.check import report_text
from yarnsim.cli.text.layout import as_json
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LocalFiles


@click.command()
@click.argument("queues")
@site_option
@cluster_options
@click.option("--quiet", "-q", is_flag=True, help="Leave out each queue's effective settings.")
@format_option
def check(
    queues: str,
    site: str | None,
    nodes: int | None,
    node_size: str | None,
    cluster: str | None,
    quiet: bool,
    output: str,
) -> None:
    """Find the faults in a queue file.

    These are what Hadoop would refuse or drop, and settings that defeat themselves.

    Exits with 0 if it is clean, 1 with findings, and 2 if it cannot be read.
    """
    report = check_files(queues, LocalFiles(), RunOptions(site=site, nodes=nodes, node_size=node_size, cluster=cluster))
    click.echo(as_json(report) if output == "json" else report_text(report, quiet))
    if report.findings:
        click.get_current_context().exit(EXIT_UNMET)
