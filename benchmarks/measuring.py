"""Timing yarnsim as a whole process on a case."""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ORACLE = Path(__file__).resolve().parents[1] / "oracle"
sys.path.insert(0, str(ORACLE))

YARNSIM = Path(sys.executable).with_name("yarnsim")
REPEATS = 5

# A process counts its parent's memory towards its own peak, so a small one starts it.
_STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


class Timing(NamedTuple):
    seconds: float  # on the wall, start-up included
    megabytes: float  # at its peak
    output: bytes

    @property
    def containers(self) -> int:
        return json.loads(self.output)["containers"]


def timed(*command: object, repeats: int = REPEATS) -> Timing:
    """The run with the median time."""
    runs = [_time_once([str(word) for word in command]) for _ in range(repeats)]
    return statistics.median_low(runs)


def timed_replay(case: Path, *options: object, form: str = "json", repeats: int = REPEATS) -> Timing:
    return timed(YARNSIM, "replay", *files_of(case), "--format", form, *options, repeats=repeats)


def timed_program(source: str, *arguments: object, repeats: int = REPEATS) -> Timing:
    """With -P, lest Python import the checkout's uncompiled sources from the current folder."""
    return timed(sys.executable, "-P", "-c", source, *arguments, repeats=repeats)


def files_of(case: Path) -> list[object]:
    return [case / "script.jsonl", "--queues", case / "fair-scheduler.xml", "--site", case / "yarn-site.xml"]


def require_compiled() -> None:
    version = timed(YARNSIM, "--version", repeats=1).output.decode().strip()
    if not version.endswith("(compiled)"):
        sys.exit(f"{version}: only the compiled build is worth timing")


def _time_once(command: list[str]) -> Timing:
    with tempfile.TemporaryFile() as output:
        done = subprocess.run([sys.executable, "-ISc", _STOPWATCH, *command], stdout=output, stderr=subprocess.PIPE)
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{done.stderr.decode()}")
        seconds, kilobytes = map(float, done.stderr.split()[-2:])
        output.seek(0)
        return Timing(seconds, kilobytes / 1024, output.read())
