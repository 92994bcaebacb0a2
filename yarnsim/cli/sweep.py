"""yarnsim sweep"""

from pathlib import Path
from typing import get_args

import click

from yarnsim.analysis import sweep as analysis
from yarnsim.analysis.report.contents import sweep_parts
from yarnsim.analysis.tabulating import sweep_table
from yarnsim.analysis.variants import Axis, Variants
from yarnsim.cli.many_runs import Files, pool_options, print_result, vary_option, warn_of_notes, watched_pool
from yarnsim.cli.options import run_options
from yarnsim.cli.outputs import format_option, report_option, write_report
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.units import parse_duration, parse_fraction


def _part(text: str) -> float:
    if not 0 <= (part := parse_fraction(text)) <= 1:
        raise ValueError(f"{text} is not between 0 and 1; a percentage needs its sign, as in 10%")
    return part


def _seconds(text: str) -> float:
    return parse_duration(text) / 1000


@click.command()
@click.argument("workload")
@vary_option("A setting (or `nodes`) and its values")
@click.option(
    "--seeds",
    type=click.IntRange(1),
    default=analysis.DEFAULT_SEEDS,
    show_default=True,
    metavar="N",
    help="How many seeds, from --seed up.",
)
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
    type=_part,
    metavar="PART",
    help="The part of the jobs that it may slow.  [default: 10%, or the noise if that is more]",
)
@click.option("--max-slowdown", type=click.FloatRange(1), metavar="X", help="How many times as long any job may take.")
@click.option("--max-wait", type=_seconds, metavar="TIME", help="The longest that any job may wait.")
@click.option("--min-jain", type=_part, metavar="X", help="The least Jain index.")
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
    max_wait: float | None,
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
    variants = Variants.of_files(workload, Files(), options)
    warn_of_notes(variants.given)
    limits = analysis.Budget(slowed=budget, worst_slowdown=max_slowdown, longest_wait_s=max_wait, jain=min_jain)
    with watched_pool(jobs, dask) as pool:
        result = analysis.sweep(variants, axes, seeds, limits, objective, pool)
        assumptions = variants.assumptions(result.points[0].settings)
        if report is not None:
            names = ", ".join(axis.name if axis.values[1:] else f"{axis.name} {axis.values[0]}" for axis in result.axes)
            write_report(report, f"{Path(workload).name}: a sweep", f"Over {names}.", sweep_parts(result), assumptions)
    print_result(output, result, assumptions, [sweep_table(result)])
