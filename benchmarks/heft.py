"""Times HEFT on layered DAGs for 32 processors of different speeds: the planner alone, and the whole command.

    python benchmarks/heft.py [--tasks 5000 50000] [--width 100]
    OTHER/bin/python benchmarks/heft.py --saga --tasks 5000     # the peer, in an environment that has anrg-saga

Times are CPU time, and for yarnsim the least of three.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from cpu_time import least_time

PROCESSORS = 32
PARENTS = 3
MEGABYTES_PER_SECOND = 10


class Problem(NamedTuple):
    speeds: list[float]
    seconds: dict[str, int]  # by task
    megabytes: dict[tuple[str, str], int]  # by parent and child


def layered(tasks: int, width: int) -> Problem:
    draws = random.Random(1)
    speeds = [round(draws.uniform(0.5, 2), 2) for _ in range(PROCESSORS)]
    seconds = {f"t{task}": draws.randint(1, 100) for task in range(tasks)}
    megabytes = {}
    for task in range(width, tasks):
        layer_start = task - task % width
        for parent in draws.sample(range(layer_start - width, layer_start), min(PARENTS, width)):
            megabytes[f"t{parent}", f"t{task}"] = draws.randint(1, 200)
    return Problem(speeds, seconds, megabytes)


def time_saga(problem: Problem) -> str:
    from saga import Network, TaskGraph
    from saga.schedulers.heft import HeftScheduler

    names = [f"n{index}" for index in range(PROCESSORS)]
    links = [(a, b, float("inf") if a == b else MEGABYTES_PER_SECOND) for a in names for b in names if a <= b]
    network = Network.create(list(zip(names, problem.speeds, strict=True)), links)
    graph = TaskGraph.create(list(problem.seconds.items()), [(*edge, size) for edge, size in problem.megabytes.items()])
    started = time.process_time()
    schedule = HeftScheduler().schedule(network, graph)
    return f"planner {time.process_time() - started:7.3f} s   makespan {schedule.makespan:,.0f} s"


def wfformat(problem: Problem) -> dict[str, object]:
    tasks = {
        name: {"name": name, "runtimeInSeconds": seconds, "parents": [], "files": []}
        for name, seconds in problem.seconds.items()
    }
    for (parent, child), size in problem.megabytes.items():
        file = {"name": f"{parent}-{child}", "sizeInBytes": size * 2**20}
        tasks[child]["parents"].append(parent)
        tasks[child]["files"].append(file | {"link": "input"})
        tasks[parent]["files"].append(file | {"link": "output"})
    return {"schemaVersion": "1.4", "workflow": {"tasks": list(tasks.values())}}


def write_files(problem: Problem, folder: Path) -> tuple[Path, Path]:
    """The workflow, and the cluster."""
    workflow, cluster = folder / "layered.json", folder / "cluster.yaml"
    workflow.write_text(json.dumps(wfformat(problem)))
    cluster.write_text("".join(f"- {{resources: '1 GiB, 1 vcore', speed: {speed}}}\n" for speed in problem.speeds))
    return workflow, cluster


def time_yarnsim(problem: Problem) -> str:
    import yarnsim
    from yarnsim.analysis.plans import plan_alone

    bandwidth = f"{MEGABYTES_PER_SECOND} MiB/s"
    with tempfile.TemporaryDirectory() as folder:
        workflow, cluster = write_files(problem, Path(folder))
        scenario = yarnsim.load(workflow, cluster=cluster, assume={"bandwidth": bandwidth}).scenario
        planner = least_time(lambda: plan_alone(scenario))
        words = ["plan", workflow, "--cluster", cluster, "--assume", f"bandwidth={bandwidth}", "--format", "json"]
        program = Path(sys.executable).with_name("yarnsim")
        command = least_time(lambda: subprocess.run([program, *words], check=True, stdout=subprocess.DEVNULL))
    return f"planner {planner:7.3f} s   makespan {plan_alone(scenario).makespan_s:,.0f} s   command {command:6.3f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tasks", type=int, nargs="+", default=[5000, 50_000])
    parser.add_argument("--width", type=int, default=100, help="tasks in a layer")
    parser.add_argument("--saga", action="store_true", help="time anrg-saga instead")
    arguments = parser.parse_args()
    for tasks in arguments.tasks:
        measure = time_saga if arguments.saga else time_yarnsim
        print(f"{tasks:7,} tasks   {measure(layered(tasks, arguments.width))}", flush=True)


if __name__ == "__main__":
    main()
