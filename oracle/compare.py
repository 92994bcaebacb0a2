#!/usr/bin/env python3
"""Replay cases with the yarnsim command and compare with Hadoop's answers: compare.py CASE... See README.md."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path

from case_files import ANSWER, QUEUES, SCRIPT, SITE

YARNSIM = shlex.split(os.environ.get("YARNSIM", "yarnsim"))
EVENTS = {
    "accepted", "rejected", "granted", "reserved", "warned", "preempted", "lost",
    "finished", "failed", "restarted", "moved", "move_refused", "reload_refused", "queue",
}  # fmt: skip


def first_difference(hadoop: Iterable[dict], yarnsim: Iterable[dict]) -> str | None:
    """The first event on which the two disagree. yarnsim may print further fields and further kinds of event."""
    ours = (event for event in yarnsim if event["event"] in EVENTS)
    for number, (want, got) in enumerate(zip_longest(hadoop, ours), start=1):
        if want is None or got is None or any(got.get(key) != value for key, value in want.items()):
            return f"event {number}\n  Hadoop:  {json.dumps(want)}\n  yarnsim: {json.dumps(got)}"
    return None


def difference(case: Path) -> str | None:
    command = [*YARNSIM, "replay", case / SCRIPT, "--queues", case / QUEUES, "--format", "jsonl"]
    if (case / SITE).exists():
        command += ["--site", case / SITE]
    replay = subprocess.run(command, capture_output=True, text=True, check=False)
    if replay.returncode:
        return f"exit {replay.returncode}: {replay.stderr.strip()[-300:]}"
    with (case / ANSWER).open() as lines:
        return first_difference(map(json.loads, lines), map(json.loads, replay.stdout.splitlines()))


def report(differences: dict[Path, str | None]) -> bool:
    """Prints the outcome, and returns whether all cases are identical."""
    wrong = [(case, found) for case, found in differences.items() if found]
    for case, found in wrong[:20]:
        print(f"{case}: {found}")
    print(f"{len(differences) - len(wrong)} of {len(differences)} cases identical to Hadoop")
    return not wrong


if __name__ == "__main__":
    cases = [Path(name) for name in sys.argv[1:]]
    if not cases:
        sys.exit(__doc__)
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        sys.exit(not report(dict(zip(cases, pool.map(difference, cases), strict=True))))
