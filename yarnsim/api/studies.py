"""Many runs of one workload. They use every core, unless `jobs` gives a number or `dask` a scheduler's address."""

import os
from collections.abc import Sequence
from typing import Unpack

from yarnsim.analysis import sweep as sweeping
from yarnsim.analysis.compare import Comparison
from yarnsim.analysis.goals import load_goals
from yarnsim.analysis.playing import warn_of_notes
from yarnsim.analysis.sides import compare_sides
from yarnsim.analysis.tuning import tune as tuning
from yarnsim.analysis.tuning.rewriting import QueueFile
from yarnsim.analysis.variants import Axis, Variants, parse_axis
from yarnsim.api.options import FileName, Options, milliseconds, run_options
from yarnsim.formats.source import LocalFiles
from yarnsim.runner.pool import Pool


def compare(
    a: FileName | int,
    b: FileName | int,
    workload: FileName,
    *,
    goals: FileName | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """A and B are each a queue file, a cluster file, a number of nodes, or a setting such as "prod.weight=6"."""
    files = LocalFiles()
    wanted = () if goals is None else load_goals(os.fspath(goals), files)
    first, second = (str(side) if isinstance(side, int) else os.fspath(side) for side in (a, b))
    with Pool() as pool:
        return compare_sides(first, second, os.fspath(workload), files, run_options(options), wanted, pool)


def sweep(
    workload: FileName,
    *,
    vary: str | Sequence[str] = (),
    seeds: int = sweeping.DEFAULT_SEEDS,
    best: sweeping.Objective = "completion",
    budget: float | None = None,
    max_slowdown: float | None = None,
    max_wait: str | int | None = None,
    min_jain: float | None = None,
    jobs: int | None = None,
    dask: str | None = None,
    **options: Unpack[Options],
) -> sweeping.Sweep:
    """Weighs efficiency against fairness over `vary`, such as "nodes=40,60"; by default, over the tradeoff."""
    variants = Variants.of_files(os.fspath(workload), LocalFiles(), run_options(options))
    warn_of_notes(variants.given)
    longest_s = None if max_wait is None else milliseconds(max_wait) / 1000
    limits = sweeping.Budget(slowed=budget, worst_slowdown=max_slowdown, longest_wait_s=longest_s, jain=min_jain)
    with Pool(jobs, dask) as pool:
        return sweeping.sweep(variants, _axes(vary), seeds, limits, best, pool)


def tune(
    workload: FileName,
    *,
    goals: FileName,
    vary: str | Sequence[str] = (),
    trials: int = tuning.DEFAULT_TRIALS,
    seeds: int = tuning.DEFAULT_SEEDS,
    jobs: int | None = None,
    dask: str | None = None,
    **options: Unpack[Options],
) -> tuning.Tuning:
    """The smallest change that meets the goals, among those that the queue file could hold. It writes no file."""
    name, files = os.fspath(workload), LocalFiles()
    wanted = load_goals(os.fspath(goals), files)
    variants = Variants.of_files(name, files, run_options(options))
    warn_of_notes(variants.given)
    source = QueueFile(name, files, variants.options, variants.given)
    with Pool(jobs, dask) as pool:
        return tuning.tune(variants, wanted, _axes(vary), trials, seeds, pool, source.rewritten)


def _axes(vary: str | Sequence[str]) -> list[Axis]:
    return [parse_axis(text) for text in ([vary] if isinstance(vary, str) else vary)]
