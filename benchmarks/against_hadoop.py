"""Times Hadoop's scheduler and yarnsim side by side on the oracle's shapes. See docs/benchmarks.md."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import ORACLE, require_compiled, timed_replay

# How many times faster than Hadoop yarnsim must be.
QUICK_FLOORS = {"small": 35, "production": 50, "preemption": 50, "capped": 80}
SLOW_FLOORS = {"four-resources": 80, "one-queue": 200, "huge": 150, "facebook-2009": 1000}
CLIFF_FLOOR = 20
CLIFFS = (
    "locality",
    "many-sizes",
    "mixed-nodes",
    "deep-tree",
    "user-queues",
    "weight-zero",
    "one-phase",
    "long-tasks",
    "node-churn",
    "am-share",
)
FLOORS = QUICK_FLOORS | SLOW_FLOORS | dict.fromkeys(CLIFFS, CLIFF_FLOOR)


def measure(name: str, case: Path, compares_events: bool) -> bool:
    """Prints the shape's row, and returns whether all is well."""
    hadoop = json.loads(subprocess.run([ORACLE / "run", "--time", case], capture_output=True, check=True).stdout)
    ours = timed_replay(case)
    ratio = hadoop["seconds"] / ours.seconds
    faults = ["below its floor"] if ratio < FLOORS[name] else []
    if ours.containers != hadoop["containers"]:
        faults.append(f"Hadoop granted {hadoop['containers']:,}")
    if compares_events:
        subprocess.run([ORACLE / "run", case], check=True)
        if subprocess.run([sys.executable, ORACLE / "in_process.py", case], stdout=sys.stderr, check=False).returncode:
            faults.append("the events differ")
    print(
        f"| `{name}` | {ours.containers:,} | {hadoop['seconds']:.1f} s | {ours.seconds:.2f} s | {ratio:,.0f}× "
        f"| {FLOORS[name]:,}× | {ours.containers / ours.seconds:,.0f} | {ours.megabytes:.0f} MB |",
        *faults,
        flush=True,
    )
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help="by default, those that Hadoop finishes in about a minute")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--events", action="store_true", help="run Hadoop a second time, and compare every event")
    options = parser.parse_args()
    names = options.shapes or list(FLOORS if options.all else [*QUICK_FLOORS, *CLIFFS])
    if unknown := set(names) - FLOORS.keys():
        parser.error(f"no shape is called {min(unknown)}; there are {', '.join(FLOORS)}")
    require_compiled()

    from shapes import write_shape

    print("| Shape | Containers | Hadoop | yarnsim | Ratio | Floor | Containers/s | Peak memory |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|", flush=True)
    is_well = True
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            if write_shape(Path(folder), name, options.seed):
                is_well &= measure(name, Path(folder), options.events)
    return 0 if is_well else 1


if __name__ == "__main__":
    sys.exit(main())
