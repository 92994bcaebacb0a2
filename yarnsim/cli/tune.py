"""yarnsim tune"""

from itertools import count
from pathlib import Path

import click
from msgspec.structs import asdict

from yarnsim.analysis.goals import load_goals
from yarnsim.analysis.playing import warn_of_notes
from yarnsim.analysis.report.contents import tuning_parts
from yarnsim.analysis.tabulating import tuning_tables
from yarnsim.analysis.tuning import tune as analysis
from yarnsim.analysis.tuning.rewriting import QueueFile
from yarnsim.analysis.variants import Axis, Variants
from yarnsim.cli.exits import EXIT_UNMET
from yarnsim.cli.options import run_options
from yarnsim.cli.outputs import check_writable, format_option, report_option, write_report
from yarnsim.cli.studies import pool_options, seeds_option, vary_option, watched_pool
from yarnsim.cli.tables import printable
from yarnsim.cli.text.layout import as_json
from yarnsim.cli.text.studies import study_text
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LocalFiles
from yarnsim.formats.writing import refuse_to_replace, write_whole
from yarnsim.model.errors import InputError, Location


@click.command()
@click.argument("workload")
@click.option("--goals", required=True, metavar="FILE", help="The goals to meet.")
@click.option(
    "-o",
    "--output",
    "target",
    metavar="FILE",
    help="Where the changed queue file goes; it may be that file itself.  [default: NAME.tuned.yaml or .xml beside it]",
)
@vary_option("Search only these settings and values")
@click.option(
    "--trials",
    type=click.IntRange(1),
    default=analysis.DEFAULT_TRIALS,
    show_default=True,
    metavar="N",
    help="How many changes a search may try.",
)
@seeds_option(analysis.DEFAULT_SEEDS, "How many seeds to search on, and again to confirm on.")
@run_options
@pool_options
@report_option
@format_option
def tune(
    workload: str,
    goals: str,
    target: str | None,
    axes: list[Axis],
    trials: int,
    seeds: int,
    options: RunOptions,
    jobs: int | None,
    dask: str | None,
    report: str | None,
    output: str,
) -> None:
    """Find the smallest change to the queues that meets the goals.

    It searches weights, limits and the tradeoff, confirms the result on runs that the search did not see, and writes
    your queue file with only those values changed. It exits with 1 if nothing meets the goals. If it is interrupted,
    the same command goes on where it stopped.
    """
    files = LocalFiles()
    wanted = load_goals(goals, files)
    variants = Variants.of_files(workload, files, options)
    warn_of_notes(variants.given)
    source = QueueFile(workload, files, options, variants.given)
    original = Path(source.name or "queues.yaml")
    _check_target(target, original, workload, goals, options.site, options.cluster, options.groups)
    written = None
    with watched_pool(jobs, dask) as pool:
        result = analysis.tune(variants, wanted, axes, trials, seeds, pool, source.rewritten)
        if result.status == "tuned":
            if target is not None and _is_same(target, original) and source.has_changed():
                raise InputError("it was edited during the search, and is left alone", Location(target))
            content = source.rewritten(result.settings)
            written = target or _free_name(original, content)
            write_whole(written, content)
        if report is not None:
            title, subtitle = f"{Path(workload).name}: tuning", f"For the goals in {Path(goals).name}."
            write_report(report, title, subtitle, tuning_parts(result), result.assumptions)
    whole = asdict(result) | {"written": written}
    click.echo(as_json(whole) if output == "json" else study_text(result, tuning_tables(result)))
    if written is not None:
        click.echo(printable(f"Wrote {written}"), err=True)
    if result.status not in ("tuned", "already_met"):
        click.get_current_context().exit(EXIT_UNMET)


def _check_target(target: str | None, original: Path, *inputs: str | None) -> None:
    check_writable(target or str(original.with_stem(f"{original.stem}.tuned")))
    if target and not _is_same(target, original):
        refuse_to_replace(Path(target), *inputs)


def _is_same(name: str, path: Path) -> bool:
    return Path(name).resolve() == path.resolve()


def _free_name(original: Path, content: bytes) -> str:
    """An earlier result may have been edited since, so it is not replaced."""
    names = (original.with_stem(f"{original.stem}.tuned{f'-{n}' if n > 1 else ''}") for n in count(1))
    return str(next(path for path in names if not path.exists() or (path.is_file() and path.read_bytes() == content)))
