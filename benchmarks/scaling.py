"""How yarnsim's time grows, and what its options cost. Needs no Hadoop. See docs/benchmarks.md."""

import argparse
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measuring import YARNSIM, Timing, files_of, require_compiled, timed, timed_program, timed_replay

# isort: split
from case_files import site_xml, write_case
from loads import busy
from shapes import MULTIPLE, write_shape

Row = tuple[str, float, float, str]  # what was measured, the figure, its bound, and the bound's unit

PLAY = """
import gc, os, sys, yarnsim
from yarnsim.analysis.samples import horizon, play_sampled
script, _, queues, _, site = sys.argv[2:]
scenario = yarnsim.load(script, queues=queues, site=site).scenario
player = yarnsim.Player(scenario)
list(play_sampled(player, horizon(scenario))) if sys.argv[1] == "sampled" else player.play()
os._exit(0)
"""
RUN = "import sys, yarnsim; yarnsim.run(sys.argv[1], queues=sys.argv[3], site=sys.argv[5])"


def busy_case(folder: Path, seed: str, *size: int, backlog: int, seconds: int, load: float) -> Timing:
    allocations, steps = busy(random.Random(seed), *size, backlog=backlog, seconds=seconds, load=load)
    write_case(folder, allocations, site_xml(MULTIPLE), steps)
    return timed_replay(folder, repeats=3)


def growth(folder: Path, seed: str) -> Iterator[Row]:
    day, ten_days = (busy_case(folder, seed, 20, 2, 3, backlog=5, seconds=86_400 * n, load=0.8) for n in (1, 10))
    yield "ten times the simulated time", ten_days.seconds / day.seconds, 11, "×"
    one = busy_case(folder, seed, 1000, 10, 20, backlog=1000, seconds=300, load=1.0)
    ten = busy_case(folder, seed, 10_000, 50, 40, backlog=10_000, seconds=300, load=1.0)
    cost = ten.seconds / ten.containers / (one.seconds / one.containers)
    yield "ten times the nodes, queues and apps, per container", cost, 3, "×"
    if write_shape(folder, "facebook-2010", seed):
        trace = timed_replay(folder, repeats=3)
        what = f"`facebook-2010` ({trace.containers:,} containers)"
        yield f"{what}, per million, start-up included", trace.seconds / trace.containers * 1e6, 1, " s"
        yield f"{what}, peak memory", trace.megabytes, 300, " MB"


def options(folder: Path, seed: str) -> Iterator[Row]:
    for shape in ("huge", "production"):
        write_shape(folder, shape, seed)
        fair = timed_replay(folder, repeats=3)
        for tradeoff, bound in ((0.75, 4), (0.5, 4), (0, 12)):
            packed = timed_replay(folder, "--tradeoff", tradeoff, repeats=3)
            yield f"`{shape}` at tradeoff {tradeoff}, against 1", packed.seconds / fair.seconds, bound, "×"
        plain, sampled = (timed_program(PLAY, how, *files_of(folder)) for how in ("plain", "sampled"))
        yield f"`{shape}` with the dashboard's samples, against none", sampled.seconds / plain.seconds, 1.25, "×"
    lines = timed_replay(folder, form="jsonl", repeats=3)
    yield "`production` as `jsonl`, per million events", lines.seconds / lines.output.count(b"\n") * 1e6, 2.5, " s"
    # In turn, since the two differ by less than the machine does from one second to the next.
    pairs = [(timed_program(RUN, *files_of(folder), repeats=1), timed_replay(folder, repeats=1)) for _ in range(15)]
    ratio = median(library.seconds / command.seconds for library, command in pairs)
    yield "`production` through `yarnsim.run`, against the command", ratio, 1.1, "×"


def start_up(folder: Path, seed: str) -> Iterator[Row]:
    yield "`yarnsim --version`", timed(YARNSIM, "--version").seconds, 0.25, " s"
    allocations, steps = busy(random.Random(seed), 2, 2, 3, backlog=3, seconds=60, load=0)
    write_case(folder, allocations, site_xml(MULTIPLE), steps)
    yield f"a replay of {len(steps)} lines", timed_replay(folder, form="text").seconds, 0.25, " s"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    seed = parser.parse_args().seed
    require_compiled()
    print("| Measure | Figure | At most |\n|---|--:|--:|")
    is_well = True
    with tempfile.TemporaryDirectory() as folder:
        for part in (start_up, growth, options):
            for what, figure, bound, unit in part(Path(folder), seed):
                fault = "" if figure <= bound else " beyond its bound"
                print(f"| {what} | {figure:.3g}{unit} | {bound}{unit} |{fault}", flush=True)
                is_well &= not fault
    return 0 if is_well else 1


if __name__ == "__main__":
    sys.exit(main())
