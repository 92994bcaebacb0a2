"""yarnsim compare"""

from pathlib import Path

import click

from yarnsim.analysis.goals import load_goals
from yarnsim.analysis.report.contents import comparison_parts
from yarnsim.analysis.sides import compare_sides
from yarnsim.analysis.tabulating import comparison_tables
from yarnsim.cli.exits import EXIT_UNMET
from yarnsim.cli.options import run_options
from yarnsim.cli.outputs import format_option, report_option, write_report
from yarnsim.cli.studies import watched_pool
from yarnsim.cli.text.layout import as_json
from yarnsim.cli.text.studies import study_text
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LocalFiles


@click.command()
@click.argument("a")
@click.argument("b")
@click.argument("workload")
@click.option("--goals", metavar="FILE", help="Exit with 1 if B misses one of the goals in this file.")
@run_options
@report_option
@format_option
def compare(
    a: str, b: str, workload: str, options: RunOptions, goals: str | None, report: str | None, output: str
) -> None:
    """Say who gains and who loses by a change from A to B.

    Both run the same workload. Each is a queue file, a number of nodes, a cluster file, or one setting:

    \b
      yarnsim compare queues.yaml proposed.yaml jobs.yaml
      yarnsim compare 40 60 jobs.yaml --queues queues.yaml
      yarnsim compare queues.yaml prod.weight=6 jobs.yaml
    """
    files = LocalFiles()
    wanted = () if goals is None else load_goals(goals, files)
    with watched_pool() as pool:
        result = compare_sides(a, b, workload, files, options, wanted, pool)
        if report is not None:
            title = f"{Path(workload).name}: A against B"
            write_report(report, title, f"A is {a}, and B is {b}.", comparison_parts(result), result.assumptions)
    click.echo(as_json(result) if output == "json" else study_text(result, comparison_tables(result)))
    if not result.meets_goals:
        click.get_current_context().exit(EXIT_UNMET)
