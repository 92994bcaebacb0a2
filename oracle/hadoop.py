"""Has Hadoop answer cases."""

import os
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

RUN = Path(__file__).resolve().with_name("run")
# A process takes seconds to warm up, and its command line is limited.
FEWEST_PER_PROCESS, MOST_PER_PROCESS = 100, 1500


def ask_hadoop(cases: Sequence[Path]) -> str:
    """Writes expected.jsonl into each case that Hadoop can play, and returns what it says of the others."""
    subprocess.run([RUN], check=True)  # builds the rig, which the processes below must not do at once
    workers = os.process_cpu_count() or 1
    size = max(FEWEST_PER_PROCESS, min(-(-len(cases) // workers), MOST_PER_PROCESS))
    with ThreadPoolExecutor(workers) as pool:
        return "".join(pool.map(_play, (cases[start : start + size] for start in range(0, len(cases), size))))


def _play(cases: Sequence[Path]) -> str:
    played = subprocess.run([RUN, *cases], capture_output=True, text=True, check=False)
    # Java's XML parser prints each malformed file, and the cases reload some on purpose.
    return "".join(line for line in played.stderr.splitlines(keepends=True) if "[Fatal Error]" not in line)
