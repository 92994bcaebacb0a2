"""What each feature costs at three sizes, through the library and the command line. See docs/speed.md.

python benchmarks/features.py [WORD ...]     # only the rows that have one of these words
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from cpu_time import least_time
from feature_inputs import write_inputs
from measuring import YARNSIM, require_compiled

import yarnsim

SIZES = SMALL, USUAL, LARGE = 0.1, 1, 10
MOST_GROWTH = 20  # from the usual size to ten times that
ENOUGH_S = 2  # after which a measurement is not repeated
ONLY_AS_COMMAND = {"out", "report"}


class Feature(NamedTuple):
    title: str
    call: str  # the name of the function and the command, and its arguments
    options: dict[str, object] = {}

    def through_library(self) -> None:
        name, *arguments = self.call.split()
        getattr(yarnsim, name)(*arguments, **self.options)

    def through_command(self) -> None:
        words = self.call.split()
        for key, value in self.options.items():
            pairs = [f"{name}={each}" for name, each in value.items()] if isinstance(value, dict) else [value]
            words += [f"--{key}={each}" for each in pairs]
        done = subprocess.run([YARNSIM, *words], capture_output=True, text=True)
        if done.returncode not in (0, 1):  # 1: a finding, or a goal that is missed
            sys.exit(done.stderr)


PLANNED, UNPLANNED = {"nodes": 16}, {"nodes": 16, "assume": {"planner": "none"}}
FEATURES = (
    Feature("`run`, plain stages", "run jobs.yaml"),
    Feature("`run`, affinity", "run affinity.yaml"),
    Feature("`run`, datasets read and written", "run data.yaml"),
    Feature("`run`, windows and watts", "run window.yaml"),
    Feature("`run`, failures and crashes", "run failures.yaml"),
    Feature("`run`, MapReduce with delay scheduling", "run mapreduce.yaml"),
    Feature("`run`, Spark with dynamic allocation", "run spark.yaml"),
    Feature("`run`, a deep workflow, planned", "run deep.json", PLANNED),
    Feature("`run`, a deep workflow, unplanned", "run deep.json", UNPLANNED),
    Feature("`run`, a wide workflow, planned", "run wide.json", PLANNED),
    Feature("`run`, a wide workflow, unplanned", "run wide.json", UNPLANNED),
    Feature("`plan`, a wide workflow", "plan wide.json", PLANNED),
    Feature("`run --report`", "run jobs.yaml", {"report": "report.html"}),
    Feature("`run --out`", "run jobs.yaml", {"out": "results"}),
    Feature("`why`, the cluster", "why jobs.yaml"),
    Feature("`why`, an app, with proposals", "why jobs.yaml", {"app": "job-90"}),
    Feature("`why`, a heartbeat", "why jobs.yaml", {"at": "2h"}),
    Feature("`check`", "check queues.yaml", {"nodes": 500}),
    Feature("`compare`", "compare team0.weight=1 team0.weight=3 jobs.yaml"),
    Feature("`sweep`, three tradeoffs on one seed", "sweep jobs.yaml", {"vary": "tradeoff=1,0.5,0", "seeds": 1}),
    Feature(
        "`tune`, two values on one seed",
        "tune jobs.yaml",
        {"goals": "goals.yaml", "vary": "team0.q1.max_apps=6,30", "seeds": 1},
    ),
)


def measure(feature: Feature, folders: dict[float, Path]) -> tuple[list[str], float]:
    """The times as cells, and the growth: the library's if there is one, as it has no start-up to hide behind."""
    cells, growth = [], 0.0
    for way in (feature.through_library, feature.through_command):
        if way == feature.through_library and ONLY_AS_COMMAND & feature.options.keys():
            cells += [""] * len(SIZES)
            continue
        with contextlib.chdir(folders[SMALL]):
            way()  # so that no import is counted against the library
        times = {}
        for size, folder in folders.items():
            with contextlib.chdir(folder):
                times[size] = least_time(way, ENOUGH_S)
        cells += [f"{time:.2f}" if time < 1 else f"{time:.1f}" for time in times.values()]
        growth = growth or times[LARGE] / times[USUAL]
    return cells, growth


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD")
    words = parser.parse_args().words or [""]
    require_compiled()
    print("| Seconds of CPU | Library: small | usual | large | Command: small | usual | large | Growth |")
    print("|---" + "|--:" * 7 + "|")
    is_well = True
    with tempfile.TemporaryDirectory() as scratch:
        folders = {size: Path(scratch, str(size)) for size in SIZES}
        for size, folder in folders.items():
            write_inputs(folder, size)
        for feature in (each for each in FEATURES if any(word in each.title for word in words)):
            cells, growth = measure(feature, folders)
            fault = "" if growth <= MOST_GROWTH else " beyond its bound"
            print(f"| {feature.title} | {' | '.join(cells)} | {growth:.0f}× |{fault}", flush=True)
            is_well &= not fault
    return 0 if is_well else 1


if __name__ == "__main__":
    sys.exit(main())
