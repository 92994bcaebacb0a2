"""yarnsim compare"""

from pathlib import Path

import click
from msgspec.structs import replace

from yarnsim.analysis import compare as analysis
from yarnsim.analysis.goals import read_goals
from yarnsim.analysis.report.contents import comparison_parts
from yarnsim.analysis.tabulating import comparison_tables
from yarnsim.analysis.variants import Variants
from yarnsim.cli.exits import EXIT_UNMET
from yarnsim.cli.many_runs import Files, print_result, warn_of_notes, watched_pool
from yarnsim.cli.options import run_options
from yarnsim.cli.outputs import format_option, report_option, write_report
from yarnsim.formats.config import is_xml
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.units import is_number
from yarnsim.formats.yaml_inputs import describes_cluster
from yarnsim.model.limits import MAX_YAML_BYTES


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
    """Run a workload under A and under B, and say who gains and who loses.

    Each of the two is a queue file, a number of nodes, a cluster file, or one setting:

    \b
      yarnsim compare queues.yaml proposed.yaml jobs.yaml
      yarnsim compare 40 60 jobs.yaml --queues queues.yaml
      yarnsim compare queues.yaml prod.weight=6 jobs.yaml
    """
    files = Files()
    wanted = () if goals is None else read_goals(files.read(goals, MAX_YAML_BYTES), goals)
    sides = [_settings(a, files), _settings(b, files)]
    named = sides[0].get("queues", options.queues)  # if B is only a change, it is a change to A's queues
    variants = Variants.of_files(workload, files, replace(options, queues=named))
    sides = [{name: value for name, value in side.items() if (name, value) != ("queues", named)} for side in sides]
    before, after = (variants.scenario(side) for side in sides)
    loaded = [variants.loaded(side) for side in sides]
    warn_of_notes(*loaded)
    assumptions = list(dict.fromkeys(text for each in loaded for text in each.assumptions))
    with watched_pool() as pool:
        result = analysis.compare(before, after, wanted, pool)
        if report is not None:
            title = f"{Path(workload).name}: A against B"
            write_report(report, title, f"A is {a}, and B is {b}.", comparison_parts(result), assumptions)
    print_result(output, result, assumptions, comparison_tables(result))
    if not result.meets_goals:
        click.get_current_context().exit(EXIT_UNMET)


def _settings(side: str, files: Files) -> dict[str, str]:
    if not files.exists(side):
        name, equals, value = side.partition("=")
        if is_number(side) or equals:
            return {name.strip(): value.strip()} if equals else {"nodes": side}
    content = files.read(side)
    return {"cluster" if not is_xml(content) and describes_cluster(content, side) else "queues": side}
