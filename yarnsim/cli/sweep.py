"""yarnsim sweep"""

from pathlib import Path
from typing import get_args

import click

from yarnsim.analysis import sweep as analysis
from yarnsim.analysis.playing import warn_of_notes
from yarnsim.analysis.report.contents import sweep_parts
from yarnsim.analysis.tabulating import sweep_table
from yarnsim.analysis.variants import Axis, Variants
from yarnsim.cli.options import run_options
from yarnsim.cli.outputs import format_option, report_option, write_report
from yarnsim.cli.studies import pool_options, seeds_option, vary_option, watched_pool
from yarnsim.cli.text.layout import as_json
from yarnsim.cli.text.studies import study_text
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LocalFiles
from yarnsim.formats.units import parse_duration, parse_fraction


@click.command()
@click.argument("workload")
@vary_option("A setting (or `nodes`) and its values")
@seeds_option(analysis.DEFAULT_SEEDS, "How many seeds, from --seed up.")
@click.option(
    "--best",
    "objective",
    type=click.Choice(get_args(analysis.Objective)),
    default="completion",
    show_default=True,
    help="What the best point is best at.",
)
@click.option(
    "--budget",
    type=parse_fraction,
    metavar="PART",
    help="The part of the jobs that it may slow.  [default: 10%, or the noise if that is more]",
)
@click.option("--max-slowdown", type=float, metavar="X", help="How many times as long any job may take.")
@click.option("--max-wait", type=parse_duration, metavar="TIME", help="The longest that any job may wait.")
@click.option("--min-jain", type=parse_fraction, metavar="X", help="The least Jain index.")
@run_options
@pool_options
@report_option
@format_option
def sweep(
    workload: str,
    axes: list[Axis],
    seeds: int,
    objective: analysis.Objective,
    budget: float | None,
    max_slowdown: float | None,
    max_wait: int | None,
    min_jain: float | None,
    options: RunOptions,
    jobs: int | None,
    dask: str | None,
    report: str | None,
    output: str,
) -> None:
    """Weigh efficiency against fairness over the values of a setting.

    By default that is the tradeoff, from 1 to 0. Several --vary give every combination. If it is interrupted, the
    same command goes on where it stopped.
    """
    variants = Variants.of_files(workload, LocalFiles(), options)
    warn_of_notes(variants.given)
    longest_s = None if max_wait is None else max_wait / 1000
    limits = analysis.Budget(slowed=budget, worst_slowdown=max_slowdown, longest_wait_s=longest_s, jain=min_jain)
    with watched_pool(jobs, dask) as pool:
        result = analysis.sweep(variants, axes, seeds, limits, objective, pool)
        if report is not None:
            names = ", ".join(axis.name if axis.values[1:] else f"{axis.name} {axis.values[0]}" for axis in result.axes)
            title = f"{Path(workload).name}: a sweep"
            write_report(report, title, f"Over {names}.", sweep_parts(result), result.assumptions)
    click.echo(as_json(result) if output == "json" else study_text(result, [sweep_table(result)]))
