"""The sweeps of docs/tradeoff.md, as its tables.

    python benchmarks/tradeoff.py [STUDY ...] [--alibaba batch_task.csv]

The settings were chosen on seeds 0 and 1, so the studies start at seed 100.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

from yarnsim.analysis.rough import rough_duration
from yarnsim.analysis.sweep import sweep
from yarnsim.analysis.tabulating import sweep_table
from yarnsim.analysis.variants import Variants, parse_axis
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LocalFiles
from yarnsim.runner.pool import Pool

PROJECT = Path(__file__).parents[1]
PACKING = PROJECT / "examples" / "packing.yaml"
ALIBABA = PROJECT.parent / "shared" / "corpus" / "alibaba" / "batch_task-v2018-selected.csv.gz"
FIRST_SEED = 100
SHORT = "packing.fitness=short packing.lookahead=64"


class Study(NamedTuple):
    workload: Path
    axes: str
    seeds: int = 5
    options: RunOptions = RunOptions(seed=FIRST_SEED)


STUDIES = {
    "knob": Study(PACKING, f"{SHORT} tradeoff=1,0.75,0.5,0.25,0"),
    "backfill": Study(PACKING, f"{SHORT} packing.backfill=true tradeoff=1,0.25,0"),
    "fitness": Study(PACKING, "packing.fitness=dot,short,tetris packing.lookahead=8,64 tradeoff=0.25"),
    "alibaba": Study(
        ALIBABA,
        "packing.fitness=dot,short packing.lookahead=64 tradeoff=0.25",
        3,
        RunOptions(seed=FIRST_SEED, nodes=16),
    ),
    "office": Study(
        PROJECT / "examples" / "office-day.yaml",
        "tradeoff=1,0.75,0.5,0.25,0",
        5,
        RunOptions(seed=FIRST_SEED, queues=str(PROJECT / "queues.yaml")),
    ),
}


def report(name: str, study: Study, pool: Pool) -> None:
    variants = Variants.of_files(str(study.workload), LocalFiles(), study.options)
    result = sweep(variants, [parse_axis(axis) for axis in study.axes.split()], study.seeds, run_many=pool)
    table = sweep_table(result)
    print(f"## {name}: {study.workload.name}, {study.axes}\n")
    for row in (table.headings, ["---"] * len(table.headings), *table.rows):
        print(f"| {' | '.join(row)} |")
    bound = rough_duration(result.points[0].makespan_bound_s.mean)
    print("", table.note, f"Lower bound on makespan: {bound}.", *result.findings, "", sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=f"of {', '.join(STUDIES)}; by default all")
    parser.add_argument("--alibaba", type=Path, default=ALIBABA, metavar="FILE")
    arguments = parser.parse_args()
    studies = STUDIES | {"alibaba": STUDIES["alibaba"]._replace(workload=arguments.alibaba)}
    if unknown := set(arguments.studies) - set(studies):
        parser.error(f"there is no study {min(unknown)}")
    with Pool(resume=True) as pool:  # the studies share their baselines
        for name in arguments.studies or studies:
            if studies[name].workload.exists():
                report(name, studies[name], pool)
            else:
                print(f"## {name} is skipped: there is no {studies[name].workload}\n")


if __name__ == "__main__":
    main()
